"""How a section of current law is named, and where its official text is published."""

import re
from typing import NamedTuple
from urllib.parse import quote

DASHES = str.maketrans("‐‑–—−", "-----")
SECTION_NUMBER = r"\d+[A-Za-z]*(?:[-–]\d+[A-Za-z]*)*"
CODE = r"U\.? ?S\.? ?C(?:\.A|ode)?\.?"

_TITLE = re.compile(r"(\d+[A-Za-z]?) U\.S\.C\.")
_CODE_CITATION = re.compile(rf"(\d+) ?{CODE} ?(?:§|[Ss]ec(?:tion|\.))? ?({SECTION_NUMBER})\.?", re.IGNORECASE)
_SECTION_OF_LAW = re.compile(r"(?:[Ss]ection|§) ?(\d[\w.-]*) of (?:the )?([A-Z0-9].{2,150}?)\.?")
_LAW_THEN_SECTION = re.compile(r"([A-Z0-9].{2,150}?),? (?:[Ss]ection|s\.|§) ?(\d[\w.-]*?)\.?")
_UK_ACT = re.compile(r".* Act \d{4}")


class Citation(NamedTuple):
    """One section of one law. The law is a title of the US Code, such as “44 U.S.C.”, or an Act's name."""

    law: str
    section: str

    def __str__(self) -> str:
        if not self.section:
            return self.law
        if code_title(self.law):
            return f"{self.law} {self.section}"
        return f"{self.law}, section {self.section}" if self.law else f"Section {self.section}"

    @property
    def key(self) -> str:
        """The same however a bill or a file spells it."""
        return f"{law_key(self.law)}|{self.section.translate(DASHES).casefold()}"


def law_key(law: str) -> str:
    words = re.findall(r"\w+", law.casefold())
    return " ".join(words[1:] if words[:1] == ["the"] else words)


def title_of_the_code(number: str) -> str:
    return f"{number.lstrip('0')} U.S.C."


def code_title(law: str) -> str:
    """The title's number. Empty if the law is not a title of the US Code."""
    found = _TITLE.fullmatch(law)
    return found[1] if found else ""


def read_citation(line: str) -> Citation | None:
    """From a line that holds nothing else, such as “44 U.S.C. 2107” or “Housing Act 2004, section 5”."""
    line = " ".join(line.split())
    if found := _CODE_CITATION.fullmatch(line):
        return Citation(title_of_the_code(found[1]), found[2].translate(DASHES))
    if found := _SECTION_OF_LAW.fullmatch(line):
        return Citation(found[2], found[1])
    if found := _LAW_THEN_SECTION.fullmatch(line):
        return Citation(found[1], found[2])
    return None


class Publisher(NamedTuple):
    """Where staff can get a law. Plenum never opens the address itself."""

    advice: str
    address: str = ""


def publisher_of(law: str, place: str) -> Publisher:
    """`place` is the bill's jurisdiction."""
    if title := code_title(law):
        return Publisher(
            f"Title {title} in XML, from the Office of the Law Revision Counsel",
            "https://uscode.house.gov/download/download.shtml",
        )
    if place == "United States":
        return Publisher(
            "The Act as amended, from the Statute Compilations at govinfo",
            "https://www.govinfo.gov/app/collection/comps",
        )
    if place in ("United Kingdom", "Scotland", "Wales", "Northern Ireland") and _UK_ACT.fullmatch(law):
        return Publisher(
            "The latest version in XML, from legislation.gov.uk",
            f"https://www.legislation.gov.uk/all?title={quote(law)}",
        )
    return Publisher("The consolidated text, from the legislature or its official gazette")
