"""The page that puts the reader's doubts to staff, and its buttons."""

from typing import NamedTuple
from uuid import UUID

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from apps.accounts import access
from apps.accounts.access import Ability, actor_of
from apps.accounts.errors import refusal_as_message
from apps.bills import corrections
from apps.bills.checking import RaisedDoubt
from apps.bills.display import ShownPassage, shown_passages
from apps.bills.models import Print
from apps.reader.document import Section

MOST_SHOWN = 40  # passages beside one doubt


class Excerpt(NamedTuple):
    """The passages of one part that are shown beside a doubt."""

    section: Section
    passages: list[ShownPassage]
    more: int


class DoubtedPlace(NamedTuple):
    """A doubt, with the page and the text that it is about."""

    number: int  # among the print's doubts, from 1
    doubt: RaisedDoubt
    page: int | None
    excerpts: list[Excerpt]


def check(request: HttpRequest, print_id: UUID) -> HttpResponse:
    actor = actor_of(request)
    print_ = Print.seen_by(actor, print_id)
    if print_.status != Print.Status.READY:
        return redirect(print_.bill)
    may_work = access.can(actor, Ability.WORK, print_.bill.workspace_id)
    is_current = print_ == print_.bill.latest_print()
    doubts = list(enumerate(print_.doubts, 1))
    context = {
        "print": print_,
        "bill": print_.bill,
        "workspace": print_.bill.workspace,
        "places": [_place_of(print_, number, each) for number, each in doubts if not each.settled_by],
        "settled": [(number, each) for number, each in doubts if each.settled_by],
        "is_current": is_current,
        "may_settle": may_work,
        "may_correct": may_work and is_current,
    }
    return render(request, "bills/check.html", context)


@require_POST
def settle(request: HttpRequest, print_id: UUID) -> HttpResponse:
    """From the page of a reading that was corrected since, it settles the doubt of that reading alone."""
    print_ = Print.seen_by(actor_of(request), print_id)
    settled = "reopen" not in request.POST
    with refusal_as_message(request):
        number = forms.IntegerField(required=False).clean(request.POST.get("doubt")) or 0
        corrections.settle_doubt(actor_of(request), print_, number, settled=settled)
    return redirect("check-reading", print_.pk)


@require_POST
def choose_rival(request: HttpRequest, print_id: UUID) -> HttpResponse:
    print_ = Print.seen_by(actor_of(request), print_id)
    with refusal_as_message(request):
        corrections.choose_rival(actor_of(request), print_, request.POST.get("numbering", ""))
    return redirect(print_.bill)


@require_POST
def undo(request: HttpRequest, print_id: UUID) -> HttpResponse:
    print_ = Print.seen_by(actor_of(request), print_id)
    with refusal_as_message(request):
        corrections.undo_correction(actor_of(request), print_)
        messages.success(request, "That is undone, and the reading before it stands again.")
    return redirect("check-reading", Print.objects.get(pk=print_.pk).bill.latest_print().pk)


def _place_of(print_: Print, number: int, doubt: RaisedDoubt) -> DoubtedPlace:
    """A doubt that names no section is shown with those on its page, or else with the start of the text."""
    rows = list(print_.sections.filter(key=doubt.section))
    if not rows and doubt.page:
        running_on = print_.sections.filter(page__lt=doubt.page).reverse()[:1]
        rows = [*running_on, *print_.sections.filter(page=doubt.page)[:MOST_SHOWN]]
    excerpts, room = [], MOST_SHOWN
    for row in rows or print_.sections.all()[:3]:
        section = row.section()
        passages = [
            each
            for each in shown_passages(section)
            if (each.passage.spans[-1].page or 0) >= (doubt.page or 0)
        ]
        if passages or len(rows) < 2 or row.page == doubt.page:
            excerpts.append(Excerpt(section, passages[:room], len(passages[room:])))
            room = max(room - len(passages), 0)
    page = doubt.page or excerpts[0].section.start.page
    return DoubtedPlace(number, doubt, page if print_.drawable else None, excerpts)
