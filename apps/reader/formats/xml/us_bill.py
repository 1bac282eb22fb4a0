"""The bill and resolution XML that Congress publishes, which leaves much punctuation to its stylesheet."""

from lxml import etree

from apps.reader.formats.markup import Element, words_of
from apps.reader.formats.xml.congress import DIVISIONS, UNITS, CongressDialect
from apps.reader.formats.xml.dialect import AMENDMENT_PAPER, Role, roles
from apps.reader.layout import BOLD, INSERTED, ITALIC, RAISED, STRUCK

_ACCOUNTS = ("appropriations-major", "appropriations-intermediate", "appropriations-small")
_ENACTING = (  # prescribed by 1 U.S.C. 101
    "Be it enacted by the Senate and House of Representatives of the United States of America "
    "in Congress assembled,"
)


class UsBill(CongressDialect):
    """A document under bill.dtd, res.dtd or amend.dtd."""

    name = "US bill XML"
    requote = "“"
    roles = roles(
        SECTION="section",
        DIVISION=DIVISIONS,
        UNIT=UNITS,
        ACCOUNT=" ".join(_ACCOUNTS),
        NUMBER="enum",
        HEADING="header subheader",
        QUOTATION="quoted-block",
        PARAGRAPH="text continuation-text quoted-block-continuation-text toc-entry list-item",
        GROUP="form action legis-body resolution-body preamble whereas toc list attestation "
        "attestation-group endorsement engrossed-amendment-form engrossed-amendment-body amendment-form "
        "amendment-body amendment amendment-instruction amendment-block official-title-amendment "
        "toc-quoted-entry multi-column-toc-entry",
        INLINE="after-quoted-block",
        NOTE="footnote",
        SPACE="linebreak pagebreak",
        UNPRINTED="metadata footnote-ref",
    )
    matter = {
        "form": "front", "engrossed-amendment-form": "front", "amendment-form": "front",
        "enacting-words": "front", "preamble": "recital", "toc": "contents", "attestation": "signatures",
        "endorsement": "back",
    }  # fmt: skip
    styles = {
        "bold": BOLD, "italic": ITALIC, "superscript": RAISED, "added-phrase": INSERTED,
        "deleted-phrase": STRUCK,
    }  # fmt: skip
    pictures = ("graphic",)

    @staticmethod
    def recognises(namespace: str, tag: str, root: Element) -> bool:
        """Other legislatures call their root <bill> too."""
        bodies = ("legis-body", "resolution-body", "engrossed-amendment-body", "amendment-body")
        return not namespace and any(child.tag in bodies for child in root)

    def prepare(self) -> None:
        self.lift_accounts()
        body = self.root.find("legis-body")
        if body is not None and body.get("display-enacting-clause") != "no-display-enacting-clause":
            formula = etree.Element("enacting-words")
            formula.text = _ENACTING
            body.addprevious(formula)
        # The closing mark comes before the words that follow a quotation.
        for after in list(self.root.iter("after-quoted-block")):
            if (block := after.getparent()) is not None:
                after.set("changed", block.get("changed", ""))
                block.addnext(after)

    def title(self) -> str:
        return self.title_from(".//short-title", ".//official-title", "metadata//title")

    def identifiers(self) -> list[str]:
        return [words_of(self.root.find(f"*/{tag}")) for tag in ("legis-num", "congress")]

    def genre(self) -> str:
        return AMENDMENT_PAPER if self.root.tag == "amendment-doc" else ""

    def role(self, element: Element) -> Role | None:
        return Role.UNPRINTED if element.get("display") == "no" else super().role(element)

    def rank(self, account: Element) -> int:
        return _ACCOUNTS.index(str(account.tag))

    def around(self, element: Element) -> tuple[str, str]:
        parent = element.getparent()
        if element.tag == "quote" and self._is_in_quotation(element):
            return "‘", "’"
        if element.tag == "term" and parent is not None and parent.tag == "text":
            return ("‘", "’") if self._is_in_quotation(element) else ("“", "”")
        if element.tag in ("quote", "quoted-block"):
            return "“", "”"
        if element.tag == "fraction":
            return " ", ""  # or 2½ would read 21/2
        if element.tag == "enum" and parent is not None:
            return self._around_number(element, parent)
        if element.tag == "header" and parent is not None and self.role(parent) is Role.UNIT:
            return "", "—" if words_of(element).endswith(".") else ".—"
        return super().around(element)

    def _around_number(self, number: Element, level: Element) -> tuple[str, str]:
        if self.role(level) is Role.DIVISION:
            return f"{str(level.tag).upper()} ", "—" if words_of(level.find("header")) else ""
        if level.tag != "section" or not words_of(number)[:1].isdigit():
            return "", ""
        if any(block.get("style") == "USC" for block in level.iterancestors("quoted-block")):
            return "§ ", ""
        return "SECTION " if level.get("section-type") == "section-one" else "SEC. ", ""

    @staticmethod
    def _is_in_quotation(element: Element) -> bool:
        return next(element.iterancestors("quote", "quoted-block"), None) is not None
