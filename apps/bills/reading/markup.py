"""Works out how the print shows deletions and insertions, and marks them alike for later stages."""

import re

from apps.bills.reading.layout import INSERTED, ITALIC, STRUCK, UNDERLINED, Line, stretches

_BRACKET_LEGEND = re.compile(
    r"(?:matter|material|text|words|language)[^.]{0,40}brackets[^.]{0,90}(?:omitted|deleted|deletion)"
    r"|\[brackets\] indicate[^.]{0,30}delet|deletions? (?:are|is) (?:indicated|shown) (?:by|in) \[?brackets",
    re.I,
)


def states_bracket_legend(text: str) -> bool:
    return bool(_BRACKET_LEGEND.search(text))


def mark_changes(lines: list[Line], *, brackets: bool) -> None:
    if brackets:
        _strike_brackets(lines)
    styles = b"".join(line.styles for line in lines)
    struck, underlined = (sum(b - a for a, b in stretches(styles, s)) for s in (STRUCK, UNDERLINED))
    # Underlining and italics also serve for headings and emphasis; they mean "new" only in an amending print.
    numbered = any(line.place.line for line in lines)
    if underlined > (0 if struck else 0.02 if numbered else 0.15) * len(styles):
        new = UNDERLINED
    elif struck:
        new = ITALIC
    else:
        return
    table = bytes(bits | INSERTED if bits & new else bits for bits in range(256))
    for line in lines:
        line.styles = line.styles.translate(table)


def _strike_brackets(lines: list[Line]) -> None:
    text = "".join(line.text for line in lines)
    styles = bytearray(b"".join(line.styles for line in lines))
    for found in re.finditer(r"\[[^\[\]]*\]", text):
        for index in range(*found.span()):
            styles[index] |= STRUCK
    start = 0
    for line in lines:
        line.styles = bytes(styles[start : start + len(line.text)])
        start += len(line.text)
