"""What becomes of a text or a list that is longer than was asked for. It is still an answer.

The asked lengths are those that later prompts have room for in a small window. A larger one has more.
"""

from dataclasses import dataclass, field
from typing import Any

from pydantic import ValidationInfo

from apps.llm.interface import SMALL_WINDOW

SHORTENED = " […]"


@dataclass
class LengthLimits:
    """The limits on one reply's texts and lists, and a record of what they cut."""

    window: int = 0
    losses: list[str] = field(default_factory=list)  # what had to be left out, in words

    def of(self, asked: int) -> int:
        return asked * max(1, self.window // SMALL_WINDOW)


def fitted_text(text: str, info: ValidationInfo, *, asked: int, binding: bool) -> str:
    limits = info.context or LengthLimits()
    room = limits.of(asked)
    if len(text) <= room:
        return text
    if binding:
        raise ValueError(f"it must have at most {asked} characters")
    limits.losses.append(f"its “{info.field_name}” was too long to pass on, and was shortened")
    kept = text[: room - len(SHORTENED)]
    return (kept.rpartition(" ")[0] or kept) + SHORTENED


def fitted_list(items: list[Any], info: ValidationInfo, *, asked: int, binding: bool) -> list[Any]:
    limits = info.context or LengthLimits()
    if len(items) > asked:
        items = [each for place, each in enumerate(items) if each not in items[:place]]
    if len(items) <= (limits.of(asked) if binding else asked):
        return items
    if binding:
        raise ValueError(f"it must have at most {asked} items")
    limits.losses.append(f"of its {len(items)} “{info.field_name}”, only the first {asked} were allowed")
    return items[:asked]
