from apps.amendments.anchors import Anchor, Site
from apps.amendments.wording.chamber import Chamber, ordinal, page_of
from apps.bills.reading.document import Span


class UnitedKingdom(Chamber):
    """An amendment paper puts no full stop after an instruction."""

    def strike_words(self, site: Site, start: int, end: int, new: str) -> str:
        struck = site.anchor(start, end)
        insertion = f' and insert "{new}"' if new else ""
        return f"{_place(site, struck.span)}, leave out {_quoted(struck)}{insertion}"

    def strike_lines(self, site: Site, last: Span, new: str) -> str:
        first = site.first
        if first.page != last.page:
            lines = f"from beginning to end of line {last.line} on page {page_of(last)}"
        else:
            lines = f"line {first.line}" if first.line == last.line else f"lines {first.line} to {last.line}"
        insertion = f' and insert— "{new}"' if new else ""
        return f"{_place(site, first)}, leave out {lines}{insertion}"

    def strike_through(self, first: Site, last: Site) -> str:
        start = first.words_from(0, 3)
        end = f"line {last.last.line} on page {page_of(last.last)}" if last.closes_line else last.citation
        return f"{_place(first, start.span)}, leave out from {_quoted(start)}, inclusive, to end of {end}"

    def insert_after(self, site: Site, anchor: Anchor, new: str) -> str:
        return f'{_place(site, anchor.span)}, after {_quoted(anchor)} insert "{new}"'

    def insert_before(self, site: Site, anchor: Anchor, new: str) -> str:
        return f'{_place(site, anchor.span)}, before {_quoted(anchor)} insert "{new}"'

    def add(self, site: Site, text: str) -> str:
        return f'{_place(site, site.last)}, at end insert— "{text}"'


def _place(site: Site, span: Span) -> str:
    return f"{site.section.label}, page {page_of(span)}, line {span.line}" if site.lined else site.citation


def _quoted(anchor: Anchor) -> str:
    return (f"{ordinal(anchor.nth)} " if anchor.nth else "") + f'"{anchor.words}"'
