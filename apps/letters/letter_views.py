"""The pages on one letter and its positions."""

from uuid import UUID

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.core.paginator import Paginator
from django.db.models import Sum
from django.http import FileResponse, Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from apps.accounts.access import actor_of
from apps.accounts.errors import refusal_as_message, show_in_form
from apps.letters import actions
from apps.letters.display import marked_text
from apps.letters.forms import LetterForm, PositionForm
from apps.letters.freezing import seat_of
from apps.letters.models import Letter, Position
from apps.letters.tally import Tally
from apps.letters.views import ON_A_PAGE, bill_context


def letter(request: HttpRequest, bill_id: UUID, letter_id: UUID) -> HttpResponse:
    context = bill_context(request, bill_id, to_work=request.method == "POST")
    found, print_ = Letter.on(context["bill"], letter_id), context["print"]
    form = LetterForm(request.POST or None, initial=actions.editable(found))
    for name in _not_offered(found):
        del form.fields[name]
    for field in form.fields.values():
        field.show_hidden_initial = True  # a model may have read the letter since this page was drawn
    if form.is_valid():
        changed = {name: form.cleaned_data[name] for name in form.changed_data}
        try:
            actions.change_letter(actor_of(request), Letter.on(context["bill"], letter_id), changed)
            messages.success(request, "The letter's details are saved.")
            return redirect(found)
        except ValidationError as error:
            show_in_form(form, error)
    positions = list(found.positions.select_related("checked_by"))
    copies = found.copies.order_by("created", "row", "id")
    context |= {
        "letter": found,
        "form": form,
        "positions": positions,
        "text": marked_text(found, positions),
        "page": Paginator(copies, ON_A_PAGE).get_page(request.GET.get("page")),
        "senders": copies.aggregate(senders=Sum("senders"))["senders"],
        "seat": seat_of(found, Tally(print_)) if found.seat else None,
    }
    return render(request, "letters/letter.html", context)


def _not_offered(found: Letter) -> set[str]:
    names = {"writer", "senders", "stands_alone"} if found.is_form else set()
    if not found.form_id and not found.stands_alone:
        names.add("stands_alone")
    if found.status != Letter.Status.READY or (found.form_id and not found.own_words):
        names |= {"read", "seat"}
    return names


def position(
    request: HttpRequest, bill_id: UUID, letter_id: UUID, position_id: int | None = None
) -> HttpResponse:
    context = bill_context(request, bill_id, to_work=True)
    found, print_ = Letter.on(context["bill"], letter_id), context["print"]
    edited = (
        Position(letter=found) if position_id is None else get_object_or_404(found.positions, pk=position_id)
    )
    form = PositionForm(print_, edited, request.POST or None)
    if "delete" in request.POST and position_id:
        with refusal_as_message(request):
            actions.delete_position(actor_of(request), edited)
            messages.success(request, "The position is deleted.")
        return redirect(found)
    if form.is_valid():
        try:
            actions.save_position(actor_of(request), edited, print_, form.cleaned_data)
            return redirect(found)
        except ValidationError as error:
            show_in_form(form, error)
    marked = marked_text(found, [edited] if position_id else [])
    context |= {"letter": found, "position": edited, "form": form, "text": marked}
    return render(request, "letters/position_form.html", context)


def original(request: HttpRequest, bill_id: UUID, letter_id: UUID) -> FileResponse:
    found = Letter.on(bill_context(request, bill_id)["bill"], letter_id)
    if not found.file:
        raise Http404
    return FileResponse(
        found.file.open(),
        as_attachment=True,
        filename=found.file_name,
        content_type="application/octet-stream",
    )


@require_POST
def delete(request: HttpRequest, bill_id: UUID, letter_id: UUID) -> HttpResponse:
    found = Letter.on(bill_context(request, bill_id, to_work=True)["bill"], letter_id)
    with refusal_as_message(request):
        actions.delete_letter(actor_of(request), found)
        messages.success(request, "The letter is deleted.")
    return redirect("letters", bill_id)
