"""Finds what the document calls itself and its sections."""

import re

from apps.reader.layout import Paragraph
from apps.reader.structure.headings import is_heading
from apps.reader.structure.openings import SectionOpening

_SHORT_TITLE = re.compile(
    r"This (?:Act|Ordinance|By-?law|Law|Order|Measure|resolution)(?: shall be known (?:as )?and)? "
    r"(?:may be|shall be|is) (?:cited|called|known)(?: and may be cited)? as (?:the )?"
    r"(?:[“\"](?P<quoted>[^”\"]{4,200})[”\"]"
    r"|(?P<plain>.{4,200}?)(?:\.$|(?<!\.[A-Z])\. [A-Z(]| and (?:shall|comes)))"
    r"|This Act may be called the (?P<called>.{4,200}?)\.",
    re.I,
)
_LONG_TITLE = re.compile(
    r"(?:An? (?:act|bill|ordinance|by-law|resolution) (?!for(?: an act)?$|entitled$)\w"
    r"|To (?!the |this )[a-z]{3}|Making \w|relating to )"
    r"|(?:Proposal for a )?(?:REGULATION|DIRECTIVE|DECISION) (?:\(|OF)"
    r"|(?:Entwurf eines |Gesetz (?:zu|über)|Le[yi] (?:n|que|de|\d)|Loi (?:n|du|relative"
    r"|portant)|Wet (?:van|tot))"
    r"|(?:Pro\w+ de l(?:oi|ey|ei) \w|Ordenanza |Ustawa |Undang-undang )",
    re.I,
)
_ENTITLED = re.compile(r"^A bill to be entitled:? ?", re.I)
_STEM = re.compile(r"An (?:act|ordinance)(?: concerning)?", re.I)  # on a line of its own
_BILL_NAME = re.compile(r".{4,120} Bill(?:,? \d{4})?(?: \[HL\])?", re.I)


def find_title(paragraphs: list[Paragraph], chain: list[SectionOpening], explained: set[int]) -> str:
    """`explained` are the ids of the paragraphs of a memorandum, whose sentences are no title."""
    first = chain[0].index if chain else 3
    front = [paragraph for paragraph in paragraphs[:first] if id(paragraph) not in explained]
    # A bill of many parts gives some of them short titles too; the whole one's is at either end.
    ends = paragraphs[first : first + 12]
    if chain:
        ends += paragraphs[chain[-1].index :][:12]
    for paragraph in [*ends, *front]:
        if not paragraph.quoted and (found := _SHORT_TITLE.search(paragraph.text)):
            short = found[found.lastgroup or 0].strip(" .,")
            # Until it is passed, it goes by the name on its cover.
            names = (p.text for p in front if _BILL_NAME.fullmatch(p.text) and p.text[:8] == short[:8])
            return next(names, short)
    for index, paragraph in enumerate(front):
        text = _ENTITLED.sub("", paragraph.text)
        if _STEM.fullmatch(text) and index + 1 < len(front) and not _LONG_TITLE.match(front[index + 1].text):
            index += 1
            text += " " + front[index].text
        if _LONG_TITLE.match(text) and (chain or is_heading(paragraph)):
            for more in front[index + 1 : index + 3]:
                if text[-1] not in ".;" and more.text[:1].islower():
                    text += " " + more.text
            return _first_clause(text[0].upper() + text[1:])
    headings = [paragraph for paragraph in front[:6] if is_heading(paragraph) and len(paragraphs) > 1]
    named = [paragraph for paragraph in headings if _BILL_NAME.fullmatch(paragraph.text)]
    if named:
        return max(named, key=lambda heading: heading.size).text
    if headings and chain:
        return max(headings, key=lambda heading: heading.size).text
    if headings and headings[0] is front[0]:
        return headings[0].text
    return ""


def _first_clause(title: str) -> str:
    """Some long titles go on to summarise every section, a clause each."""
    return (title.split("; ")[0] if len(title) > 250 else title).rstrip(".")


def name_sections(paragraphs: list[Paragraph], chain: list[SectionOpening]) -> str:
    """Bare numbers in a Westminster-style bill are clauses; they become sections only in the Act."""
    if not chain:
        return ""
    if chain[0].family.noun:
        return chain[0].family.noun
    front = [paragraph.text.replace(" ", "").lower() for paragraph in paragraphs[: chain[0].index]]
    is_bill = any(re.fullmatch(r".{0,100}bill(?:,?\d{4}|\[hl\]|to)?", text) for text in front)
    return "Clause" if is_bill else "Section"
