import tomllib
from pathlib import Path

from apps.procedures.models import Preset


def load_presets(path: Path) -> None:
    for slug, fields in tomllib.loads(path.read_text(encoding="utf-8")).items():
        Preset.objects.get_or_create(workspace=None, slug=slug, defaults={**fields, "shipped": True})
