"""The page on which staff correct one part of a reading, beside the printed page."""

from typing import Any
from uuid import UUID

from django import forms
from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from apps.accounts import access
from apps.accounts.access import Ability, actor_of
from apps.accounts.errors import show_in_form
from apps.bills import corrections
from apps.bills.correction_forms import ACTIONS, LONGEST_WORDS, CorrectionForm
from apps.bills.display import Highlight
from apps.bills.models import Print, StoredSection
from apps.bills.print_views import place_in, section_context
from apps.reader.corrections.rebuilding import opening_of
from apps.reader.document import Section
from apps.text.shortening import shortened

OPENING_WORDS = 5  # that name a point in a passage
HINTS = {
    "start": "Copy other words from the passage to start in the middle of it.",
    "exclude": "Copy other words from the passage to start in the middle of it.",
    "mend": "Copy them from the passage above.",
}


def correct(request: HttpRequest, print_id: UUID, key: str) -> HttpResponse:
    actor = actor_of(request)
    print_ = Print.seen_by(actor, print_id)
    access.require(actor, Ability.WORK, print_.bill.workspace_id)
    row = get_object_or_404(print_.sections, key=key)
    section = row.section()
    if request.method != "POST" and print_ != print_.bill.latest_print():
        messages.info(request, "That reading is no longer the current one. This is the bill as it stands.")
        return redirect(print_.bill)
    action, form = request.GET.get("action", ""), None
    highlight = place_in(request).highlight(section)
    if action in ACTIONS:
        initial = _initial(action, section, highlight, selected="end" in request.GET)
        form = _form(request, action, row, initial | {"through": request.GET.get("through", "")})
    if form and form.is_valid():
        try:
            return _show(request, corrections.correct_reading(actor, print_, form), row.position)
        except corrections.StaleReadingError as error:
            messages.error(request, error.messages[0])
            return redirect("check-reading", print_.bill.latest_print().pk)
        except ValidationError as error:
            show_in_form(form, error)
    context = section_context(request, print_, row)
    is_of_a_passage = action in HINTS and highlight and highlight.passage in (p.id for p in section.passages)
    context |= {"form": form, "action": ACTIONS.get(action)}
    context["form_at"] = highlight.passage if highlight and is_of_a_passage else ""
    return render(request, "bills/correct.html", context)


def _show(request: HttpRequest, corrected: Print, position: int) -> HttpResponse:
    """Staff go back to the doubts if there were any, and else stay where they are."""
    messages.success(request, corrected.corrections[-1].text)
    if corrected.open_doubts or (corrected.based_on and corrected.based_on.open_doubts):
        return redirect("check-reading", corrected.pk)
    if corrected.corrections[-1].action == "merge":
        position -= 1
    row = corrected.sections.filter(position__lte=position).reverse()[0]
    return redirect("correct", corrected.pk, row.key)


def _initial(action: str, section: Section, highlight: Highlight | None, selected: bool) -> dict[str, Any]:
    initial: dict[str, Any] = {"action": action, "section": section.key}
    if action == "rename":
        number = section.label if section.kind == "schedule" else section.number
        heading = section.heading or (section.label if section.kind == "unnumbered" else "")
        return initial | {"number": number, "heading": heading}
    passage = next((each for each in section.passages if highlight and each.id == highlight.passage), None)
    if highlight is None or passage is None:
        return initial
    rest = passage.text[highlight.start :]
    initial |= {"at": passage.id, "start": highlight.start + len(rest) - len(rest.lstrip())}
    if action == "mend":
        words = passage.text[highlight.start : highlight.end].strip() if selected else ""
        return initial | {"words": words, "new_words": words}
    opening = opening_of(rest.lstrip())
    words = " ".join(rest.split()[:OPENING_WORDS])[:LONGEST_WORDS]
    return initial | {"words": words, "number": opening.number if opening and action == "start" else ""}


def _form(request: HttpRequest, action: str, row: StoredSection, initial: dict[str, Any]) -> CorrectionForm:
    form = CorrectionForm(request.POST if request.method == "POST" else None, initial=initial)
    asks = dict(ACTIONS[action].asks)
    if action == "exclude" and "at" not in initial:
        del asks["words"]
    for name, field in form.fields.items():
        if name in asks:
            field.label = asks[name]
        else:
            field.widget = forms.HiddenInput()
    form.fields["words"].help_text = HINTS.get(action, "")
    if action == "exclude":
        form.fields["through"].widget = forms.Select(choices=_ends(row, initial.get("at", "")))
        form.fields["through"].help_text = "It is kept and shown, but never deliberated on or amended."
    if asks:
        form.fields[next(iter(asks))].widget.attrs["autofocus"] = not form.is_bound
    return form


def _ends(row: StoredSection, at: str) -> list[tuple[str, Any]]:
    """Where a range may end: with this part, with one of its passages, or with a later part."""
    passages = row.section().passages
    first = next((n for n, each in enumerate(passages) if each.id == at), len(passages))
    later = row.print.sections.filter(position__gt=row.position).values_list("key", "label")
    groups = {
        "One of its passages": [(each.id, shortened(each.text, 60)) for each in passages[first:-1]],
        "A later part": [(key, shortened(label, 60)) for key, label in later],
    }
    return [(row.key, shortened(row.label, 60)), *((name, each) for name, each in groups.items() if each)]
