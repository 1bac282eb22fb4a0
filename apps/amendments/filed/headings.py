"""The headings by which each chamber's papers set one amendment off from the next."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from apps.amendments.filed.openings import OPENING, SURE_OPENING

_NUMBER = r"(?:(?:nos?|number|nr)\.? ?|# ?)?(?P<number>[A-Z]{0,3}-?\d{1,6}[A-Z]?)"
_BY = r"(?:(?:offered|proposed|submitted|moved|filed|tabled|sponsored) )?by:?"
_SPONSOR = r"(?P<sponsor>[^\W\d][^“\"]{1,150}?)"
_TO_THE_BILL = r"(?:(?:in the nature of a substitute |en bloc )?(?:to|printed in) [^“\"]{1,160}?)"
_TITLE = r"(?:Mr|Ms|Mrs|Miss|Senators?|Representatives?|Rep|Sen)\.?"
OFFERED_BY = (
    rf"(?:floor |committee |an )?amendments?(?: {_NUMBER})?,?(?: {_TO_THE_BILL})?,? {_BY} {_SPONSOR}[.:]?"
)
# Each matches whole lines, joined by spaces.
HEADINGS = [
    re.compile(each, re.IGNORECASE)
    for each in (
        # However the Record has misspelt it.
        rf"amendm\w* {_NUMBER} (?:off\w+ )?(?:by )?(?P<sponsor>{_TITLE} [^“\"]{{2,80}}?)\.?",
        OFFERED_BY,
        # In a report of the Rules Committee.
        rf"(?P<number>\d{{1,3}})\. an amendment to be offered by {_SPONSOR},? or (?:\w+ )designee"
        r",? debatable for \d+ minutes\.?",
        r"(?P<sponsor>(?-i:[A-Z])[\w’'.-]+(?: (?-i:[A-Z])[\w’'.-]+){0,2})"
        r"(?<!amendment) ?# ?(?P<number>\d{1,4})",
        rf"SA (?P<number>\d+)\. {_SPONSOR} "
        r"(?:\(for .{0,2000}|submitted .{0,900}|proposed .{0,900})as follows:",
        rf"{_SPONSOR} moves to amend .{{1,150}} as follows:",
        rf"(?:The Committee on .{{1,80}}? \(|(?=Senator|Representative)){_SPONSOR}\)? "
        r"(?:moved|offered|recommended) the following:",
        rf"(?:floor )?amende?ment {_NUMBER}(?: ?[:—–(-] ?(?P<sponsor>(?-i:[A-Z])[^“\"]{{1,80}}?)\)?)?[.:]?",
    )
]
_MAY_BE_A_HEADING = re.compile(
    r"^(?:\d+\. )?(?:\w+ )?amende?m\w*|^SA \d|moves to amend|^Senator|^Repres|^The Committee|# ?\d+$",
    re.IGNORECASE,
)
SPONSOR_LINE = re.compile(
    rf"(?:{_BY}|sponsors?:) {_SPONSOR}\.?|(?P<titled>{_TITLE} [^“\",:]{{2,60}})", re.IGNORECASE
)
# At Westminster: the sponsor, the number beside or below, and then the other names.
_UK_NUMBER = r"[_★☆ ]*(?:Gov )?\[?(?P<number>(?:NC|NS|HoC|HoL)?\d{1,4}[A-Z]?)\]?"
_NAME_WORD = r"(?:[A-ZÀ-Þ][\w’'.-]*|of|de|van|the|ap|and)"
_NAME = rf"(?=[A-ZÀ-Þ]){_NAME_WORD}(?: {_NAME_WORD}){{1,7}}(?<!\.)"
UK_SPONSOR = re.compile(rf"(?P<sponsor>{_NAME})(?: {_UK_NUMBER})?")
UK_NUMBER = re.compile(_UK_NUMBER)
MOST_HEADING_LINES = 4
MOST_SENATE_LINES = 40
MOST_NAMES = 1_300  # lines
LONGEST_LINE = 3_000


class Heading(NamedTuple):
    """What a heading says, and how many lines it takes."""

    number: str
    sponsor: str
    text: str
    lines: int


def headings_in(lines: Sequence[str]) -> dict[int, Heading]:
    """By the line that each starts on."""
    found = {}
    at = names_end = 0
    while at < len(lines):
        heading = None
        if lines[at].strip() and len(lines[at]) < LONGEST_LINE:
            heading = _worded(lines, at)
            if not heading and UK_SPONSOR.fullmatch(_without_bars(lines[at])):
                names_end = names_end if names_end > at else _end_of_names(lines, at)
                heading = _westminster(lines, at, names_end)
        if heading:
            found[at] = heading
        at += heading.lines if heading else 1
    return found


def _worded(lines: Sequence[str], at: int) -> Heading | None:
    first = lines[at].strip()
    if not first[0].isupper() and not re.match(r"amendm\w* (?:no\. )?\d+ [oO]ff|\d+\. A[nN] ", first):
        return None  # a sentence that has run on to this line
    if not _MAY_BE_A_HEADING.search(first):
        return None
    most = MOST_SENATE_LINES if first.startswith("SA ") else MOST_HEADING_LINES
    for pattern in HEADINGS:
        text = ""
        for count, line in enumerate(lines[at : at + most], 1):
            if count > 1 and (OPENING.match(line.strip()) or re.match(r"\s*SA \d+\. |\s*Amendment to", line)):
                break
            text = " ".join(f"{text} {line}".split())
            if found := pattern.fullmatch(text):
                said = found.groupdict()
                if (
                    pattern.pattern == OFFERED_BY
                    and not said["number"]
                    and not _names_a_member(said["sponsor"])
                ):
                    break
                return _with_sponsor(
                    Heading(said.get("number") or "", said["sponsor"] or "", text, count), lines, at
                )
    return None


def _names_a_member(sponsor: str) -> bool:
    """Or it is a sentence of law, such as “Amendments to the plan submitted by the Secretary…”."""
    return bool(re.match(rf"{_TITLE} |_", sponsor, re.IGNORECASE)) or (
        sponsor[0].isupper() and _is_names(sponsor)
    )


def _with_sponsor(heading: Heading, lines: Sequence[str], at: int) -> Heading:
    """A sponsor may be named on the next line, or run on to it."""
    below = at + heading.lines
    for count, line in enumerate(lines[below : below + 3], 1):
        if not (line := line.strip()):
            continue
        if not heading.sponsor and (found := SPONSOR_LINE.fullmatch(line)):
            sponsor = found["sponsor"] or found["titled"]
        elif count == 1 and heading.sponsor and _is_names(line) and not OPENING.match(line):
            sponsor = f"{heading.sponsor} {line}"
        else:
            break
        return Heading(heading.number, sponsor, f"{heading.text} {line}", heading.lines + count)
    return heading


def _end_of_names(lines: Sequence[str], at: int) -> int:
    for end in range(at + 1, len(lines)):
        line = _without_bars(lines[end])
        if not (_is_names(line) or UK_NUMBER.fullmatch(line)):
            return end
    return len(lines)


def _westminster(lines: Sequence[str], at: int, end: int) -> Heading | None:
    """Names and a number count as a heading only if an instruction comes next."""
    first = UK_SPONSOR.fullmatch(_without_bars(lines[at]))
    if not first or end == len(lines) or end - at > MOST_NAMES or not SURE_OPENING.match(lines[end].strip()):
        return None
    below = (UK_NUMBER.fullmatch(_without_bars(line)) for line in lines[at + 1 : end])
    number = first["number"] or next((each["number"] for each in below if each), "")
    return Heading(number, first["sponsor"], lines[at].strip(), end - at) if number else None


def _without_bars(line: str) -> str:
    """A Word file sets the names out in a table."""
    return " ".join(line.replace("|", " ").split())


def _is_names(line: str) -> bool:
    return all(re.fullmatch(_NAME_WORD, word) for word in line.split())
