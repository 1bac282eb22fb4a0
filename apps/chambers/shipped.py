"""Loads the chambers that ship with Plenum, unless they are there already."""

import tomllib
from pathlib import Path
from typing import Any

from apps.chambers.models import Chamber


def load_chambers(path: Path) -> None:
    shipped = tomllib.loads(path.read_text(encoding="utf-8"))
    for slug, fields in shipped["chambers"].items():
        if Chamber.objects.filter(workspace=None, slug=slug).exists():
            continue
        seated = fields.pop("parties")
        coalition = fields.pop("coalition")
        chamber = Chamber.objects.create(slug=slug, shipped=True, **fields)
        left_to_right = [name for name in shipped["parties"] if name in seated]
        for place, name in enumerate(left_to_right):
            profile = dict(shipped["parties"][name])
            profile["positions"] = _positions(profile.pop("answers", ""), shipped["topics"])
            chamber.parties.create(
                name=name, place=place, coalition=name in coalition, **seated[name], **profile
            )


def _positions(answers: str, topics: list[Any]) -> str:
    """`answers` has a character for each topic: + is for it, and - is against."""
    lines = []
    for side, sign in (("For", "+"), ("Against", "-")):
        on_this_side = [topic for topic, answer in zip(topics, answers, strict=False) if answer == sign]
        if on_this_side:
            lines.append(f"{side}: {'; '.join(on_this_side)}.")
    return "\n".join(lines)
