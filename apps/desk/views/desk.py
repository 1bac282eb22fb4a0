from collections import defaultdict
from uuid import UUID

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.core.paginator import Paginator
from django.db.models import Exists, OuterRef
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from apps.accounts.access import actor_of
from apps.accuracy.card import AccuracyCard
from apps.amendments.marking import excerpt
from apps.amendments.wording import STYLES
from apps.bills.models import Bill, Print
from apps.desk import actions
from apps.desk.bundle import conflicts_on_desk
from apps.desk.entries import entries_of, jobs_behind
from apps.desk.reading_cache import reprint_of
from apps.desk.reprints import carry_over
from apps.desk.views.common import about
from apps.journal.models import Result
from apps.runs.models import Run
from apps.runs.results import assurance
from apps.runs.work import chamber_of

CHANGES_ON_A_PAGE = 25
NEWEST_RUNS = 6  # older ones are brought in from their own pages


def desk(request: HttpRequest, bill_id: UUID) -> HttpResponse:
    bill = Bill.seen_by(actor_of(request), bill_id)
    if (print_ := bill.ready_print()) is None:
        return redirect(bill)
    carry_over(bill)
    entries = entries_of(bill.items.all(), chamber := chamber_of(print_))
    entries.sort(key=lambda each: (each.print_id != print_.pk, each.position))
    rivals = defaultdict(list)
    current_prints = bill.current_prints()
    for current in current_prints:
        for conflict in conflicts_on_desk(entries, current):
            rivals[conflict.one.number].append(conflict.other)
            rivals[conflict.other.number].append(conflict.one)
    proposing = Result.objects.filter(job=OuterRef("pk")).exclude(data__amendments=[])
    waiting = Run.listed(Bill.objects.filter(pk=bill.pk)).exclude(
        pk__in=bill.items.exclude(run=None).values("run")
    )
    context = {
        **assurance(bill, AccuracyCard.of(*jobs_behind(entries))),
        "print": print_,
        "other_languages": current_prints - {print_},
        "chamber": chamber,
        "chambers": STYLES,
        "entries": [(entry, rivals[entry.number]) for entry in entries],
        "waiting": waiting.filter(Exists(proposing), print__in=bill.ready_prints())[:NEWEST_RUNS],
    }
    return render(request, "review/desk.html", about(request, bill) | context)


@require_POST
def bring(request: HttpRequest, run_id: UUID) -> HttpResponse:
    run = Run.seen_by(actor_of(request), run_id)
    try:
        if count := actions.bring_to_desk(actor_of(request), run):
            messages.success(request, f"{count} amendment{'s' * (count != 1)} came from run {run.reference}.")
    except ValidationError as error:
        messages.error(request, error.messages[0])
    return redirect("desk", run.print.bill_id)


@require_POST
def set_chamber(request: HttpRequest, bill_id: UUID) -> HttpResponse:
    bill = Bill.seen_by(actor_of(request), bill_id)
    try:
        actions.set_chamber(actor_of(request), bill, request.POST.get("chamber", ""))
    except ValidationError as error:
        messages.error(request, error.messages[0])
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
    quiet = {id(pair) for pair in (*by_state["same"], *by_state["renumbered"])}
    page = Paginator([each for each in pairs if id(each) not in quiet], CHANGES_ON_A_PAGE).get_page(
        request.GET.get("page")
    )
    context = {
        "print": print_,
        "earlier": earlier,
        "by_state": dict(by_state),
        "page": page,
        "changes": [(pair, excerpt(list(pair.rows()))) for pair in page],
    }
    return render(request, "review/changes.html", about(request, print_.bill) | context)
