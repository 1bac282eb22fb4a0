"""The words in which a motion or an amendment is put to the minister and to the vote."""

from apps.llm.marks import told
from apps.procedures.plenary.context import PlenaryContext
from apps.procedures.plenary.record import MovedItem


def as_put(item: MovedItem, context: PlenaryContext) -> str:
    """As it is put to the vote. An amendment is its drafted words, and not only its aim."""
    opening = f"{item.kind.capitalize()} {item.id}, moved by {context.names[item.mover]}"
    if item.kind == "motion":
        return f"{opening}: {told(item.formal)}"
    changes = (f"In {each.citation}, {_change(each.old_text, each.new_text)}." for each in item.drafted)
    return f"{opening}: {told(item.text)} {' '.join(changes)}"


def advised(put: str, advice: str | None, adviser: str = "minister") -> str:
    return f"{put} The {adviser}'s advice: {advice or 'none'}."


def _change(old: str, new: str) -> str:
    if old and new:
        return f"replace “{old}” with “{new}”"
    return f"strike “{old}”" if old else f"insert “{new}”"
