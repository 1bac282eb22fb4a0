"""Splits an amendment paper into its amendments, each with its number, sponsor, text and statement."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from apps.amendments.filed.headings import Heading, headings_in
from apps.amendments.filed.openings import OPENING, SURE_OPENING
from apps.amendments.filed.paragraphs import paragraphs_of, tidied
from apps.text.shortening import shortened

MOST_AMENDMENTS = 2_000
STATEMENT = re.compile(
    r"\(?(?:(?:member[’']?s[’']? )?explanatory (?:statement|note)|explanation|purpose|effect|summary"
    r"|justification|toelichting)(?:$|[.:](?![-—]) ?)",
    re.IGNORECASE,
)
# What follows these belongs to no amendment: a debate, or a paper's closing notices.
OTHER_BUSINESS = re.compile(
    r"The (?:Acting )?(?:CHAIR|SPEAKER|PRESIDING OFFICER)\b"
    r"|(?:Mr|Ms|Mrs|Miss)\.? [A-Z][A-Za-z]?[A-Z]{2}[^.]{0,40}\. "
    r"|(?i:order of the house|withdrawn amendments|notices? withdrawn)\W{0,2}(?:$|\[)"
)
LEAD_IN = re.compile(
    r"(?:as follows|the following)[:.]$|^(?:House |Senate )?Amendment\b[^“\"]{0,40}$", re.IGNORECASE
)
ORDERING = re.compile(r"\b(?:strik|insert|add|delet|leave out|substitut|replac)(?:e|ing)?\b", re.IGNORECASE)
LETTERED = re.compile(r"(?:SEC\. \S+ )?\(([a-z])\) ")
AMEND_THE_BILL = re.compile(r"Amend (?:C\.?S\.?)?[HS]\.?[BF]\.? .{0,120}as follows:$")


@dataclass
class FiledAmendment:
    """One amendment as a member filed it."""

    number: str = ""
    sponsor: str = ""
    heading: str = ""  # all that stands above its instructions, which may name the bill and the print
    text: str = ""  # a paragraph to a line
    statement: str = ""  # the sponsor's own explanation


@dataclass
class Paper:
    """The amendments of one file."""

    name: str
    front: str = ""  # what stands before the first amendment
    amendments: list[FiledAmendment] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)

    @property
    def problem(self) -> str:
        """Why it cannot be taken in, if it cannot."""
        if len(self.amendments) > MOST_AMENDMENTS:
            return f"It has {len(self.amendments):,} amendments, and the limit is {MOST_AMENDMENTS:,}."
        if not any(each.heading or OPENING.match(each.text) for each in self.amendments):
            return "It has no amendment: no heading, and no instruction such as “Page 3, line 4, strike…”."
        return ""


def split_paper(name: str, lines: Sequence[str], warnings: Sequence[str] = ()) -> Paper:
    """Text with no heading in it is one amendment."""
    lines = tidied(lines)
    parts: list[tuple[Heading | None, list[str]]] = [(None, [])]
    headings = headings_in(lines)
    at = 0
    while at < len(lines):
        if heading := headings.get(at):
            parts.append((heading, []))
            at += heading.lines
        else:
            parts[-1][1].append(lines[at])
            at += 1
    paper = Paper(name, warnings=list(warnings))
    left_out: list[str] = []
    for heading, own in parts:
        paragraphs = paragraphs_of(own)
        if heading is None:
            first = _end_of_front(paragraphs, is_all=len(parts) == 1)
            paper.front, paragraphs = "\n".join(paragraphs[:first]), paragraphs[first:]
            if not paragraphs:
                continue
        left_out += _read(paper, heading, paragraphs)
    if left_out:
        paper.warnings.append(
            f"{len(left_out):,} paragraph{'s' if len(left_out) > 1 else ''} of debate or other business "
            f"belong{'' if len(left_out) > 1 else 's'} to no amendment, from “{shortened(left_out[0], 60)}”."
        )
    return paper


def _end_of_front(paragraphs: list[str], *, is_all: bool) -> int:
    """Where the first instruction stands, among the paragraphs that come before any heading."""
    if not is_all:
        return next((n for n, each in enumerate(paragraphs) if SURE_OPENING.match(each)), len(paragraphs))
    first = next((n for n, each in enumerate(paragraphs) if _opens(each)), 0)
    # Words that order a change are never front matter, even if Plenum cannot follow them.
    is_kept = (ORDERING.search(each) or STATEMENT.match(each) for each in paragraphs[:first])
    return next((n for n, kept in enumerate(is_kept) if kept), first)


def _read(paper: Paper, heading: Heading | None, paragraphs: list[str]) -> list[str]:
    """Adds what stands under one heading to the paper, and returns what was no part of any amendment."""
    amendment = FiledAmendment(heading.number, heading.sponsor, heading.text) if heading else FiledAmendment()
    first = next((n for n, each in enumerate(paragraphs) if _opens(each)), 0)
    above = paragraphs[:first]
    text: list[str] = []
    statement: list[str] = []
    # Other words above the first instruction may be one that Plenum does not know, so they stay in its text.
    is_preamble = all(STATEMENT.match(each) or LEAD_IN.search(each) for each in above)
    if above and (is_preamble or above[-1].endswith("as follows:")):
        amendment.heading += "".join(f"\n{each}" for each in above if not OTHER_BUSINESS.match(each))
        statement = [_statement(each) for each in above if STATEMENT.match(each)]
        paragraphs = paragraphs[first:]
    end = next((n for n, each in enumerate(paragraphs) if OTHER_BUSINESS.match(each)), len(paragraphs))
    found = [(amendment, text, statement)]
    in_statement = False
    for at, paragraph in enumerate(paragraphs[:end]):
        if in_statement and SURE_OPENING.match(paragraph):  # the next one, whose heading was not recognised
            text, statement, in_statement = [], [], False
            found.append((FiledAmendment(), text, statement))
        opens_a_statement = text and not in_statement and STATEMENT.match(paragraph)
        if opens_a_statement and not _list_goes_on(text, paragraphs[at + 1 : end]):
            in_statement, paragraph = True, _statement(paragraph)
        (statement if in_statement else text).append(paragraph)
    for amendment, text, statement in found:
        amendment.text, amendment.statement = "\n".join(text), "\n".join(statement).strip()
        paper.amendments.append(amendment)
    return paragraphs[end:]


def _list_goes_on(text: list[str], later: list[str]) -> bool:
    """A “Purpose:” that stands between a new section's (a) and (b) is a part of that section."""
    letters = [[found[1] for each in part if (found := LETTERED.match(each))] for part in (text, later)]
    return all(letters) and ord(letters[1][0]) == ord(letters[0][-1]) + 1


def _opens(paragraph: str) -> bool:
    return bool(OPENING.match(paragraph)) and not AMEND_THE_BILL.match(paragraph)


def _statement(paragraph: str) -> str:
    words = STATEMENT.sub("", paragraph, count=1)
    return words.removesuffix(")") if paragraph.startswith("(") else words
