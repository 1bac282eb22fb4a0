"""Joins a paper's lines into paragraphs, without the marks that printing has put among them."""

import re
from collections.abc import Sequence
from itertools import pairwise

from apps.amendments.filed.openings import OPENING, SURE_OPENING
from apps.reader.characters import SOFT_HYPHEN, clean
from apps.reader.hyphens import Vocabulary

RECORD_PAGE = re.compile(r"\n{1,4} *(?:\[\[Page \w+\]\]|\{time\} +\d+)\n{1,4}")
FURNITURE = re.compile(
    r"[_\-=* ]{5,}|VerDate .*|[A-Za-z]:\\\S+\.(?:xml|XML).*|.{0,25}\(\d[\d:]+ [ap]\.m\.\)|◊"
    r"|[-= ]*T I T L E +A M E N D M E N T[-= ]*|And the title is amended as follows:"
    r"|(?:House |Senate )?Amendment \(with [a-z ]+ amendments?\)"
)
PAGE_AND_LINE = re.compile(r"\s*\d{1,3}\.\d{1,2}(?:\s+|$)")
STOP = re.compile(r"(?:[.:;—]|--|; and|; or)[”\"’»)]*$")
NUMBERED = re.compile(r"[“\"‘]?(?:\(\w{1,5}\) |(?:SEC|Sec)(?:TION)?\. |\d{1,3}[A-Z]?\.? [A-Z(])")
# A number that follows one of these is a reference to a provision, and does not open one.
REFERRING = re.compile(
    r"(?i:section|paragraph|clause|item|schedule|article)s?$|\)(?:,| and| or| to| through|, and|, or)$"
)
LEADING_IN = ("following:", "follows:", "insert:", "—", "--")
SHORT = 0.7  # of the longest line


def tidied(lines: Sequence[str]) -> list[str]:
    """With typewriter quotation marks curled, and without rules, stamps and line numbers."""
    text = RECORD_PAGE.sub("\n", "\n".join(clean(line.expandtabs()).rstrip() for line in lines))
    text = re.sub("``|‘‘", "“", text)
    text = re.sub("''(?!')|’’(?!’)", "”", text).replace("`", "‘")
    kept = [line for line in text.split("\n") if not FURNITURE.fullmatch(line.strip())]
    numbered = [line for line in kept if PAGE_AND_LINE.match(line)]
    if len(numbered) > 0.8 * sum(bool(line.strip()) for line in kept):
        return [line[found.end() :] if (found := PAGE_AND_LINE.match(line)) else line for line in kept]
    return _without_counted_lines(kept)


def _without_counted_lines(lines: list[str]) -> list[str]:
    """Congress numbers the lines of new text from 1, on each page."""
    kept, expected = [], 0
    for at, line in enumerate(lines):
        found = re.match(r"\s*(\d{1,2}) +(?=\S)", line)
        if found and (
            int(found[1]) == expected or (found[1] == "1" and (expected > 20 or _starts_a_count(lines, at)))
        ):
            expected, line = int(found[1]) + 1, line[found.end() :]
        elif SURE_OPENING.match(line.strip()):
            expected = 0
        kept.append(line)
    return kept


def _starts_a_count(lines: Sequence[str], at: int) -> bool:
    if re.match(r"\s*1 +(?:S(?:EC|ec)\b|“?\(\w+\) )", lines[at]):
        return True
    above, below = "".join(lines[max(at - 2, 0) : at]), "".join(lines[at + 1 : at + 3])
    return above.endswith(("following:", "follows:")) and bool(re.match(r"\s*2 ", below))


def paragraphs_of(lines: Sequence[str]) -> list[str]:
    widest = max((len(line.strip()) for line in lines), default=0)
    groups: list[list[str]] = []
    above = ""
    for line in lines:
        if line.strip():
            if not above.strip() or _opens(above, line, widest):
                groups.append([])
            groups[-1].append(" ".join(line.split()))
        above = line
    vocabulary = Vocabulary(line for group in groups for line in group)
    return [re.sub(r"(?<!-)--(?!-)", "—", _joined(group, vocabulary)) for group in groups]


def _joined(lines: Sequence[str], vocabulary: Vocabulary) -> str:
    """Without the hyphens that only break a word at the end of a line."""
    pieces = []
    for line, following in pairwise(lines):
        trim, between = vocabulary.joint(line, following)
        pieces.append(line[: len(line) - trim] + between)
    return "".join([*pieces, lines[-1]]).replace(SOFT_HYPHEN, "")


def _opens(above: str, line: str, widest: int) -> bool:
    is_indented = len(line) - len(line.lstrip()) > len(above) - len(above.lstrip())
    above, line = above.strip(), line.strip()
    if "|" in line or "|" in above or (line[0].isupper() and SURE_OPENING.match(line)):
        return True
    has_stopped, is_short = bool(STOP.search(above)), len(above) < SHORT * widest
    if NUMBERED.match(line):
        return has_stopped or (
            not REFERRING.search(above) and (is_short or is_indented or above.endswith(","))
        )
    if line[0].islower():
        return False
    if OPENING.match(line) and (has_stopped or is_short or above.endswith(("”", '"', "»"))):
        return True
    if len(line) < 40 and re.search("(?i)explanatory statement$|^order of the house$", line):
        return True
    if re.search("(?i)explanatory statement$", above):
        return True
    return has_stopped and (is_short or is_indented or above.endswith(LEADING_IN))
