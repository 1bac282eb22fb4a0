"""Finds sections of other law that no quotation mark sets off, only the words that lead into them."""

import re

from apps.reader.layout import Paragraph
from apps.reader.phrases import AMENDS, leads_into_law
from apps.reader.structure.openings import SectionOpening, follows

_SPEAKS_OF_ITSELF = re.compile(
    r"\bthis (?:act|ordinance) (?:shall )?(?:takes? effect|comes into|is effective)", re.I
)


def find_inserted(members: list[SectionOpening], paragraphs: list[Paragraph]) -> set[int]:
    """Their positions among `members`, which are all printed alike."""
    inserted: set[int] = set()
    own: SectionOpening | None = None
    named: set[str] = set()  # the numbers that the last lead-in announced, and that have not yet come
    for position, member in enumerate(members):
        paragraph = paragraphs[member.index]
        acts = AMENDS.search(paragraph.text[:400]) or _SPEAKS_OF_ITSELF.search(paragraph.text[:200])
        lead_in = _lead_in(paragraphs, member.index) if own else ""
        if lead_in:
            named = set(
                re.findall(r"\d[\w.-]*\w|\d", lead_in.partition(" of ")[0].partition(". ")[2] or lead_in)
            )
        last = members[position - 1] if position - 1 in inserted else None
        goes_on = own and last and (member.number in named or _continues(last, member, own))
        if (lead_in or goes_on) and not acts:
            inserted.add(position)
            named.discard(member.number)
        elif not paragraph.quoted:
            own = member
    return inserted


def _continues(last: SectionOpening, member: SectionOpening, own: SectionOpening) -> bool:
    """A number that could follow either is the bill's own, unless it is such as 5A after 5."""
    return follows(last, member) and (member.value[0] == last.value[0] or not follows(own, member))


def _lead_in(paragraphs: list[Paragraph], index: int) -> str:
    """A heading or a citation may stand between it and the law."""
    for paragraph in reversed(paragraphs[max(index - 4, 0) : index]):
        if leads_into_law(paragraph.text):
            return paragraph.text
        if (
            not 0 < len(paragraph.text) < 100
            or paragraph.text.endswith((".", ";", "”", '"', "»", "“"))
            or paragraph.quoted
            or paragraph.text.startswith(("“", '"'))
        ):
            break
    return ""
