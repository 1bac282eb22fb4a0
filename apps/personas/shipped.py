"""Loads the pools that ship with Plenum, unless they are there already."""

import csv
import json
import tomllib
from collections.abc import Sequence
from pathlib import Path

from apps.personas import synthetic
from apps.personas.models import Pool
from apps.personas.persona import Member


def load_pools(folder: Path) -> None:
    for slug, fields in tomllib.loads((folder / "pools.toml").read_text(encoding="utf-8")).items():
        size = fields.pop("generated", 0)
        caveats = fields.pop("caveats", [])
        if Pool.objects.filter(workspace=None, slug=slug).exists():
            continue
        figures = folder / f"{slug}.json"
        margins = json.loads(figures.read_text(encoding="utf-8"))["margins"] if figures.exists() else []
        provenance = {"margins": margins, "caveats": caveats}
        pool = Pool.objects.create(slug=slug, shipped=True, stored_provenance=provenance, **fields)
        pool.add(synthetic.generate(figures, size) if size else _listed(folder / f"{slug}.csv"))


def _listed(path: Path) -> Sequence[Member]:
    with path.open(encoding="utf-8", newline="") as rows:
        return [
            Member("", row.pop("name"), row.pop("description"), attributes=row)
            for row in csv.DictReader(rows)
        ]
