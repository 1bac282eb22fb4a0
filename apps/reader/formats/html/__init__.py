"""Reads a web page as a browser would show it, without its scripts and navigation. Nothing is fetched."""

import re
from dataclasses import replace

from lxml import etree

from apps.reader.change_marks import mark_changes
from apps.reader.document import AS_IT_COMES, Reading, UnreadableError, Wanted
from apps.reader.formats.flowing import tidied
from apps.reader.formats.html.body import HtmlBody
from apps.reader.formats.html.prints import numbered_pages, plain_print, read_gpo_marks
from apps.reader.formats.markup import PICTURES, Element
from apps.reader.formats.text.plain import read_text
from apps.reader.formats.unpaged import HIDDEN_TEXT, read_flowing
from apps.reader.pages.stages import read_pages

_END_OF_PAGE = re.compile(r"</(?:body|html)\s*>", re.IGNORECASE)
_LEGEND = 40  # lines at each end, where a print may explain its marks


def read_html(text: str, wanted: Wanted = AS_IT_COMES) -> Reading:
    body = HtmlBody(_parse(text))
    if not body.lines:
        raise UnreadableError(
            "The web page has no text. If a script or a frame shows the bill, print the page to PDF."
        )
    read_gpo_marks(body.lines)
    if pages := numbered_pages(body.lines):
        reading = read_pages(pages, wanted)
    elif plain := plain_print(body.lines, body.preformatted):
        reading = read_text(plain, wanted)
    else:
        lines = tidied(body.lines)
        legend = " ".join(line.text for line in (*lines[:_LEGEND], *lines[_LEGEND:][-_LEGEND:]))
        mark_changes(lines, legend, tracked=body.tracked)
        reading = read_flowing(lines, wanted)
    warnings = list(reading.warnings)
    if body.hides_prose:
        warnings.append(HIDDEN_TEXT)
    if body.pictures:
        warnings.append(PICTURES)
    opening = (" ".join(line.text.split()) for line in body.lines[:20])
    masthead = reading.masthead or "\n".join(text for text in opening if len(text) < 150)
    return replace(reading, warnings=tuple(warnings), masthead=masthead[:2000])


def _parse(text: str) -> Element:
    # Old pages leave tags unclosed, and so nest deeper than libxml2 allows unless `huge_tree` is set.
    parser = etree.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True)
    # A browser shows what follows the end of the page, and libxml2 would drop it.
    root = etree.fromstring(_END_OF_PAGE.sub("", text).encode(), parser)
    if any(error.level_name == "FATAL" for error in parser.error_log):
        raise UnreadableError("The web page is nested too deeply to read. Print it to PDF.")
    return etree.Element("html") if root is None else root
