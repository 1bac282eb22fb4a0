"""Works out how the print shows deletions and insertions, and marks them alike for later stages."""

import re
from collections.abc import Callable

from apps.reader.layout import BOLD, INSERTED, ITALIC, STRUCK, UNDERLINED, Line, stretches
from apps.reader.phrases import leads_into_law

Ranges = list[tuple[int, int]]

_ADDED = r"(?:new|added|additions?|insert(?:ed|ions?)|proposed language)\b"
_GONE = r"(?:omitted|omissions?|deleted|deletions?|not enacted|repealed|removed)\b"
_SUBJECT = r"(?:matter|material|text|words?|language|type|letters|indicates?|denotes?|shown)"
_STYLES = {
    "underlined": r"under(?:lin|scor)",
    "capitals": r"capitals|capital letters|small caps|upper ?case",
    "bold": r"bold",
    "italic": r"italic",
}
_BRACKETED = re.compile(r"\[[^\[\]]*\]")
_QUOTING = re.compile(
    r"\b(?:that|held|found|said|stated|states|wrote|noted|concluded|declared)[,:]?\s[“\"][^“”\"]*\Z"
)
_CLOSES_QUOTATION = re.compile(r"[^“”\"]{0,600}[”\"]")
_CAPITALS = re.compile(r"(?:\bA\s)?\b[A-Z][A-Z'’-]+\b[^a-z\s]*(?:\s[^a-z\s(]+(?!\S))*")


def starts_legend(text: str) -> bool:
    return (
        bool(re.match(r"(?:EXPLANATION|CODING)\b", text)) or _states_brackets(text) or bool(_new_style(text))
    )


def _clauses(text: str) -> list[str]:
    """Those that might say what a mark means."""
    clauses = re.split(r"[.;] ", text.lower())
    return [clause for clause in clauses if len(clause) < 260 and re.search(_SUBJECT + "|enclosed", clause)]


def _states_brackets(legend: str) -> bool:
    if "bracket" not in legend.lower():
        return False
    return any("bracket" in clause and re.search(_GONE, clause) for clause in _clauses(legend))


def _new_style(legend: str) -> str:
    for clause in _clauses(legend):
        if re.search(_ADDED, clause) and "bracket" not in clause:
            for style, words in _STYLES.items():
                if re.search(words, clause):
                    return style
    return ""


def mark_changes(lines: list[Line], legend: str, *, tracked: bool = False) -> None:
    """`legend` is where a print might explain its marks. Changes that are `tracked` need no guess."""
    text = "\n".join(line.text for line in lines)
    styles = bytearray(b"\0".join(line.styles for line in lines))
    finders: dict[str, Callable[[], Ranges]] = {
        "underlined": lambda: stretches(styles, UNDERLINED),
        "italic": lambda: stretches(styles, ITALIC),
        "bold": lambda: stretches(styles, BOLD),
        "capitals": lambda: [found.span() for found in _CAPITALS.finditer(text)],
    }
    struck = stretches(styles, STRUCK)
    underlined = finders["underlined"]()
    if any(text.endswith("((", 0, start) for start, _ in struck):
        struck = [_with_double_parentheses(text, start, end) for start, end in struck]
    bracketed = [found.span() for found in _BRACKETED.finditer(text) if not _is_editorial(text, found)]
    if _states_brackets(legend) or (not struck and _beside(bracketed, underlined) > len(bracketed) / 3):
        struck += bracketed
    # Each style also serves for headings and emphasis; it means "new" only in an amending print.
    share = 0.02 if any(line.place.line or leads_into_law(line.text) for line in lines) else 0.15
    if style := _new_style(legend):
        new = finders[style]() or underlined
    elif sum(end - start for start, end in underlined) > share * len(text):
        new = underlined
    elif struck and not tracked:
        options = [found for find in finders.values() if (found := find())]
        new = max(options, key=lambda found: _beside(struck, found), default=[])
        if not _beside(struck, new):
            new = underlined or finders["italic"]()
    else:
        new = []
    if not struck and not new:
        return
    for ranges, bit in ((struck, STRUCK), (new, INSERTED)):
        table = bytes(bits | bit for bits in range(256))
        for start, end in ranges:
            styles[start:end] = styles[start:end].translate(table)
    position = 0
    for line in lines:
        line.styles = bytes(styles[position : position + len(line.text)])
        position += len(line.text) + 1


def _is_editorial(text: str, brackets: re.Match[str]) -> bool:
    """Brackets in a quotation of someone's words show where they were altered: “[t]he court”."""
    before = text[max(brackets.start() - 300, 0) : brackets.start()]
    return bool(_QUOTING.search(before)) and bool(_CLOSES_QUOTATION.match(text, brackets.end()))


def _with_double_parentheses(text: str, start: int, end: int) -> tuple[int, int]:
    """Some prints put ((these)) round struck words, and they go with the words."""
    if text.endswith("((", 0, start):
        start -= 2
    if text.startswith("))", end):
        end += 2
    return start, end


def _beside(old: Ranges, new: Ranges) -> int:
    """How many of the old stretches have a new one right before or after them."""
    starts, ends = {start for start, _ in new}, {end for _, end in new}
    return sum(any(end + gap in starts or start - gap in ends for gap in range(4)) for start, end in old)
