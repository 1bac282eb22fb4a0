"""What XML, HTML and OpenDocument files share: safe parsing, and the numbers and cells that they imply."""

import re
from html.entities import html5
from typing import cast

from lxml import etree

from apps.reader.document import UnreadableError

Element = etree._Element

PICTURES = "The file has pictures, which were not read."
_NAMED_ENTITY = re.compile(r"<!\[CDATA\[.*?(?:\]\]>|\Z)|&(\w+);", re.DOTALL)
_INCLUDED_ENTITIES = re.compile(r"<!ENTITY\s+%\s+([\w.-]+)\s+(?:SYSTEM|PUBLIC)[^<>]*>\s*%\1;")
_MOST_SPANNED = 50  # columns
_NUMERALS = {
    "m": 1000, "cm": 900, "d": 500, "cd": 400, "c": 100, "xc": 90, "l": 50, "xl": 40, "x": 10, "ix": 9,
    "v": 5, "iv": 4, "i": 1,
}  # fmt: skip


def parse_xml(text: str) -> Element:
    """Nothing that the file points to is opened, and libxml2 bounds its depth and its entities' growth."""
    declared = set(re.findall(r"<!ENTITY\s+(\w+)", text))

    # A document type may pull in a file of entities, as it would a DTD.
    text = _INCLUDED_ENTITIES.sub("", text)

    def spelled_out(found: re.Match[str]) -> str:
        """A DTD would define &mdash; and the like, and it is never fetched."""
        if found[1] in declared or f"{found[1]};" not in html5:
            return found[0]
        return "".join(f"&#{ord(character)};" for character in html5[f"{found[1]};"])

    parser = etree.XMLParser(
        encoding="utf-8",
        resolve_entities="internal",  # type: ignore[arg-type]  # the stubs are older than this value
        load_dtd=False,
        no_network=True,
        remove_comments=True,
    )
    try:
        return etree.fromstring(_NAMED_ENTITY.sub(spelled_out, text.lstrip()).encode(), parser)
    except etree.XMLSyntaxError as error:
        raise UnreadableError(_explain(error.msg)) from error


def _explain(problem: str) -> str:
    if entity := re.search(r"Entity '(.{1,60}?)' not defined", problem):
        return f"The XML takes the words for &{entity[1]}; from another file, which Plenum does not open."
    if re.search("amplification|entity.*(?:loop|nesting)", problem, re.IGNORECASE):
        return "The XML's entities expand to far more text than the file holds, so it was not read."
    if "depth" in problem:
        return "The XML is nested more than 256 levels deep, which is the limit."
    return f"The XML is damaged or truncated ({' '.join(problem.split())[:200]}). Download it again."


def local_name(element: Element) -> str:
    return str(element.tag).rpartition("}")[2]


def attributes(element: Element | None) -> dict[str, str]:
    """By their names without namespaces, which differ between versions and programs."""
    return (
        {}
        if element is None
        else {str(name).rpartition("}")[2]: str(value) for name, value in element.items()}
    )


def select(element: Element, path: str) -> list[Element]:
    """The elements that an XPath finds."""
    return cast(list[Element], element.xpath(path))


def words_of(element: Element | None) -> str:
    return "" if element is None else " ".join(str(element.xpath("string()")).split())


def whole_number(text: str | None, default: int) -> int:
    text = (text or "").strip()
    return int(text) if text.isdecimal() and len(text) < 8 else default


def numeral(count: int, form: str) -> str:
    """A list item's number. `form` is the first of its series: "1", "a", "A", "i" or "I"."""
    text = str(count)
    if form in ("a", "A") and 0 < count < 800:
        text = chr(ord("a") + (count - 1) % 26) * ((count - 1) // 26 + 1)
    elif form in ("i", "I") and 0 < count < 4000:
        text = ""
        for letters, worth in _NUMERALS.items():
            times, count = divmod(count, worth)
            text += letters * times
    return text.upper() if form.isupper() else text


def fill_merged_cells(root: Element) -> None:
    """Puts empty cells where a merged one reaches, so that the others stay under their headings."""
    for group in {row.getparent() for row in root.iter("tr", "row")}:
        covered: dict[int, int] = {}  # for a column, the last row that a cell from above covers
        for index, row in enumerate(() if group is None else group.iterchildren("tr", "row")):
            column = 0
            for cell in list(row.iterchildren("td", "th", "entry")):
                while covered.get(column, -1) >= index:
                    cell.addprevious(etree.Element(cell.tag))
                    column += 1
                height = whole_number(cell.get("rowspan"), 1 + whole_number(cell.get("morerows"), 0))
                width = min(whole_number(cell.get("colspan"), 1), _MOST_SPANNED)
                for spanned in range(column, column + width):
                    covered[spanned] = index + height - 1
                column += 1
