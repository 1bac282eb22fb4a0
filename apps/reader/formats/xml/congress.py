"""What the two schemas of the United States Congress share."""

import re

from apps.reader.formats.markup import Element, words_of
from apps.reader.formats.xml.dialect import Dialect, Role
from apps.reader.layout import INSERTED, STRUCK

UNITS = "subsection paragraph subparagraph clause subclause item subitem subsubitem"
DIVISIONS = "division subdivision title subtitle chapter subchapter part subpart"
_CHANGES = {"added": INSERTED, "deleted": STRUCK}
_CITATION = re.compile(r"^\d+ [A-Z. ]+\d+ \w+: ")  # as in "118 HR 8752 RH: "


class CongressDialect(Dialect):
    """A document of Congress, in either schema."""

    headings_run_in = True

    def style(self, element: Element) -> int:
        return super().style(element) | _CHANGES.get(element.get("changed", ""), 0)

    def title_from(self, short: str, official: str, recorded: str) -> str:
        """The arguments are paths. The short title of the whole bill is the one that "This Act" has."""
        for found in self.root.iterfind(short):
            holders = list(found.iterancestors())
            if any(self.role(each) is Role.QUOTATION or self.style(each) & STRUCK for each in holders):
                continue
            if any(re.match(r"This (?:Act|(?:\w+ )?resolution)\b", words_of(each)) for each in holders[:2]):
                return words_of(found).strip("“”. ")
        title = words_of(self.root.find(official)) or words_of(self.root.find(recorded))
        return _CITATION.sub("", title).rstrip(".")

    def lift_accounts(self) -> None:
        """Drafters often leave the headings and sections that follow a section inside its last paragraph."""
        for section in list(self.root.iter("section")):
            last = section
            while len(last) and self.role(last) in (Role.SECTION, Role.UNIT):
                if self.role(last[-1]) is Role.ACCOUNT or (last is section and last[-1].tag == "section"):
                    section.addnext(last[-1])
                else:
                    last = last[-1]
