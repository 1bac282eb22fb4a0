import tomllib
from pathlib import Path

from apps.llm.models import ModelProfile


def load_profiles(path: Path) -> None:
    for slug, fields in tomllib.loads(path.read_text(encoding="utf-8")).items():
        ModelProfile.objects.get_or_create(workspace=None, slug=slug, defaults={**fields, "shipped": True})
