import tomllib
from pathlib import Path
from typing import Any

from apps.chambers.models import Chamber


def load_chambers(path: Path) -> None:
    shipped = tomllib.loads(path.read_text(encoding="utf-8"))
    for slug, fields in shipped["chambers"].items():
        if not Chamber.objects.filter(workspace=None, slug=slug).exists():
            seated, coalition = fields.pop("parties"), fields.pop("coalition")
            chamber = Chamber.objects.create(slug=slug, shipped=True, **fields)
            for place, name in enumerate(each for each in shipped["parties"] if each in seated):
                about = dict(shipped["parties"][name])
                about["positions"] = _positions(about.pop("answers", ""), shipped["topics"])
                chamber.parties.create(
                    name=name, place=place, coalition=name in coalition, **seated[name], **about
                )


def _positions(answers: str, topics: list[Any]) -> str:
    sides = {
        word: [t for t, given in zip(topics, answers, strict=False) if given == sign]
        for word, sign in (("For", "+"), ("Against", "-"))
    }
    return "\n".join(f"{word}: {'; '.join(own)}." for word, own in sides.items() if own)
