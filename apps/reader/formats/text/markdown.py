"""Reads Markdown's marks as the styles they stand for."""

import re
from collections.abc import Iterator

from markdown_it import MarkdownIt
from markdown_it.token import Token

from apps.reader.document import CELL_BREAK, Span
from apps.reader.layout import BOLD, INSERTED, ITALIC, STRUCK, Line

_MARKS = re.compile(
    r"^ {0,3}#{1,6} +\S|\*\*\S[^*\n]*\*\*|~~\S[^~\n]*~~|\S\]\(\S+\)|^\|? *:?-{3,}:? *\|", re.MULTILINE
)
_UNDERLINED_HEADING = re.compile(r"\S *\n(?:={3,}|-{3,}) *$", re.MULTILINE)
_FRONT_MATTER = re.compile(r"\A---\n(?:[\w-]+:.*\n|[ -].*\n)+?---\n")
_STYLES = {
    "strong": BOLD,
    "b": BOLD,
    "em": ITALIC,
    "i": ITALIC,
    "s": STRUCK,
    "del": STRUCK,
    "ins": INSERTED,
    "u": INSERTED,
}
_TAG = re.compile(r"<(/?)(\w+)[^>]*>")
# Legal text is indented and numbered by its drafter, so neither is taken for markup.
_PARSER = (
    MarkdownIt("commonmark")
    .enable(["strikethrough", "table"])
    .disable(["code", "list", "html_block", "reference"])
)


def is_markdown(text: str) -> bool:
    return bool(_MARKS.search(text) or _UNDERLINED_HEADING.search(text))


def markdown_rows(text: str) -> Iterator[Line | None]:
    """Each row of text, with None where a block ends."""
    text = _FRONT_MATTER.sub(lambda found: found[0][4:-4] + "\n", text)
    tokens = _PARSER.parse(re.sub(r"^( *)\* ", r"\1- ", text, flags=re.MULTILINE))
    cells: list[Token] = []
    for before, token in zip([None, *tokens], tokens, strict=False):
        opened = before.tag if before else ""
        if token.type == "inline" and opened in ("th", "td"):
            if cells:
                cells.append(Token("text", "", 0, content=CELL_BREAK))
            cells += token.children or []
        elif token.type in ("inline", "tr_close"):
            heading = bool(re.fullmatch(r"h\d", opened)) and token.type == "inline"
            for row in _rows(token.children or cells, BOLD if heading else 0):
                row.is_row = bool(cells)
                yield row
            yield None
            cells = []
        elif token.type == "fence":
            yield from (Line(row, bytes(len(row)), Span(0)) for row in token.content.splitlines())
            yield None


def _rows(tokens: list[Token], style: int) -> Iterator[Line]:
    line = Line("", b"", Span(0))
    for token in tokens:
        tag = _TAG.fullmatch(token.content) if token.type == "html_inline" else None
        name = tag[2].lower() if tag else token.tag
        closes = bool(tag[1]) if tag else token.nesting < 0
        if name in _STYLES:
            style = style & ~_STYLES[name] if closes else style | _STYLES[name]
        elif name == "br":
            yield line
            line = Line("", b"", Span(0))
        elif not token.content.startswith("<!--"):
            line.text += token.content
            line.styles += bytes([style]) * len(token.content)
    yield line
