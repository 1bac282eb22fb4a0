"""A bill's desk, and the page of what a reprint changed."""

from collections import defaultdict
from uuid import UUID

from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Exists, OuterRef
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.template.defaultfilters import pluralize
from django.views.decorators.http import require_POST

from apps.accounts.access import actor_of
from apps.accounts.errors import refusal_as_message
from apps.accuracy.card import AccuracyCard
from apps.amendments.clashes import Kind
from apps.amendments.marking import excerpt
from apps.amendments.wording import WORDING_STYLES
from apps.bills.models import Bill, Print
from apps.desk import actions
from apps.desk.bundle import rivals_of
from apps.desk.entries import entries_of, jobs_behind
from apps.desk.models import Item
from apps.desk.reading_cache import reprint_of, text_of
from apps.desk.reprints import carry_over
from apps.desk.views.common import bill_context
from apps.journal.models import Result
from apps.runs.models import Run
from apps.runs.results import assurance
from apps.runs.work import style_of

AMENDMENTS_ON_A_PAGE = 50
CHANGES_ON_A_PAGE = 25
NEWEST_RUNS = 6  # older ones are brought in from their own pages


def desk(request: HttpRequest, bill_id: UUID) -> HttpResponse:
    bill = Bill.seen_by(actor_of(request), bill_id)
    if (print_ := bill.ready_print()) is None:
        return redirect(bill)
    carry_over(bill)
    style = style_of(print_)
    items = sorted(bill.items.select_related("added_by", "filing"), key=lambda each: _position(each, print_))
    page = Paginator(items, AMENDMENTS_ON_A_PAGE).get_page(request.GET.get("page"))
    entries = entries_of(page, style)
    current_prints = bill.current_prints()
    rivals: dict[UUID, dict[Item, Kind]] = {}
    shown = set(page)
    for each in current_prints:
        standing = [
            item for item in items if item.print_id == each.pk and item.status != Item.Status.REJECTED
        ]
        elsewhere = [item for item in standing if item not in shown]
        rivals |= rivals_of([item for item in standing if item in shown], elsewhere)
    proposing = Result.objects.filter(job=OuterRef("pk")).exclude(data__amendments=[])
    waiting = Run.listed(Bill.objects.filter(pk=bill.pk)).exclude(
        pk__in=bill.items.exclude(run=None).values("run")
    )
    context = {
        **assurance(bill, AccuracyCard.of(*jobs_behind(entries))),
        "print": print_,
        "other_languages": current_prints - {print_},
        "style": style,
        "styles": WORDING_STYLES,
        "entries": [
            (entry, sorted(rivals.get(item.pk, ()), key=lambda each: each.number))
            for entry, item in zip(entries, page, strict=True)
        ],
        "page": page,
        "waiting": waiting.filter(Exists(proposing), print__in=bill.ready_prints())[:NEWEST_RUNS],
    }
    return render(request, "desk/desk.html", bill_context(request, bill) | context)


def _position(item: Item, print_: Print) -> tuple[bool, int, bool, int]:
    """Those on the current print first, in its order."""
    alteration = item.alteration
    start = alteration.edits[0].start if alteration.edits else 0
    order = text_of(item.print_id).order[alteration.passage]
    return item.print_id != print_.pk, order, bool(alteration.text), start


@require_POST
def bring(request: HttpRequest, run_id: UUID) -> HttpResponse:
    run = Run.seen_by(actor_of(request), run_id)
    with refusal_as_message(request):
        if count := actions.bring_to_desk(actor_of(request), run):
            messages.success(request, f"{count} amendment{pluralize(count)} came from run {run.reference}.")
    return redirect("desk", run.print.bill_id)


@require_POST
def set_style(request: HttpRequest, bill_id: UUID) -> HttpResponse:
    bill = Bill.seen_by(actor_of(request), bill_id)
    with refusal_as_message(request):
        actions.set_style(actor_of(request), bill, request.POST.get("chamber", ""))
    return redirect("desk", bill.pk)


def changes(request: HttpRequest, print_id: UUID) -> HttpResponse:
    print_ = Print.seen_by(actor_of(request), print_id)
    if print_.status != Print.Status.READY:
        raise Http404
    earlier = print_.earlier()
    by_state = defaultdict(list)
    pairs = reprint_of(earlier.pk, print_.pk).pairs() if earlier else []
    for pair in pairs:
        by_state[pair.state].append(pair)
    differing = [pair for pair in pairs if pair.state not in ("same", "renumbered")]
    page = Paginator(differing, CHANGES_ON_A_PAGE).get_page(request.GET.get("page"))
    context = {
        "print": print_,
        "earlier": earlier,
        "by_state": dict(by_state),
        "page": page,
        "changes": [(pair, excerpt(list(pair.rows()))) for pair in page],
    }
    return render(request, "desk/changes.html", bill_context(request, print_.bill) | context)
