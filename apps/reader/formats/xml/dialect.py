"""What the reader needs to know about one XML schema for laws."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from enum import Enum, auto
from typing import ClassVar

from lxml import etree

from apps.reader.document import SectionKind, Span
from apps.reader.formats.markup import Element, fill_merged_cells, local_name, words_of
from apps.reader.layout import BOLD, INSERTED, ITALIC, RAISED, STRUCK

AMENDMENT_PAPER = "an amendment paper, which lists changes to a bill"


class Role(Enum):
    """What an element does. One with no role is `INLINE` among words, and elsewhere a `PARAGRAPH`."""

    INLINE = auto()
    PARAGRAPH = auto()  # holds words
    GROUP = auto()  # holds paragraphs or other groups
    UNIT = auto()  # a level with a number or a heading, such as a subsection
    SECTION = auto()
    DIVISION = auto()  # a title, part, chapter or cross-heading
    ACCOUNT = auto()  # a heading in an appropriation, with any text under it
    NUMBER = auto()
    HEADING = auto()
    QUOTATION = auto()  # words for other law
    ROW = auto()
    CELL = auto()
    NOTE = auto()
    SPACE = auto()  # a break within a paragraph
    UNPRINTED = auto()


def roles(**tags: str) -> dict[str, Role]:
    """From `UNIT="subsection paragraph"` to the role of each tag. All schemas borrow XHTML and MathML."""
    borrowed = {
        "PARAGRAPH": "p caption",
        "GROUP": "table tgroup thead tbody tfoot ul ol",
        "UNIT": "li",
        "ROW": "tr row",
        "CELL": "td th entry",
        "SPACE": "br",
        "INLINE": "b i u sub sup span a ins del",
        "UNPRINTED": "annotation annotation-xml",
    }
    return {tag: Role[role] for role, names in (*borrowed.items(), *tags.items()) for tag in names.split()}


class Dialect(ABC):
    """One document, as its schema means it. Tags are named without their namespaces."""

    name: ClassVar[str]
    roles: ClassVar[Mapping[str, Role]]
    matter: ClassVar[Mapping[str, SectionKind]]  # tags of the parts that are not sections
    styles: ClassVar[Mapping[str, int]] = {
        "b": BOLD, "i": ITALIC, "sup": RAISED, "ins": INSERTED, "del": STRUCK,
    }  # fmt: skip
    pictures: ClassVar[tuple[str, ...]] = ("img",)
    headings_run_in: ClassVar[bool] = False  # whether a subsection's text follows its heading on the line
    requote: ClassVar[str] = ""  # the mark that the print puts before every quoted paragraph

    def __init__(self, root: Element) -> None:
        for element in root.iter(etree.Element):
            element.tag = local_name(element)
        self.root = root
        self.warnings: list[str] = []
        fill_merged_cells(root)
        self.prepare()

    @staticmethod
    @abstractmethod
    def recognises(namespace: str, tag: str, root: Element) -> bool:
        """Whether a document with this root is in the dialect."""

    @abstractmethod
    def prepare(self) -> None:
        """Puts the tree in the order of the print, with what a publisher's stylesheet would add."""

    @abstractmethod
    def title(self) -> str: ...

    def language(self) -> str:
        return words_of(self.root.find(".//language"))

    def identifiers(self) -> list[str]:
        """What the metadata calls the document, for `identity_of`."""
        return []

    def genre(self) -> str:
        """What the document is, if it is no bill or law."""
        return ""

    def noun(self) -> str:
        """What a section is called, where its number does not say."""
        return "Section"

    def role(self, element: Element) -> Role | None:
        return self.roles.get(str(element.tag))

    def kind(self, element: Element) -> SectionKind | None:
        return self.matter.get(str(element.tag))

    def style(self, element: Element) -> int:
        return self.styles.get(str(element.tag), 0)

    def rank(self, account: Element) -> int:
        """How far down an appropriation's headings this one is, from 0."""
        return 0

    def around(self, element: Element) -> tuple[str, str]:
        """What the print puts before and after an element's words, such as quotation marks."""
        parent = element.getparent()
        within = None if parent is None else parent.tag
        is_first = element.getprevious() is None
        if within == "mfrac":
            return ("(", ")") if is_first else ("/(", ")")
        if within in ("msup", "msub") and not is_first:
            return ("^(" if within == "msup" else "_("), ")"
        return {"msqrt": ("√(", ")"), "mfenced": ("(", ")")}.get(str(element.tag), ("", ""))

    def place_after(self, node: Element, place: Span) -> Span | None:
        """Where the next words are printed, if this element or instruction marks a page or a line."""
        return None

    def has_pictures(self) -> bool:
        return next(self.root.iter(*self.pictures), None) is not None


def has_own_words(element: Element) -> bool:
    return bool((element.text or "").strip()) or any((child.tail or "").strip() for child in element)


def put_first(parent: Element, tag: str, text: str) -> None:
    """Adds an element before all that the parent holds."""
    added = etree.Element(tag)
    added.text, added.tail, parent.text = text, parent.text, None
    parent.insert(0, added)
