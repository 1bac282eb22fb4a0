"""Akoma Ntoso, the OASIS standard that parliaments in the UK, the EU, Africa and elsewhere publish in."""

import re

from lxml import etree

from apps.reader.document import SectionKind, Span
from apps.reader.formats.markup import Element, attributes, numeral, select, whole_number, words_of
from apps.reader.formats.xml.dialect import AMENDMENT_PAPER, Dialect, Role, put_first, roles

_GENRES = {
    "amendment": AMENDMENT_PAPER,
    "amendmentList": AMENDMENT_PAPER,
    "debate": "the record of a debate",
    "debateReport": "the report of a debate",
    "judgment": "a court's judgment",
    "officialGazette": "an official gazette",
    "statement": "a statement or a resolution",
}
_SECTIONS = ("article", "section", "rule", "regulation", "clause", "paragraph")  # the likeliest first
_NAMED_MATTER: dict[str, SectionKind] = {
    "schedule": "schedule", "annex": "schedule", "appendix": "schedule", "signatures": "signatures",
    "explanatorynote": "explanation", "explanatorynotes": "explanation",
}  # fmt: skip
_EXPLAINS = re.compile(r"expl|memorand|motifs|begruendung|relazione|relpres", re.IGNORECASE)
_PAGE_AND_LINE = re.compile(r"(\d{1,5})-(\d{1,5})")


class AkomaNtoso(Dialect):
    """A document in Akoma Ntoso 2 or 3. Each country chooses which level is its sections."""

    name = "Akoma Ntoso"
    roles = roles(
        DIVISION="book tome part subpart title subtitle chapter subchapter division subdivision",
        UNIT="section article rule clause paragraph subsection subrule subclause subparagraph alinea point "
        "indent level list sublist proviso transitional hcontainer item recital citation tblock "
        "blockContainer tocItem",
        NUMBER="num",
        HEADING="heading subheading",
        QUOTATION="quotedStructure embeddedStructure",
        PARAGRAPH="block listIntroduction listWrapUp crossHeading",
        GROUP="bill act doc body mainBody content intro wrapUp wrap blockList foreign container formula "
        "longTitle coverPage preface preamble recitals citations conclusions toc attachments attachment "
        "components component collectionBody amendmentList amendment amendmentBody amendmentHeading "
        "amendmentContent amendmentJustification statement",
        NOTE="authorialNote sidenote note",
        SPACE="eol eop",
        UNPRINTED="meta",
    )
    matter = {
        "coverPage": "cover", "toc": "contents", "preface": "front", "preamble": "front",
        "recitals": "recital", "conclusions": "signatures", "attachment": "schedule",
    }  # fmt: skip

    @staticmethod
    def recognises(namespace: str, tag: str, root: Element) -> bool:
        return tag == "akomaNtoso"

    def prepare(self) -> None:
        self._document = next(self.root.iterchildren(etree.Element), self.root)
        self._by_id = {each.get("eId") or each.get("id"): each for each in self.root.iterfind(".//meta//*")}
        for element in list(self.root.iter("ref", "noteRef")):
            self._resolve(element)
        for level in list(self.root.iter("alinea")):
            _lead_with_own_words(level)
        for attachment in self.root.iter("attachment", "component"):
            _name_attachment(attachment)
        if select(self.root, "*/*/attachment/documentRef | */body//componentRef"):
            self.warnings.append("The XML points to annexes or parts in other files, which were not read.")
        for list_ in self.root.iter("ol"):
            for count, item in enumerate(list_.findall("li"), whole_number(list_.get("start"), 1)):
                put_first(item, "num", _list_number(list_, count))
        self._sections = self._find_sections()
        self._places = _places_after_breaks(self._document.find("body"))

    def _resolve(self, reference: Element) -> None:
        """Notes, and the names that the UK's prints repeat, are kept in the metadata."""
        target = self._by_id.get(reference.get("href", "").lstrip("#"))
        if target is None:
            return
        if target.tag == "note" and reference.tag == "noteRef":
            reference.tag = "note"
            reference.text = words_of(target)
        elif "placeholder" in reference.get("class", "") and not words_of(reference):
            reference.text = self._spelled_out(target.get("showAs", ""))

    def _spelled_out(self, value: str) -> str:
        return re.sub(r"#(var\w+)", lambda found: self._variable(found[1]), value).strip()

    def _variable(self, name: str) -> str:
        return self._by_id[name].get("showAs", "") if name in self._by_id else ""

    def _find_sections(self) -> set[Element]:
        found: dict[str, list[Element]] = {name: [] for name in _SECTIONS}
        for element in self.root.iter(*_SECTIONS, "hcontainer"):
            name = element.get("name", "") if element.tag == "hcontainer" else str(element.tag)
            if name in found and element.find("num") is not None and self._is_in_the_body(element):
                found[name].append(element)
        # Some countries divide their articles into sections, and others their sections into articles.
        if any(next(section.iterancestors("article"), None) is not None for section in found["section"]):
            found["article"] = []
        self._noun = next((name for name in _SECTIONS if found[name]), "section")
        return set(found[self._noun])

    def _is_in_the_body(self, element: Element) -> bool:
        return not any(
            self.kind(each) or each.tag in ("mod", "quotedStructure") for each in element.iterancestors()
        )

    def role(self, element: Element) -> Role | None:
        if element in self._sections:
            return Role.SECTION
        if element.tag == "inline" and element.get("name") == "tocNum":
            return Role.NUMBER
        if element.tag == "eol" and element.get("breakWith"):
            return Role.INLINE  # it falls within a word
        return super().role(element)

    def kind(self, element: Element) -> SectionKind | None:
        if element.tag == "hcontainer":
            return _NAMED_MATTER.get(element.get("name", "").lower())
        if element.tag in ("attachment", "component") and (document := element.find("doc")) is not None:
            return "explanation" if _EXPLAINS.search(document.get("name", "")) else "schedule"
        if element.tag == "conclusions" and element.find(".//docTitle") is not None:
            return "back"
        return super().kind(element)

    def around(self, element: Element) -> tuple[str, str]:
        if element.tag in ("quotedStructure", "quotedText", "embeddedStructure", "embeddedText", "def"):
            marks = attributes(element)
            return marks.get("startQuote", ""), marks.get("endQuote", "")
        return super().around(element)

    def place_after(self, node: Element, place: Span) -> Span | None:
        """The UK Parliament starts line 16 of page 4 with <?L 4-16?>."""
        is_mark = isinstance(node, etree._ProcessingInstruction) and node.target == "L"
        if is_mark and (found := _PAGE_AND_LINE.fullmatch((node.text or "").strip())):
            return Span(0, int(found[1]), found[1], found[2])
        return self._places.get(node)

    def title(self) -> str:
        named = [
            words_of(part.find(f".//{tag}"))
            for tag in ("shortTitle", "docTitle", "longTitle", "p")
            for part in self._document.iterchildren("coverPage", "preface", "preamble")
        ]
        alias = self._document.find("meta//FRBRalias[@name='title']")
        recorded = "" if alias is None else alias.get("value", "")
        return next(filter(None, (self._variable("varBillTitle"), recorded, *named)), "").strip("(). ")

    def language(self) -> str:
        """Codes of three letters do not shorten to those of two."""
        stated = self.root.find(".//FRBRlanguage")
        code = "" if stated is None else stated.get("language", "")
        return code if len(code) == 2 else ""

    def identifiers(self) -> list[str]:
        country = self.root.find(".//FRBRcountry")
        code = "" if country is None else country.get("value", "").lower()
        return [self._variable("varBillNo"), f"/akn/{code}/"]

    def genre(self) -> str:
        if self._document.tag in ("bill", "act") or (self._sections and self._document.tag not in _GENRES):
            return ""
        return _GENRES.get(str(self._document.tag), "a report or another paper")

    def noun(self) -> str:
        is_westminster_bill = self._document.tag == "bill" and self._document.get("name") in (
            "ukpubb",
            "nibill",
        )
        return "Clause" if is_westminster_bill else self._noun.title()


def _lead_with_own_words(level: Element) -> None:
    """The French Senate puts a paragraph's words after its subparagraphs, and repeats its number in them."""
    content, number, inner = level.find("content"), level.find("num"), level.find("alinea")
    if content is None:
        return
    if inner is not None:
        inner.addprevious(content)
    letters = "".join(words_of(number).split())
    if number is not None and "".join(words_of(content).split()).lstrip("«").startswith(letters):
        level.remove(number)


def _places_after_breaks(body: Element | None) -> dict[Element, Span]:
    """The standard numbers the end of a line or a page, so the words after one take the next one's number."""
    if body is None or not select(body, ".//eol[@number] | .//eop[@number]"):
        return {}
    put_first(body, "eol", "")
    breaks = list(body.iter("eol", "eop"))
    page = sum(each.tag == "eop" for each in breaks) + 1
    printed, line = None, None
    places = {}
    for each in reversed(breaks):
        places[each] = Span(0, page, printed, line)
        if not each.get("breakWith"):
            each.tail = f" {each.tail or ''}"
        if each.tag == "eop":
            page, printed = page - 1, each.get("number")
        else:
            line = each.get("number")
    return places


def _name_attachment(attachment: Element) -> None:
    """Where its heading is all that names a schedule, that is its label."""
    heading = attachment.find("heading")
    if heading is not None and attachment.find("num") is None:
        heading.tag = "num"


def _list_number(list_: Element, count: int) -> str:
    """Luxembourg gives the first item's number, such as "a)", as the list's symbol."""
    pattern = attributes(list_).get("symbol") or f"{list_.get('type', '1')}."
    return re.sub("[1aAiI]", lambda found: numeral(count, found[0]), pattern, count=1)
