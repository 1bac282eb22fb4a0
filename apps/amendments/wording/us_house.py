from apps.amendments.anchors import Anchor, Site
from apps.amendments.wording.chamber import Chamber, ordinal, page_of
from apps.bills.reading.document import UNTITLED, Span

LONGEST_QUOTED = 16  # words; a longer strike is given by its two ends


class UsHouse(Chamber):
    def strike_words(self, site: Site, start: int, end: int, new: str) -> str:
        if len(site.passage.text[start:end].split()) <= LONGEST_QUOTED:
            first = site.anchor(start, end)
            struck = _quoted(first)
        else:
            first, last = site.words_from(start, 3), site.words_until(end, 3)
            through = f" on {_line(last.span, first.span)}" if site.lined else ""
            struck = f"{_quoted(first)} and all that follows through {_quoted(last)}{through}"
        insertion = f' and insert "{new}"' if new else ""
        return f"{_place(site, first.span)}, strike {struck}{insertion}."

    def strike_lines(self, site: Site, last: Span, new: str) -> str:
        first = site.first
        if first.page != last.page:
            lines = f"line {first.line} and all that follows through {_line(last, first)}"
        else:
            lines = (
                f"line {first.line}" if first.line == last.line else f"lines {first.line} through {last.line}"
            )
        ending = f" and insert the following: {new}" if new else "."
        return f"Page {page_of(first)}, strike {lines}{ending}"

    def strike_through(self, first: Site, last: Site) -> str:
        start = first.words_from(0, 3)
        end = _line(last.last, start.span) if last.closes_line else f"the end of {_provision(last)}"
        return f"{_place(first, start.span)}, strike {_quoted(start)} and all that follows through {end}."

    def insert_after(self, site: Site, anchor: Anchor, new: str) -> str:
        return f'{_place(site, anchor.span)}, insert "{new}" after {_quoted(anchor)}.'

    def insert_before(self, site: Site, anchor: Anchor, new: str) -> str:
        return f'{_place(site, anchor.span)}, insert "{new}" before {_quoted(anchor)}.'

    def add(self, site: Site, text: str) -> str:
        if site.lined:
            return f"Page {page_of(site.last)}, after line {site.last.line}, insert the following: {text}"
        return f"At the end of {_provision(site)}, add the following: {text}"


def _place(site: Site, span: Span) -> str:
    return f"Page {page_of(span)}, line {span.line}" if site.lined else f"In {_provision(site)}"


def _provision(site: Site) -> str:
    citation = site.citation
    return (
        citation[0].lower() + citation[1:]
        if site.section.number or site.section.label == UNTITLED
        else citation
    )


def _line(span: Span, seen_from: Span) -> str:
    return f"line {span.line}" if span.page == seen_from.page else f"page {page_of(span)}, line {span.line}"


def _quoted(anchor: Anchor) -> str:
    return f'"{anchor.words}"' + (f" the {ordinal(anchor.nth)} place it appears" if anchor.nth else "")
