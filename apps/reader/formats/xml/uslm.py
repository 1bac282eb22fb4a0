"""United States Legislative Markup, in which bills, public laws and the Code are published."""

from lxml import etree

from apps.reader.document import Span
from apps.reader.formats.markup import Element, select, words_of
from apps.reader.formats.xml.congress import DIVISIONS, UNITS, CongressDialect
from apps.reader.formats.xml.dialect import AMENDMENT_PAPER, Dialect, Role, roles
from apps.reader.layout import INSERTED, STRUCK

_RANKS = {"major": 0, "intermediate": 1}
_GENRES = {
    "amendment": AMENDMENT_PAPER,
    "engrossedAmendment": AMENDMENT_PAPER,
    "uscDoc": "a part of the United States Code",
    "cfrDoc": "a part of the Code of Federal Regulations",
    "frDoc": "an issue of the Federal Register",
    "statutesAtLarge": "a volume of the Statutes at Large",
}


class Uslm(CongressDialect):
    """A document in USLM 1 or 2. Its text has all the punctuation of the print."""

    name = "USLM"
    roles = roles(
        SECTION="section",
        DIVISION=f"{DIVISIONS} article subarticle",
        UNIT=f"{UNITS} level referenceItem headingItem groupItem listItem",
        ACCOUNT="appropriations",
        NUMBER="num designator",
        HEADING="heading subheading",
        QUOTATION="quotedContent",
        PARAGRAPH="content chapeau continuation text",
        GROUP="main preface amendPreface amendMain longTitle preamble toc list layout collection component "
        "attestation signatures signature endorsement legislativeHistory",
        ROW="header",
        CELL="column",
        NOTE="note notes footnote sidenote sourceCredit editorialNote statutoryNote changeNote uscNote",
        UNPRINTED="meta amendMeta slugLine centerRunningHead leftRunningHead rightRunningHead endMarker",
    )
    matter = {
        "preface": "front", "amendPreface": "front", "longTitle": "front", "enactingFormula": "front",
        "resolvingClause": "front", "preamble": "front", "recital": "recital", "toc": "contents",
        "schedule": "schedule", "appendix": "schedule", "attestation": "signatures", "action": "signatures",
        "signatures": "signatures", "endorsement": "back", "legislativeHistory": "back",
    }  # fmt: skip
    styles = {**Dialect.styles, "addedText": INSERTED, "deletedText": STRUCK}

    @staticmethod
    def recognises(namespace: str, tag: str, root: Element) -> bool:
        return namespace.startswith(("http://schemas.gpo.gov/xml/uslm", "http://xml.house.gov/schemas/uslm"))

    def prepare(self) -> None:
        self.lift_accounts()
        # A section that enacts a whole title sets it out with no quotation marks.
        for title in select(self.root, "//section/title | //section/subtitle | //section/chapter"):
            quotation = etree.Element("quotedContent")
            title.addprevious(quotation)
            quotation.append(title)
        for action in select(self.root, "preface//action | amendPreface//action"):
            action.tag = "p"  # a referral, where an action after the text is the approval
        for kind in select(self.root, "*/type[following-sibling::*[1][self::docNumber]]"):
            kind.tag = "designator"  # "H. R." leads into its number

    def title(self) -> str:
        return self.title_from(".//shortTitle", ".//officialTitle", "meta/title")

    def language(self) -> str:
        return self.root.get("{http://www.w3.org/XML/1998/namespace}lang") or super().language()

    def identifiers(self) -> list[str]:
        law = words_of(self.root.find("meta/citableAs")) if self.root.tag == "pLaw" else ""
        return [law.upper()] if law else []

    def genre(self) -> str:
        return _GENRES.get(str(self.root.tag), "")

    def role(self, element: Element) -> Role | None:
        is_footnote_mark = element.tag == "ref" and "footnoteRef" in element.get("class", "")
        return Role.UNPRINTED if is_footnote_mark or element.get("display") == "no" else super().role(element)

    def rank(self, account: Element) -> int:
        return _RANKS.get(account.get("level", ""), 2)

    def place_after(self, node: Element, place: Span) -> Span | None:
        if node.tag != "page":
            return None
        printed = words_of(node) or place.printed_page
        return place if printed == place.printed_page else Span(0, (place.page or 0) + 1, printed)
