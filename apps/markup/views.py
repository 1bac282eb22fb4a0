"""The markup's own pages: the table, taking papers in, the test, the book and the bill as amended."""

from uuid import UUID

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.template.defaultfilters import pluralize

from apps.accounts.access import actor_of
from apps.accounts.errors import refusal_as_message, show_in_form
from apps.amendments.marking import marked
from apps.bills.models import Bill
from apps.desk.models import Item, Retest
from apps.desk.views.common import bill_context, posted
from apps.desk.views.retests import review_page
from apps.jobs.views import looked_at
from apps.journal.models import Status
from apps.markup import actions, downloads
from apps.markup.forms import IntakeForm
from apps.markup.intake import TakenIn, papers_from, take_in
from apps.markup.models import Filing
from apps.markup.table import POSITIONS, Markup
from apps.markup.testing import KIND, MarkupTestPlan, still_to_be_decided
from apps.runs.results import assurance

ROWS_ON_A_PAGE = 100
SECTIONS_ON_A_PAGE = 20
NEWEST_TESTS = 3
# For each heading: how it sorts, and the sign for the first click.
COLUMNS = [
    ("order", "Order", ""),
    ("number", "No.", ""),
    ("sponsor", "Sponsor", ""),
    ("", "What it does", ""),
    ("money", "Net change", "-"),
    ("flags", "To check", "-"),
    ("test", "Panel", "-"),
    ("position", "Our position", ""),
    ("outcome", "Outcome", ""),
]


def table(request: HttpRequest, bill_id: UUID) -> HttpResponse:
    bill = Bill.seen_by(actor_of(request), bill_id)
    context = bill_context(request, bill, working=request.method == "POST")
    if bill.ready_print() is None:
        return redirect(bill)
    if request.method == "POST":
        _save_choices(request, bill)
        return redirect(request.get_full_path())
    markup = Markup(bill)
    tests = Retest.objects.filter(print__bill=bill, job__kind=KIND).select_related("job__started_by")
    tests = tests[:NEWEST_TESTS]
    looked_at(request, [each.job for each in tests])
    sort = request.GET.get("sort", "order")
    context |= {
        **assurance(bill, markup.card),
        "markup": markup,
        "page": Paginator(markup.sorted_by(sort), ROWS_ON_A_PAGE).get_page(request.GET.get("page")),
        "columns": [_column(*each, sort) for each in COLUMNS],
        "positions": POSITIONS.items(),
        "outcomes": Filing.Outcome.choices,
        "unfinished_tests": [each for each in tests if each.job.status != Status.FINISHED],
        "finished_tests": [each for each in tests if each.job.status == Status.FINISHED],
        "form": IntakeForm(),
    }
    return render(request, "markup/table.html", context)


def _column(name: str, title: str, first_sign: str, sort: str) -> dict[str, str]:
    direction = {name: "ascending", f"-{name}": "descending"}.get(sort, "") if name else ""
    sign = {"ascending": "-", "descending": ""}.get(direction, first_sign)
    return {"title": title, "direction": direction, "sort": sign + name}


def _save_choices(request: HttpRequest, bill: Bill) -> None:
    """Saves only what this person changed, so a colleague's changes to other rows stand."""
    actor, given, saved = actor_of(request), request.POST, 0
    filings = bill.filings.select_related("item", "bill")
    # An amendment that is no longer adopted makes room for one that now is.
    for filing in sorted(filings, key=lambda each: each.outcome != Filing.Outcome.ADOPTED):
        was_position, _, was_outcome = given.get(f"was-{filing.pk}", "").partition(" ")
        position, outcome = given.get(f"position-{filing.pk}"), given.get(f"outcome-{filing.pk}")
        if position in Item.Status.values and position not in (was_position, filing.position):
            with refusal_as_message(request):
                version = filing.version if filing.position == was_position else 0
                actions.set_position(actor, filing, version, Item.Status(position))
                saved += 1
        if outcome in Filing.Outcome.values and outcome not in (was_outcome, filing.outcome):
            with refusal_as_message(request):
                version = filing.version if filing.outcome == was_outcome else 0
                actions.record_outcome(actor, filing, version, Filing.Outcome(outcome))
                saved += 1
    if saved:
        messages.success(request, f"{saved} change{pluralize(saved, ' is,s are')} saved.")


def intake(request: HttpRequest, bill_id: UUID) -> HttpResponse:
    bill = Bill.seen_by(actor_of(request), bill_id)
    context = bill_context(request, bill, working=True)
    form = IntakeForm(posted(request), request.FILES or None)
    if form.is_valid():
        try:
            papers = papers_from(request.FILES.getlist("files"), form.cleaned_data["text"])
            messages.success(request, _summary(take_in(actor_of(request), bill, papers)))
            return redirect("markup", bill.pk)
        except ValidationError as error:
            show_in_form(form, error)
    return render(request, "markup/intake.html", context | {"form": form, "print": bill.ready_print()})


def _summary(taken: TakenIn) -> str:
    said = [f"{taken.placed} amendment{pluralize(taken.placed, ' was,s were')} placed."]
    if taken.unplaced:
        said.append(f"{taken.unplaced} could not be.")
    if taken.known:
        said.append(f"{taken.known} {pluralize(taken.known, 'was,were')} here already.")
    return " ".join(said)


def test_all(request: HttpRequest, bill_id: UUID) -> HttpResponse:
    bill = Bill.seen_by(actor_of(request), bill_id)
    with refusal_as_message(request):
        return review_page(request, still_to_be_decided(bill), MarkupTestPlan, "markup/test.html")
    return redirect(bill)


def book(request: HttpRequest, bill_id: UUID, kind: str) -> HttpResponse:
    bill = Bill.seen_by(actor_of(request), bill_id)
    with refusal_as_message(request):
        return downloads.book(actor_of(request), Markup(bill), kind)
    return redirect("markup", bill.pk)


def amended_file(request: HttpRequest, bill_id: UUID) -> HttpResponse:
    bill = Bill.seen_by(actor_of(request), bill_id)
    with refusal_as_message(request):
        return downloads.amended_bill(actor_of(request), Markup(bill))
    return redirect("markup", bill.pk)


def amended(request: HttpRequest, bill_id: UUID) -> HttpResponse:
    bill = Bill.seen_by(actor_of(request), bill_id)
    with refusal_as_message(request):
        markup = Markup(bill)
        alterations = markup.as_adopted()
        touched = {each.section for each in alterations}
        shown = [each for key, each in markup.text.sections.items() if "all" in request.GET or key in touched]
        page = Paginator(shown, SECTIONS_ON_A_PAGE).get_page(request.GET.get("page"))
        context = {
            "markup": markup,
            "page": page,
            "sections": [list(marked(section, alterations)) for section in page],
            "clean": "clean" in request.GET,
            "all": "all" in request.GET,
        }
        return render(request, "markup/amended.html", bill_context(request, bill) | context)
    return redirect("markup", bill.pk)
