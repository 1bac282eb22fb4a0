"""The pages on all of a bill's letters."""

from typing import Any
from uuid import UUID

from django.contrib import messages
from django.core.exceptions import BadRequest, ValidationError
from django.core.paginator import Paginator
from django.db.models import Count, Q, QuerySet, Sum
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.template.defaultfilters import pluralize
from django.views.decorators.http import require_POST

from apps.accounts import access
from apps.accounts.access import Ability, actor_of
from apps.accounts.errors import refusal_as_message, show_in_form
from apps.bills.models import Bill
from apps.jobs.views import looked_at
from apps.letters import actions
from apps.letters.adding import Added, add_comments, add_files
from apps.letters.forms import WHOLE_BILL_CHOICE, FilesForm, SpreadsheetForm
from apps.letters.jobs import to_read
from apps.letters.models import STATES, Letter, LetterJob
from apps.letters.tally import Tally
from apps.procedures.letters import STANCES, WHOLE_BILL

ON_A_PAGE = 50
LEADING = 3  # positions on each section, on the overview
STATE_WORDS = {
    "read": "Read",
    "waiting": "Waiting to be read",
    "unread": "Unread: the model failed",
    "opening": "Being opened",
    "unreadable": "With no text to read",
}


def bill_context(request: HttpRequest, bill_id: UUID, *, to_work: bool = False) -> dict[str, Any]:
    actor = actor_of(request)
    bill = Bill.seen_by(actor, bill_id)
    if to_work:
        access.require(actor, Ability.WORK, bill.workspace_id)
    if not (print_ := bill.ready_print()):
        raise Http404
    may_work = access.can(actor, Ability.WORK, bill.workspace_id)
    return {"bill": bill, "print": print_, "workspace": bill.workspace, "may_work": may_work}


def overview(request: HttpRequest, bill_id: UUID) -> HttpResponse:
    context = bill_context(request, bill_id)
    bill, tally = context["bill"], Tally(context["print"])
    forms = bill.letters.filter(is_form=True).annotate(sent=Sum("copies__senders")).order_by("-sent", "id")
    latest = LetterJob.of(bill).first()
    looked_at(request, [latest.job] if latest else [])
    context |= {
        "tally": tally,
        "sections": [(each, each.positions[:LEADING]) for each in tally.sections],
        "reading": latest,
        "to_read": to_read(bill).count(),
        "form_letters": forms[:10],
        "seated": bill.letters.exclude(seat="").defer("text"),
        "spreadsheets": bill.letters.exclude(row=None)
        .values("file_name")
        .annotate(rows=Count("pk"))
        .order_by("file_name"),
    }
    return render(request, "letters/overview.html", context)


def add(request: HttpRequest, bill_id: UUID) -> HttpResponse:
    context = bill_context(request, bill_id, to_work=True)
    actor, bill = actor_of(request), context["bill"]
    files, spreadsheet = FilesForm(), SpreadsheetForm()
    if request.method == "POST":
        form: FilesForm | SpreadsheetForm
        if "comments" in request.POST:
            form = spreadsheet = SpreadsheetForm(request.POST, request.FILES)
        else:
            form = files = FilesForm(request.POST, request.FILES)
        if form.is_valid():
            given = form.cleaned_data
            try:
                if form is files:
                    _announce(request, add_files(actor, bill, given["documents"]))
                else:
                    _announce(request, add_comments(actor, bill, given["spreadsheet"], given["column"]))
                return redirect("letters", bill.pk)
            except ValidationError as error:
                show_in_form(form, error)
    return render(request, "letters/add.html", context | {"files": files, "spreadsheet": spreadsheet})


def _announce(request: HttpRequest, added: Added) -> None:
    count = len(added.letters)
    skipped = [f"Passed over, as already here: {added.already_here:,}."] if added.already_here else []
    messages.success(
        request, " ".join([f"Added {count:,} letter{pluralize(count)}.", *skipped, *added.notes])
    )


def matching(letters: QuerySet[Letter], words: str) -> QuerySet[Letter]:
    fields = ("writer", "organisation", "reference", "file_name", "text")
    return letters.filter(Q(*((f"{each}__icontains", words) for each in fields), _connector=Q.OR))


def listed(request: HttpRequest, bill_id: UUID) -> HttpResponse:
    context = bill_context(request, bill_id)
    state, words = request.GET.get("state", ""), request.GET.get("q", "")
    if "\0" in words or len(words) > 300:
        raise BadRequest
    letters = context["bill"].letters.filter(is_form=state == "forms").filter(STATES.get(state, Q()))
    if state == "warned":
        letters = letters.exclude(warnings=[])
    letters = matching(letters, words).select_related("form").annotate(count=Count("positions"))
    page = Paginator(letters.order_by("created", "row", "id"), ON_A_PAGE).get_page(request.GET.get("page"))
    states = STATE_WORDS | {"warned": "With a warning", "forms": "Form letters"}
    return render(
        request, "letters/list.html", context | {"page": page, "state": state, "q": words, "states": states}
    )


def on_a_section(request: HttpRequest, bill_id: UUID, key: str) -> HttpResponse:
    context = bill_context(request, bill_id)
    key = WHOLE_BILL if key == WHOLE_BILL_CHOICE else key
    section = Tally(context["print"], only=key).on(key)
    if section is None:  # its last position has been moved, or the bill has a new print
        return redirect("letters", bill_id)
    stance = request.GET.get("stance", "")
    positions = [each for each in section.positions if stance not in STANCES or each.stance == stance]
    page = Paginator(positions, ON_A_PAGE).get_page(request.GET.get("page"))
    return render(
        request, "letters/section.html", context | {"section": section, "page": page, "stance": stance}
    )


def to_check(request: HttpRequest, bill_id: UUID) -> HttpResponse:
    context = bill_context(request, bill_id)
    tally = Tally(context["print"])
    page = Paginator([*tally.lost, *tally.doubted], ON_A_PAGE).get_page(request.GET.get("page"))
    return render(request, "letters/to_check.html", context | {"page": page})


@require_POST
def delete_spreadsheet(request: HttpRequest, bill_id: UUID) -> HttpResponse:
    bill = Bill.seen_by(actor_of(request), bill_id)
    with refusal_as_message(request):
        actions.delete_spreadsheet(
            actor_of(request), bill, request.POST.get("file_name", "").replace("\0", "")
        )
        messages.success(request, "The spreadsheet's comments are deleted.")
    return redirect("letters", bill.pk)
