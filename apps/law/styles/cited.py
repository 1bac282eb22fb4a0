"""Any other style. Nothing is carried out, but the section that is cited is shown beside the instruction."""

import re
from collections.abc import Iterator

from apps.law.instructions import Instruction, Place, Unread
from apps.law.styles.statements import Statement, statements_of
from apps.reader.document import Section

OTHER_STYLE = "Plenum cannot yet carry out instructions in this legislature's style."

_AMENDS = re.compile(
    r"\b(?:(?:is|are) (?:hereby |further )?(?:amended|repealed|replaced|revoked|deleted|renumbered)"
    r"|[Aa]mend(?= (?:section|the))|shall be (?:inserted|substituted|omitted)"
    r"|(?i:omit|insert|substitute|repeal|delete)(?=[—:]| [«(]| (?:sub)?(?:section|para)))"
)
_LAW = re.compile(
    r"\b(?:[Tt]he|of) (?!An |Th(?:is|at) )"
    r"((?:[A-Z][\w’'-]*,? (?:(?:and|of|for|in|on|to|the|\([A-Z][^()]*\)) )*)+"
    r"(?:Act|Code|Regulations|Ordinance|Order)(?:,? (?:of )?\d{4})?)\b"
    r"|\b(Regulation \(E[UC]\) (?:No )?\d+/\d+)"
)
# Such a bill prints the section anew, and repeals the old one only as a form.
_PRINTS_IT = re.compile(r"\bto read\b|\bexisting sections?\b", re.IGNORECASE)
_SECTION = re.compile(r"\b(?i:section|article|regulation)s? (\d+[A-Z]*(?:[.-]\d+)*)\b(?!/)")


class SectionReader:
    """`law` is the last that the bill named, which “that Act” or a bare section number means."""

    def __init__(self, section: Section, law: str) -> None:
        self._section, self.law = section, law

    def instructions(self) -> Iterator[Instruction]:
        if not _AMENDS.search(self._section.text.replace("“", "«")):
            return
        above: list[tuple[Statement, str]] = []
        number = ""
        for statement in statements_of(self._section):
            above = [each for each in above if each[0].level < statement.level]
            if _PRINTS_IT.search(statement.text):
                continue
            amends = _AMENDS.search(statement.text)
            leads_in = statement.text.endswith(("—", ":", "as follows."))
            if not amends and not (leads_in and statement.text.startswith(("In ", "Section ", "The "))):
                continue
            if named := _LAW.search(statement.text):
                self.law, number = named[1] or named[2], ""
            cited = _SECTION.search(statement.text)
            own = cited[1] if cited else next((each for _, each in reversed(above) if each), number)
            if leads_in:
                above.append((statement, own))
                number = own if amends else number  # “Section 5 is amended as follows.”
            elif self.law:
                source = statement.source(self._section, [each for each, _ in above])
                new = max(statement.quotes, key=len, default="")
                yield Instruction(source, Place(self.law, section=own), Unread(OTHER_STYLE, new))
