"""How staff name sections when they lock or pin them, such as “Sec. 2, 5-9”."""

import re

NOUN = re.compile(r"^(?:§+|(?:sections?|secs?|s|clauses?|cl|articles?|artikel|art)\b\.?) *", re.IGNORECASE)
RANGE = re.compile(r" *[-–] *| to | through ")


def names_in(text: str) -> list[str]:
    return [name.strip() for name in re.split(r"[,;\n]", text) if name.strip()]


def bare(name: str) -> str:
    return NOUN.sub("", name).rstrip(".").lower()


def in_both(one: str, other: str) -> str:
    """A section that both lists name, as far as that can be told with no bill, or an empty string."""
    for this in map(bare, names_in(one)):
        for that in map(bare, names_in(other)):
            if this == that:
                return this
            these, those = _numbers(this), _numbers(that)
            if shared := range(max(these.start, those.start), min(these.stop, those.stop)):
                return str(shared[0])
    return ""


def _numbers(name: str) -> range:
    ends = [bare(end) for end in RANGE.split(name)]
    if len(ends) > 2 or not all(end.isdecimal() for end in ends):
        return range(0)
    return range(int(ends[0]), int(ends[-1]) + 1)
