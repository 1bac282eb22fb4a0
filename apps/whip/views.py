"""The pages of a whip sheet, and of the same question put to a simulated chamber."""

from collections.abc import Sequence
from typing import Any
from uuid import UUID

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.template.defaultfilters import pluralize
from django.views.decorators.http import require_POST

from apps.accounts import access
from apps.accounts.access import Ability, actor_of
from apps.accounts.errors import refusal_as_message, show_in_form
from apps.accuracy.card import AccuracyCard
from apps.bills.models import Bill
from apps.desk.actions import StaleVersionError
from apps.desk.models import Item
from apps.journal.models import Status
from apps.runs.models import Run
from apps.runs.results import assurance
from apps.whip import actions, files
from apps.whip.amendments import SheetAmendment
from apps.whip.count import WhipCount
from apps.whip.forms import (
    EntriesForm,
    MemberForm,
    NeededForm,
    PositionForm,
    RosterForm,
    SheetFileForm,
    edits_in,
)
from apps.whip.positions import STANCES, Entry
from apps.whip.simulated import LABEL, simulated_findings

AMENDMENTS_ON_A_PAGE = 30
PLENARIES_LISTED = 5


def _context(request: HttpRequest, bill: Bill, *, working: bool = False) -> dict[str, Any]:
    """A viewer is refused with `working`, and whenever they send a form."""
    actor = actor_of(request)
    if working or request.method == "POST":
        access.require(actor, Ability.WORK, bill.workspace_id)
    may_work = access.can(actor, Ability.WORK, bill.workspace_id)
    return {"bill": bill, "workspace": bill.workspace, "may_work": may_work, "stances": STANCES}


def _posted(request: HttpRequest) -> Any:
    return request.POST.copy() if request.method == "POST" else None


def sheet(request: HttpRequest, bill_id: UUID) -> HttpResponse:
    bill = Bill.seen_by(actor_of(request), bill_id)
    context = _context(request, bill)
    count = WhipCount(bill)
    needed = NeededForm(_posted(request), initial={"needed": count.stated_need})
    if needed.is_valid():
        actions.set_votes_needed(actor_of(request), bill, needed.cleaned_data["needed"])
        return redirect("whip", bill.pk)
    in_a_chamber = Run.objects.filter(
        print__bill=bill, job__status=Status.FINISHED, stored_house__isnull=False
    )
    context |= {
        "count": count,
        "needed_form": needed,
        "plenaries": in_a_chamber.filter(observation=None).defer("stored_house")[:PLENARIES_LISTED],
    }
    if not count.rows:
        return render(request, "whip/empty.html", context | {"roster": RosterForm(bill)})
    amendments = list(count.amendments.by_name.values())
    page = Paginator(amendments, AMENDMENTS_ON_A_PAGE).get_page(request.GET.get("page"))
    context |= {
        "page": page,
        "amendments": count.on_amendments(page.object_list),
        "package": count.on_amendments(count.package),
        "members": [
            (stance, label, rows)
            for stance, label in STANCES.items()
            if (rows := [row for row in count.rows if row.member.stance == stance])
        ],
        "clashes": count.clashes,
        "nobody_has_terms": not any(row.ways for row in count.rows),
    }
    return render(request, "whip/sheet.html", context)


def positions(
    request: HttpRequest,
    bill_id: UUID | None = None,
    item_id: UUID | None = None,
    filing_id: UUID | None = None,
) -> HttpResponse:
    """Every member's position on the bill, or on one amendment."""
    actor = actor_of(request)
    item = Item.seen_by(actor, item_id) if item_id else None
    bill = item.bill if item else Bill.seen_by(actor, bill_id)
    context = _context(request, bill)
    count = WhipCount(bill)
    if not count.rows:
        return redirect("whip", bill.pk)
    subject = None
    if subject_id := item_id or filing_id:
        subject = _amendment_with(subject_id, count)
    sent = _posted(request)
    lines = [PositionForm(row, subject.name if subject else "", sent) for row in count.rows]
    if sent is not None:
        bound = [line for line in lines if line.is_bound]
        context["problems"] = [
            f"{line.row and line.row.member}: {problem}"
            for line in bound
            for problems in line.errors.values()
            for problem in problems
        ]
        try:
            if not context["problems"]:
                saved = len(actions.edit_members(actor, bill, edits_in(lines)))
                messages.success(request, f"Saved, for {saved} member{pluralize(saved)}.")
                return redirect("whip", bill.pk)
        except ValidationError as error:
            context["problems"] = _overtaken(bound) or error.messages
            for line in bound:
                line.catch_up()
    context |= {"lines": lines, "amendment": subject, "totals": count.totals}
    if subject:
        (counted,) = count.on_amendments([subject])
        context |= {"counted": counted, "totals": counted.totals}
    return render(request, "whip/positions.html", context)


def _amendment_with(pk: UUID, count: WhipCount) -> SheetAmendment:
    """`pk` is its id on the desk or in the markup."""
    for each in count.amendments.by_id.values():
        if any(part and part.pk == pk for part in (each.item, each.filing)):
            return each
    raise Http404


def _overtaken(forms: Sequence[EntriesForm]) -> list[str]:
    """Every entry that a colleague changed too, since sending the page again replaces them all."""
    found = []
    for form in forms:
        if form.row is None:
            continue
        edit = form.edit()
        for entry, typed in edit.entries.items():
            if (now := form.row.read(entry)) not in (typed, edit.seen[entry]):
                found.append(actions.overtaken(form.row, entry, now))
    return found


def member(request: HttpRequest, bill_id: UUID, whipped_id: int | None = None) -> HttpResponse:
    actor = actor_of(request)
    bill = Bill.seen_by(actor, bill_id)
    context = _context(request, bill, working=whipped_id is None)
    count = WhipCount(bill)
    row = next((each for each in count.rows if each.member.pk == whipped_id), None)
    if whipped_id is not None and row is None:
        raise Http404
    if row and "remove" in request.POST:
        actions.remove_member(actor, row.member)
        messages.success(request, f"{row.member} was taken off the sheet.")
        return redirect("whip", bill.pk)
    form = MemberForm(row, _posted(request))
    if form.is_valid():
        try:
            (saved,) = actions.edit_members(actor, bill, [form.edit()])
            messages.success(request, f"{saved} was saved.")
            return redirect("whip-member-new" if "another" in request.POST else "whip", bill.pk)
        except StaleVersionError as error:
            form.add_error(None, ValidationError(_overtaken([form]) or error.messages))
            form.catch_up()
        except ValidationError as error:
            show_in_form(form, error)
    if row:
        context["reworded"] = [count.amendments.by_name[name] for name in row.reworded_since_promised]
        context["history"] = row.member.changes.select_related("actor")
        context["said"] = [
            (
                count.amendments.by_name[name],
                row.read(Entry("stance", name)).replace("_", " "),
                row.read(Entry("note", name)),
                row.reworded_since_asked(name),
            )
            for name in row.spoke_on
        ]
    return render(request, "whip/member.html", context | {"row": row, "form": form})


def upload(request: HttpRequest, bill_id: UUID) -> HttpResponse:
    actor = actor_of(request)
    bill = Bill.seen_by(actor, bill_id)
    context = _context(request, bill, working=True)
    form = SheetFileForm(request.POST, request.FILES) if request.method == "POST" else SheetFileForm()
    if not bill.whipped_members.exists():
        del form.fields["add_members"]
    if form.is_valid():
        try:
            context["imported"] = files.import_sheet(actor, bill, **form.cleaned_data)
        except ValidationError as error:
            context["problems"] = error.messages
    return render(request, "whip/import.html", context | {"form": form})


def download(request: HttpRequest, bill_id: UUID) -> HttpResponse:
    actor = actor_of(request)
    return files.download(actor, Bill.seen_by(actor, bill_id), "xlsx")


@require_POST
def start(request: HttpRequest, bill_id: UUID) -> HttpResponse:
    actor = actor_of(request)
    bill = Bill.seen_by(actor, bill_id)
    access.require(actor, Ability.WORK, bill.workspace_id)
    form = RosterForm(bill, request.POST)
    with refusal_as_message(request):
        if not form.is_valid():
            raise ValidationError("That chamber is no longer offered. Choose another.")
        actions.start_from_chamber(actor, bill, form.chambers[form.cleaned_data["chamber"]])
    return redirect("whip", bill.pk)


@require_POST
def delete(request: HttpRequest, bill_id: UUID) -> HttpResponse:
    actor = actor_of(request)
    bill = Bill.seen_by(actor, bill_id)
    actions.delete_sheet(actor, bill)
    return redirect("whip", bill.pk)


@require_POST
def keep_package(request: HttpRequest, bill_id: UUID) -> HttpResponse:
    actor = actor_of(request)
    bill = Bill.seen_by(actor, bill_id)
    access.require(actor, Ability.WORK, bill.workspace_id)
    with refusal_as_message(request):
        package = WhipCount(bill).package
        if request.POST.getlist("amendment") != [each.key for each in package]:
            raise ValidationError("The count has changed since you opened the page. Here it is now.")
        return redirect(actions.keep_as_package(actor, bill, package))
    return redirect("whip", bill.pk)


def simulated(request: HttpRequest, run_id: UUID) -> HttpResponse:
    run = Run.seen_by(actor_of(request), run_id)
    bill = run.print.bill
    form = NeededForm(request.GET)
    context = {"bill": bill, "workspace": bill.workspace, "run": run, "form": form, "label": LABEL}
    try:
        findings = simulated_findings(run, form.cleaned_data["needed"] if form.is_valid() else None)
        labels = {each.number: each.label for each in findings.terms.amendments}
        context |= assurance(bill, AccuracyCard.of(run.job)) | {"findings": findings}
        context["parties"] = [
            (
                voter,
                " and ".join(labels[number] for way in voter.won_by for number in sorted(way)),
                " or ".join(labels[number] for number in sorted(voter.lost_by)),
            )
            for voter in findings.terms.voters
        ]
    except ValidationError as error:
        context["problem"] = error.messages[0]
    return render(request, "whip/simulated.html", context)
