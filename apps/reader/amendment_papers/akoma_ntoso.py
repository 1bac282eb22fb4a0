"""Sets out an amendment paper in Akoma Ntoso as the lines of a printed one."""

from collections.abc import Iterator

from apps.reader.document import CELL_BREAK, UnreadableError
from apps.reader.formats.markup import Element, local_name, parse_xml, words_of
from apps.reader.formats.xml.akoma_ntoso import AkomaNtoso

# Each of these starts a paragraph. A number runs on into what follows it.
PARAGRAPHS = {"p", "block", "heading", "subheading", "crossHeading", "listIntroduction", "tr"}
QUOTED = {"quotedStructure", "quotedText"}


def lines_of(text: str) -> Iterator[str]:
    root = parse_xml(text)
    bodies = root.findall(".//{*}amendmentBody")
    if local_name(root) != "akomaNtoso" or not bodies:
        raise UnreadableError("This XML is not an amendment paper in Akoma Ntoso: it has no <amendmentBody>.")
    yield from (AkomaNtoso(root).title(), "")
    yield from (words_of(root.find(".//{*}docStage")), "")
    for count, body in enumerate(bodies, 1):
        content = body.find("{*}amendmentContent")
        number = None if content is None else content.find("{*}tblock/{*}num")
        sponsor = words_of(body.find(".//{*}docIntroducer")) or words_of(body.find(".//{*}docProponent"))
        heading = f"Amendment {words_of(number) or count}"
        yield from (f"{heading} by {sponsor}" if sponsor else heading, "")
        for paragraph in _paragraphs(content, without=number):
            yield from (paragraph, "")
        statement = body.find("{*}amendmentJustification")
        if statement is not None:
            title = statement.find(".//{*}heading")
            for paragraph in ("Explanatory statement", *_paragraphs(statement, without=title)):
                yield from (paragraph, "")


def _paragraphs(element: Element | None, without: Element | None) -> list[str]:
    writer = _Writer(without)
    if element is not None:
        writer.write(element)
    return [" ".join(each.split()) for each in writer.paragraphs if each.strip()]


class _Writer:
    def __init__(self, without: Element | None) -> None:
        self._without = without
        self.paragraphs = [""]
        self._runs_on = False  # after a number or an opening quotation mark

    def write(self, element: Element) -> None:
        name = local_name(element)
        if name in PARAGRAPHS or name in ("num", "quotedStructure"):
            self._break()
        if name in QUOTED:
            self._add(element.get("startQuote", ""), runs_on=True)
        if name in ("td", "th") and element.getprevious() is not None:
            self._add(CELL_BREAK, runs_on=True)
        self._add(element.text)
        for child in element:
            if isinstance(child.tag, str) and child is not self._without:
                self.write(child)
            self._add(child.tail)
        if name == "num" and words_of(element):
            self.paragraphs[-1] += " "
            self._runs_on = True
        if name in QUOTED:
            self.paragraphs[-1] = self.paragraphs[-1].rstrip() + element.get("endQuote", "")

    def _break(self) -> None:
        if not self._runs_on:
            self.paragraphs.append("")

    def _add(self, text: str | None, *, runs_on: bool = False) -> None:
        if text and text.strip():
            self.paragraphs[-1] += text.lstrip() if self._runs_on else text
            self._runs_on = runs_on
        elif text and not self._runs_on:
            self.paragraphs[-1] += " "
