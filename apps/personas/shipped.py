import csv
import tomllib
from pathlib import Path

from apps.personas.models import Persona, Pool


def load_pools(folder: Path) -> None:
    for slug, fields in tomllib.loads((folder / "pools.toml").read_text(encoding="utf-8")).items():
        pool, new = Pool.objects.get_or_create(
            workspace=None, slug=slug, defaults={**fields, "shipped": True}
        )
        if new:
            with (folder / f"{slug}.csv").open(encoding="utf-8", newline="") as rows:
                Persona.objects.bulk_create(
                    Persona(
                        pool=pool, name=row.pop("name"), description=row.pop("description"), attributes=row
                    )
                    for row in csv.DictReader(rows)
                )
