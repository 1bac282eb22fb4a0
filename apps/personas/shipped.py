import csv
import tomllib
from collections.abc import Sequence
from pathlib import Path

from apps.personas import us_adults
from apps.personas.models import Persona, Pool
from apps.personas.persona import Member


def load_pools(folder: Path) -> None:
    for slug, fields in tomllib.loads((folder / "pools.toml").read_text(encoding="utf-8")).items():
        size = fields.pop("generated", 0)
        pool, new = Pool.objects.get_or_create(
            workspace=None, slug=slug, defaults={**fields, "shipped": True}
        )
        if new:
            people = (
                us_adults.generate(folder / f"{slug}.json", size) if size else _listed(folder / f"{slug}.csv")
            )
            Persona.objects.bulk_create(
                Persona(pool=pool, name=each.name, description=each.description, attributes=each.attributes)
                for each in people
            )


def _listed(path: Path) -> Sequence[Member]:
    with path.open(encoding="utf-8", newline="") as rows:
        return [
            Member("", row.pop("name"), row.pop("description"), attributes=row)
            for row in csv.DictReader(rows)
        ]
