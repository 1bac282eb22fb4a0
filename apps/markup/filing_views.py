"""The pages of one filed amendment, on which staff name it and, if code could not, place it."""

from uuid import UUID

from django.core.exceptions import ValidationError
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from apps.accounts.access import actor_of
from apps.accounts.errors import refusal_as_message, show_in_form
from apps.bills.display import shown_passages
from apps.bills.models import Print
from apps.desk.entries import worded
from apps.desk.forms import WriteForm, passages_between
from apps.desk.models import Item
from apps.desk.reading_cache import text_of
from apps.desk.views.common import bill_context, posted, update_version
from apps.markup import actions
from apps.markup.forms import NameForm, WordingForm
from apps.markup.models import Filing
from apps.markup.suggesting import instructions_of, likely_section, suggested
from apps.runs.work import style_of


def show(request: HttpRequest, bill_id: UUID, filing_id: UUID) -> HttpResponse:
    actor = actor_of(request)
    filing = Filing.seen_by(actor, bill_id, filing_id)
    context = bill_context(request, filing.bill, working=request.method == "POST")
    if (print_ := filing.bill.ready_print()) is None:
        return redirect(filing.bill)
    given = request.POST
    initial = {"number": filing.number, "sponsor": filing.sponsor, "version": filing.version}
    naming = NameForm(given if "rename" in given else None, initial=initial, auto_id="name_%s")
    wording = WordingForm(given if "correct" in given else None, initial={**initial, "wording": filing.text})
    form = wording if wording.is_bound else naming
    if form.is_valid():
        try:
            (actions.correct_wording if form is wording else actions.rename)(
                actor, filing, **form.cleaned_data
            )
            return redirect(filing.item if form is wording and filing.item else filing)
        except ValidationError as error:
            show_in_form(form, error)
            filing = Filing.seen_by(actor, bill_id, filing_id)
            update_version(form, filing.version)
    elif "again" in given or "confirm" in given:
        finish = actions.confirm_place if "confirm" in given else actions.start_placing_again
        with refusal_as_message(request):
            finish(actor, filing, _number(given.get("version", "")))
            return redirect(filing.item if "confirm" in given and filing.item else filing)
        return redirect(filing)
    context |= {"filing": filing, "print": print_, "naming": naming, "wording": wording}
    if not filing.is_placed_in(print_):
        context |= _choosing(request, filing, print_)
    return render(request, "markup/filing.html", context)


def _choosing(request: HttpRequest, filing: Filing, print_: Print) -> dict[str, object]:
    """The section in which to select words, and what has been placed so far."""
    text = text_of(print_.pk)
    so_far = actions.changes_so_far(filing, print_)
    instructions = instructions_of(filing, text)
    section = text.sections.get(request.GET.get("section", "")) or likely_section(
        instructions[len(so_far) :], text
    )
    return {
        "is_unplaced": True,
        "so_far": [worded(text, [each], style_of(print_)) for each in so_far],
        "sections": [each for each in text.sections.values() if each.is_law and each.passages],
        "section": section,
        "passages": shown_passages(section, {}) if section else [],
    }


def place(request: HttpRequest, bill_id: UUID, filing_id: UUID, key: str) -> HttpResponse:
    actor = actor_of(request)
    filing = Filing.seen_by(actor, bill_id, filing_id)
    context = bill_context(request, filing.bill, working=True)
    if (print_ := filing.bill.ready_print()) is None or key not in text_of(print_.pk).sections:
        raise Http404
    text = text_of(print_.pk)
    section = text.sections[key]
    if not (passages := passages_between(section, request.GET.get("at", ""), request.GET.get("through", ""))):
        raise Http404
    form = WriteForm(posted(request), section, passages[0], passages[-1])
    del form.fields["statement"]
    left = instructions_of(filing, text)[len(actions.changes_so_far(filing, print_)) :]
    start, end = (_number(request.GET.get(name, "")) for name in ("start", "end"))
    if left:
        form.initial = {**form.initial, **suggested(left[0], passages[0], start, end)}
    if form.is_valid():
        try:
            if request.POST.get("print") != str(print_.pk):
                raise ValidationError(
                    "A new print arrived after you opened this page. Select the words again."
                )
            version = _number(request.POST.get("version", ""))
            actions.place_change(actor, filing, version, form.alteration(), is_last="last" in request.POST)
            return redirect(filing.item if "last" in request.POST and filing.item else filing)
        except ValidationError as error:
            show_in_form(form, error)
            filing = Filing.seen_by(actor, bill_id, filing_id)
    context |= {
        "filing": filing,
        "print": print_,
        "passages": passages,
        "form": form,
        "has_more": len(left) > 1,
    }
    return render(request, "markup/place.html", context)


def _number(given: str) -> int:
    return int(given) if given.isdecimal() and len(given) < 10 else 0


@require_POST
def file_our_own(request: HttpRequest, item_id: UUID) -> HttpResponse:
    item = Item.seen_by(actor_of(request), item_id)
    with refusal_as_message(request):
        return redirect(actions.file_our_own(actor_of(request), item))
    return redirect(item)
