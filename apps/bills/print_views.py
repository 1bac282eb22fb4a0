"""Pages for looking into one print. Their addresses name the print, so no later reading moves them."""

import threading
from uuid import UUID

from django import forms
from django.core.paginator import Paginator
from django.http import FileResponse, Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.cache import cache_control

from apps.accounts import access, audit
from apps.accounts.access import Ability, actor_of
from apps.bills.display import Highlight, cited_ranges, marks_on, shown_passages
from apps.bills.files import on_disk
from apps.bills.models import Print, StoredSection
from apps.bills.search import hits_in, sections_with, terms_in
from apps.reader.document import NOT_LAW, Section, UnreadableError
from apps.reader.sandbox import draw_in_sandbox

SECTIONS_ON_A_PAGE = 20
DRAWING = threading.BoundedSemaphore(2)  # page pictures drawn at once, as each takes a process


class PlaceForm(forms.Form):
    """The query string of a section's address: which words to highlight, and which page to show."""

    at = forms.CharField(required=False)
    start = forms.IntegerField(required=False, min_value=0)
    end = forms.IntegerField(required=False, min_value=0)
    page = forms.IntegerField(required=False, min_value=1)

    def highlight(self, section: Section) -> Highlight | None:
        given = self.cleaned_data
        for passage in (*section.head, *section.passages):
            if passage.id == given["at"]:
                return Highlight(passage.id, given["start"] or 0, given["end"] or len(passage.text))
        return None


def section(request: HttpRequest, print_id: UUID, key: str) -> HttpResponse:
    print_ = Print.seen_by(actor_of(request), print_id)
    row = get_object_or_404(print_.sections, key=key)
    may_work = print_.accepted and access.can(actor_of(request), Ability.WORK, print_.bill.workspace_id)
    using = print_.sections.defer("content", "text").filter(rests_on__contains=f" {key} ")
    context = {
        **section_context(request, print_, row),
        "may_amend": may_work and row.is_law,
        "may_correct": may_work and print_ == print_.bill.latest_print(),
        "used_by": using.exclude(pk=row.pk).exclude(kind__in=NOT_LAW),
    }
    return render(request, "bills/section.html", context)


def section_context(request: HttpRequest, print_: Print, row: StoredSection) -> dict[str, object]:
    """For a page that shows a section's text beside the printed page."""
    place = place_in(request)
    shown = row.section()
    printed = (*shown.head, *shown.passages)
    ranges = cited_ranges(shown, place.highlight(shown))
    pages = sorted({span.page for passage in printed for span in passage.spans if span.page})
    cited = [passage.span_at(ranges[passage.id][0]).page for passage in printed if passage.id in ranges]
    page = next((page for page in (place.cleaned_data["page"], *cited, *pages) if page in pages), None)
    neighbours = print_.sections.defer("content", "text")
    return {
        **_page_context(print_),
        "section": shown,
        "passages": shown_passages(shown, ranges),
        "marked": any(passage.struck or passage.inserted for passage in shown.passages),
        "mends": [(p.text[each.start : each.end], each.was) for p in printed for each in p.mended],
        "page": page if print_.drawable else None,
        "earlier": max((each for each in pages if page and each < page), default=None),
        "later": min((each for each in pages if page and each > page), default=None),
        "previous": neighbours.filter(position=row.position - 1).first(),
        "next": neighbours.filter(position=row.position + 1).first(),
    }


@cache_control(private=True, max_age=300)
def picture(request: HttpRequest, print_id: UUID, key: str, page: int) -> HttpResponse:
    print_ = Print.seen_by(actor_of(request), print_id)
    shown = get_object_or_404(print_.sections, key=key).section()
    if not print_.drawable or not 1 <= page <= (print_.pages or 0):
        raise Http404
    marks = marks_on(shown, page, place_in(request).highlight(shown))
    try:
        with DRAWING, on_disk(print_.file) as path:
            png = draw_in_sandbox(path, page, print_.turns.get(str(page), 0), marks)
    except UnreadableError as error:
        return HttpResponse(str(error), content_type="text/plain; charset=utf-8", status=422)
    return HttpResponse(png, content_type="image/png")


def search(request: HttpRequest, print_id: UUID) -> HttpResponse:
    print_ = Print.seen_by(actor_of(request), print_id)
    phrase = request.GET.get("q", "")
    found = Paginator(sections_with(print_, phrase), SECTIONS_ON_A_PAGE).get_page(request.GET.get("page"))
    results = [hits_in(row.section(), phrase) for row in found]
    return render(
        request,
        "bills/search.html",
        {**_page_context(print_), "phrase": phrase, "found": found, "results": results},
    )


def terms(request: HttpRequest, print_id: UUID) -> HttpResponse:
    print_ = Print.seen_by(actor_of(request), print_id)
    return render(request, "bills/terms.html", {**_page_context(print_), "defined": terms_in(print_)})


def original(request: HttpRequest, print_id: UUID) -> FileResponse:
    print_ = Print.seen_by(actor_of(request), print_id)
    audit.record(actor_of(request), "download", print_, print_.bill.workspace_id)
    return FileResponse(
        print_.file.open(),
        as_attachment=True,
        filename=print_.file_name,
        content_type="application/octet-stream",
    )


def place_in(request: HttpRequest) -> PlaceForm:
    place = PlaceForm(request.GET)
    if not place.is_valid():
        raise Http404
    return place


def _page_context(print_: Print) -> dict[str, object]:
    return {"print": print_, "bill": print_.bill, "workspace": print_.bill.workspace}
