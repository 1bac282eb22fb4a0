"""The pages on which one amendment is read, decided, edited or written."""

from uuid import UUID

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from apps.accounts.access import actor_of
from apps.accounts.errors import refusal_as_message, show_in_form
from apps.accuracy.card import AccuracyCard
from apps.amendments.clashes import PROBLEMS
from apps.bills.models import Print
from apps.desk import actions
from apps.desk.bundle import rivals_of
from apps.desk.entries import entries_of, jobs_behind
from apps.desk.forms import EditForm, PartsForm, RemarkForm, WriteForm, passages_between
from apps.desk.models import Item
from apps.desk.reading_cache import text_of
from apps.desk.views.common import bill_context, posted, update_version
from apps.jobs.views import looked_at
from apps.runs.results import assurance
from apps.runs.work import style_of


def show(request: HttpRequest, item_id: UUID) -> HttpResponse:
    actor = actor_of(request)
    item = Item.seen_by(actor, item_id)
    context = bill_context(request, item.bill, working=request.method == "POST")
    form = RemarkForm(posted(request), initial={"version": item.version})
    if form.is_valid():
        try:
            if (status := request.POST.get("status")) in Item.Status.values:
                actions.decide(
                    actor, item, form.cleaned_data["version"], Item.Status(status), form.cleaned_data["text"]
                )
            else:
                actions.comment(actor, item, form.cleaned_data["text"])
            return redirect(item)
        except ValidationError as error:
            show_in_form(form, error)
            item.refresh_from_db()
            update_version(form, item.version)
    others = item.bill.items.filter(print=item.print).exclude(pk=item.pk).exclude(status=Item.Status.REJECTED)
    rivals = rivals_of([item], list(others))[item.pk]
    style = style_of(item.print)
    entries = entries_of([item], style)
    retests = item.retests.select_related("job__started_by")
    looked_at(request, [each.job for each in retests])
    context |= {
        **assurance(item.bill, AccuracyCard.of(*jobs_behind(entries))),
        "item": item,
        "entry": entries[0],
        "style": style,
        "form": form,
        "others": [] if item.broken else others,
        "conflicts": [(other, PROBLEMS[rivals[other]]) for other in others if other in rivals],
        "retests": retests,
        "next": item.next_open(),
    }
    return render(request, "desk/item.html", context)


@require_POST
def change_parts(request: HttpRequest, item_id: UUID) -> HttpResponse:
    actor = actor_of(request)
    item = Item.seen_by(actor, item_id)
    bill_context(request, item.bill, working=True)
    with refusal_as_message(request):
        PartsForm(request.POST, item).carry_out(actor)
    return redirect(item)


def edit(request: HttpRequest, item_id: UUID) -> HttpResponse:
    item = Item.seen_by(actor_of(request), item_id)
    context = bill_context(request, item.bill, working=True)
    given = posted(request)
    if given and given.get("print", str(item.carried_to_id)) != str(item.carried_to_id):
        # Compared with the new print, what they typed would undo whatever that changed.
        context["typed"] = "\n".join(request.POST.get(name, "") for name in ("text", "statement")).strip()
        given = None
    else:
        context["typed"] = None
    form = EditForm(given, item, text_of(item.print_id).sections[item.alteration.section])
    if form.is_valid():
        try:
            given = form.cleaned_data
            actions.edit_amendment(
                actor_of(request), item, given["version"], form.alteration(), given["statement"]
            )
            return redirect(item)
        except ValidationError as error:
            show_in_form(form, error)
            item.refresh_from_db()
            if isinstance(error, actions.StaleVersionError):
                update_version(form, item.version)
    context |= {"item": item, "entry": entries_of([item], style_of(item.print))[0], "form": form}
    return render(request, "desk/edit.html", context)


def write(request: HttpRequest, print_id: UUID, key: str) -> HttpResponse:
    print_ = Print.seen_by(actor_of(request), print_id)
    context = bill_context(request, print_.bill, working=True)
    section = get_object_or_404(print_.sections, key=key).section()
    try:
        actions.require_law(section)
    except ValidationError as error:
        messages.error(request, error.messages[0])
        return redirect("section", print_.pk, key)
    passages = passages_between(section, request.GET.get("at", ""), request.GET.get("through", ""))
    if not passages:
        raise Http404
    form = WriteForm(posted(request), section, passages[0], passages[-1])
    if not form.is_bound and request.GET.get("end"):  # words were selected in the bill
        selection = {"data-start": request.GET.get("start", ""), "data-end": request.GET["end"]}
        form.fields["text"].widget.attrs |= selection
    if form.is_valid():
        statement = form.cleaned_data["statement"]
        try:
            return redirect(
                actions.write_amendment(actor_of(request), print_, form.alteration(), statement, once=True)
            )
        except actions.AlreadyWrittenError as error:
            if statement in ("", error.item.statement):
                messages.info(request, f"{error.message} It was not added again.")
                return redirect(error.item)
            form.add_error(None, f"{error.message} To give it this statement, edit it on the desk.")
        except ValidationError as error:
            show_in_form(form, error)
    return render(
        request,
        "desk/write.html",
        context | {"print": print_, "section": section, "passages": passages, "form": form},
    )
