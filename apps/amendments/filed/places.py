"""The grammar of places and of quoted words, as English-speaking chambers write them."""

import re
from collections.abc import Sequence
from dataclasses import replace

from apps.amendments.anchors import SectionDistinguisher
from apps.amendments.filed.cursor import Cursor
from apps.amendments.filed.instruction import EACH, LAST, ProvisionName, UnplacedError, Where, Words
from apps.amendments.wording.style import ORDINALS
from apps.reader.document import steps_of

ORDINAL = rf"(?:{'|'.join(ORDINALS)}|\d{{1,3}}(?:st|nd|rd|th)|last|final)"
PAGE = r"(?:page|pg?\.)\s*(\d+[a-z]?|[ivxl]+)"
LINE = r"(\d{1,6}(?:\.\d{1,3})?)"
# Words that run over several lines are found by the first.
LINES_OF_WORDS = rf"lines {LINE}\s*(?:through|and|to|-|–)\s*\d+(?=,? (?:strike|delete|leave out) [“\"])"
NUMBER = r"(?:\d\w*(?:[.\-–]\d\w*)*|(?-i:[IVXL]+|[A-Z]))"
STEP = r"(\w+(?:[.-]\w+)*)"
STEPS = r"(?:\([\w.-]{1,6}\))"
SECTION = r"(?:section|sec\.|clause|article|schedule|annex)"
SUBDIVISION = r"(?:sub-?)?(?:section|paragraph|clause|item)"
DIVISION = rf"(?:division|subtitle|title|chapter|part) {NUMBER}"
UNDER_A_HEADING = "(?:the matter )?under the (?:sub)?heading"
MARKS = {
    "period|full stop": ".",
    "comma": ",",
    "semi-?colon": ";",
    "colon": ":",
    "(?:em )?dash": "—",
    "clos(?:e|ed|ing) (?:quotation marks?|quotes?)|quotation marks?(?= at the end)": "”",
    "clos(?:e|ed|ing) parenthesis": ")",
}


def ordinal_value(word: str) -> int:
    word = word.lower()
    if word in ("last", "final"):
        return LAST
    return ORDINALS.index(word) + 1 if word in ORDINALS else int(word[:-2])


class PlaceGrammar:
    """Reads the phrases that say where. A method that finds none returns None, and takes nothing."""

    def __init__(self, cursor: Cursor, labels: Sequence[str]) -> None:
        """`labels` are those of the print's unnumbered parts, which can be any words at all."""
        self.cursor = cursor
        longest_first = sorted(labels, key=len, reverse=True)
        self.label = "|".join(" ".join(map(re.escape, each.split())) for each in longest_first) or "(?!)"

    def where(self) -> Where:
        """Any run of pages, lines, provisions and divisions, such as “In title II, on page 4, line 6”."""
        cursor, found = self.cursor, Where()
        while True:
            start = cursor.at
            cursor.take(r"(?:(?:beginning|starting)(?: on| at| with)?|on|in|at|of)")
            if not found.page and (page := cursor.take(PAGE)):
                found = replace(found, page=page[1])
                cursor.take("[;.](?= line)")
            elif not found.line and (line := cursor.take(LINES_OF_WORDS) or cursor.take(rf"line\s*{LINE}")):
                found = replace(found, line=line[1])
            elif not found.provision and (name := self.provision()):
                found = replace(found, provision=name)
            elif division := cursor.take(DIVISION):
                found = replace(found, divisions=(*found.divisions, " ".join(division[0].split())))
            else:
                cursor.at = start
                if cursor.peek("of the amendment|in lieu of the matter"):
                    raise UnplacedError("It amends another amendment, and not the bill.")
                return found

    def provision(self) -> ProvisionName | None:
        """Such as “section 4(b)”, “paragraph (2) of section 4(b)” or “Schedule 1, paragraph 3”."""
        cursor = self.cursor
        if inner := cursor.take(rf"{SUBDIVISION}s? ({STEPS}+)"):
            steps, start = tuple(steps_of(inner[1])), cursor.at
            if cursor.take("of") and (outer := self.provision()):
                return replace(outer, steps=outer.steps + steps)
            cursor.at = start
            return ProvisionName(steps=steps)
        if cursor.peek(UNDER_A_HEADING):
            return self._under_headings()
        if numbered := cursor.take(rf"({SECTION})s?\s*({NUMBER})({STEPS}*)"):
            name = ProvisionName(f"{numbered[1]} {numbered[2]}", tuple(steps_of(numbered[3])))
        elif labelled := cursor.take(self.label):
            name = ProvisionName(" ".join(labelled[0].split()))
        elif inner := cursor.take(rf"paragraph ({NUMBER}{STEPS}*)"):
            return ProvisionName(steps=tuple(steps_of(inner[1])))
        else:
            return None
        if not name.steps and (inner := cursor.take(rf"paragraph ((?:\w+(?:\.\w+)*|{STEPS}){STEPS}*)")):
            name = replace(name, steps=tuple(steps_of(inner[1])))
        name = replace(name, which=self.distinguisher())
        cursor.take("of (?:the|this) (?:bill|act)")
        return name

    def _under_headings(self) -> ProvisionName:
        """An account in an appropriation, by its own heading and those above it."""
        headings: list[str] = []
        while self.cursor.take(UNDER_A_HEADING):
            headings += (self.cursor.quotation() or self.cursor.fail()).split("—")
        return ProvisionName(f"heading “{' — '.join(headings)}”", headings=tuple(headings))

    def distinguisher(self) -> SectionDistinguisher:
        if page := self.cursor.take(rf"\(beginning on {PAGE}\)"):
            return SectionDistinguisher(page=page[1])
        if nth := self.cursor.take(rf"\(the ({ORDINAL}) so named\)"):
            return SectionDistinguisher(nth=ordinal_value(nth[1]))
        if divisions := self.cursor.take(r"\(((?-i:[A-Z])(?:[^()\n]|\([^()\n]*\)){4,})\)"):
            return SectionDistinguisher(divisions=divisions[1])
        return SectionDistinguisher()

    def words(self) -> Words | None:
        """Such as “the second "fee"”, “the first dollar amount” or “the period at the end”."""
        cursor, start = self.cursor, self.cursor.at
        cursor.take("the")
        ordinal = cursor.take(rf"({ORDINAL})(?: (?:instance|occurrence) of)?")
        cursor.take("words?|phrase|term")
        if cursor.take("dollar (?:amount|figure)"):
            found = Words("")
        elif text := cursor.quotation() or self.mark():
            found = Words(text)
        else:
            cursor.at = start
            return None
        if ordinal:
            found = replace(found, nth=ordinal_value(ordinal[1]))
        return self._qualified(self._with_further_marks(found))

    def mark(self) -> str | None:
        return next((mark for name, mark in MARKS.items() if self.cursor.take(name)), None)

    def _with_further_marks(self, found: Words) -> Words:
        """“The closing quotation mark and the final period” stand together at the end."""
        cursor = self.cursor
        while found.text:
            start = cursor.at
            cursor.take("and")
            cursor.take("the")
            cursor.take(f"{ORDINAL}|following")
            if not (mark := self.mark()):
                cursor.at = start
                break
            found = Words(f"{found.text} {mark}", at_end=True)
        return found

    def _qualified(self, found: Words) -> Words:
        cursor = self.cursor
        appears = "(?:it|that it|such term|the term|that term) (?:appears|occurs)"
        if nth := cursor.take(rf"\(?(?:in )?the ({ORDINAL}) (?:place|time) {appears}\)?"):
            return replace(found, nth=ordinal_value(nth[1]))
        if cursor.take(rf"\(?(?:(?:in )?(?:each|both) places?|wherever)(?: {appears})?\)?"):
            return replace(found, nth=EACH)
        if cursor.take("at the end(?! of)"):
            return replace(found, at_end=True)
        return found
