"""The two pages before a run: the chair's goal and the method, and then the room, the cost and Start."""

from datetime import UTC, datetime
from typing import Any
from urllib.parse import urlencode
from uuid import UUID

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import Http404, HttpRequest, HttpResponse, QueryDict
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from apps.accounts import access
from apps.accounts.access import Ability, actor_of
from apps.accounts.errors import show_in_form
from apps.accounts.idempotency import once
from apps.accuracy.card import AccuracyCard
from apps.bills.corrections import require_settled
from apps.bills.models import Bill
from apps.jobs.views import looked_at
from apps.llm.replies import one_line
from apps.personas.stakeholders import means
from apps.procedures.forms import described
from apps.procedures.settings import BRIEF, lines_in
from apps.procedures.start_review import StartReview
from apps.runs.actions import start_run
from apps.runs.bill_defaults import keep_brief
from apps.runs.forms import ChoiceForm, GoalForm, SettingsForm, settings_posted
from apps.runs.models import RoomPreview, Run
from apps.runs.plan import choose, plan_run
from apps.runs.results import assurance
from apps.runs.room_preview import RoomPlan, start_preview
from apps.runs.run_again import choices_like, settings_like


@require_POST
def state_goal(request: HttpRequest, bill_id: UUID) -> HttpResponse:
    """Keeps the goal with the bill, so that the review's address need not hold it."""
    bill = _bill_to_work_on(request, bill_id)
    goal, chosen = GoalForm(request.POST, bill.brief), ChoiceForm(bill.workspace, request.POST)
    like = _run_to_follow(request, bill, request.POST)
    if goal.is_valid() and chosen.is_valid():
        try:
            keep_brief(actor_of(request), bill, goal.cleaned_data, _drawn_at(request))
        except ValidationError as error:
            show_in_form(goal, error)
        else:
            query = chosen.cleaned_data | ({"like": like.pk} if like else {})
            return redirect(f"{reverse('review', args=[bill.pk])}?{urlencode(query)}")
    return _choose(request, bill, chosen, {"goal": goal, "like": like})


def review(request: HttpRequest, bill_id: UUID) -> HttpResponse:
    """Shows what would be sent where, and starts exactly that."""
    actor, bill = actor_of(request), _bill_to_work_on(request, bill_id)
    like = _run_to_follow(request, bill, request.GET) if request.method == "GET" else None
    if request.method == "GET" and (print_ := bill.latest_print()).open_doubts:
        messages.info(request, "Check the reading before you start a run.")
        return redirect("check-reading", print_.pk)
    if request.method == "GET" and "procedure" not in request.GET:
        chosen = ChoiceForm(bill.workspace, confidential=bill.confidential)
        if like:
            chosen.initial.update(choices_like(like, chosen))
        goal = GoalForm(None, bill.brief or (like.stored_settings if like else {}))
        return _choose(request, bill, chosen, {"goal": goal, "like": like})
    chosen = ChoiceForm(bill.workspace, request.POST or request.GET)
    if not chosen.is_valid():
        return choose_again(request, bill, chosen)
    form = SettingsForm(
        chosen, settings_like(like, chosen) if like else _with_seats_changed(request.POST), bill
    )
    context: dict[str, Any] = {"bill": bill, "workspace": bill.workspace, "chosen": chosen, "form": form}
    if form.is_valid():
        try:
            run_request = form.run_request()
            plan = plan_run(bill, choose(bill.workspace, run_request))
            if request.method == "POST":
                keep_brief(actor, bill, {name: form.cleaned_data[name] for name in BRIEF}, _drawn_at(request))
            require_settled(plan.print)
            assured = assurance(bill, AccuracyCard(plan.choices.specs.values()))
            start_review = StartReview(request, plan.shown, run_request.seed, assured["cautions"])
            if start_review.agreed:
                return redirect(once(request, Run, lambda: start_run(actor, plan)))
            room = RoomPlan(plan)
            if "find" in request.POST:
                start_review.outdated = request.POST["find"] != start_review.digest
                if not start_review.outdated:
                    context["preview"] = start_preview(actor, room)
            if plan.preview:
                looked_at(request, [plan.preview.job])
            context = {"preview": plan.preview, **context, **assured, "plan": plan, "room": room}
            context |= {"review": start_review, "settings": described(plan.choices.settings)}
        except ValidationError as error:
            show_in_form(form, error)
    return render(request, "runs/review.html", context)


def room_preview(request: HttpRequest, bill_id: UUID, preview_id: UUID) -> HttpResponse:
    """A preview's own page. Its controls cannot be on the review, which is all one form."""
    return render(request, "runs/room_preview.html", _preview_context(request, bill_id, preview_id))


def room_progress(request: HttpRequest, bill_id: UUID, preview_id: UUID) -> HttpResponse:
    return render(request, "runs/room_progress.html", _preview_context(request, bill_id, preview_id))


def _preview_context(request: HttpRequest, bill_id: UUID, preview_id: UUID) -> dict[str, Any]:
    bill = Bill.seen_by(actor_of(request), bill_id)
    preview = get_object_or_404(RoomPreview, pk=preview_id, print__bill=bill)
    looked_at(request, [preview.job])
    return {
        "bill": bill,
        "workspace": bill.workspace,
        "preview": preview,
        "job": preview.job,
        "may_work": access.can(actor_of(request), Ability.WORK, bill.workspace_id),
        **assurance(bill, AccuracyCard.of(preview.job)),
    }


def choose_again(request: HttpRequest, bill: Bill, chosen: ChoiceForm) -> HttpResponse:
    """Asks for the method again, and keeps any settings that were posted with one no longer on offer."""
    carried = settings_posted(request.POST, chosen)
    return _choose(request, bill, chosen, {"carried": carried, "goal": GoalForm(None, bill.brief)})


def _choose(request: HttpRequest, bill: Bill, chosen: ChoiceForm, more: dict[str, Any]) -> HttpResponse:
    return render(
        request, "runs/choose.html", {"bill": bill, "workspace": bill.workspace, "chosen": chosen} | more
    )


def _drawn_at(request: HttpRequest) -> datetime | None:
    """When the page that was posted showed the brief."""
    try:
        return datetime.fromtimestamp(float(request.POST.get("drawn", "")), UTC)
    except (ValueError, OverflowError, OSError):
        return None


def _bill_to_work_on(request: HttpRequest, bill_id: UUID) -> Bill:
    bill = Bill.seen_by(actor_of(request), bill_id)
    access.require(actor_of(request), Ability.WORK, bill.workspace_id)
    return bill


def _run_to_follow(request: HttpRequest, bill: Bill, given: QueryDict) -> Run | None:
    """The address names the run whose settings are to be used again, and never holds them."""
    if "like" not in given:
        return None
    try:
        run_id = UUID(str(given["like"]))
    except ValueError:
        raise Http404 from None
    return get_object_or_404(Run.visible_to(actor_of(request)), pk=run_id, print__bill=bill)


def _with_seats_changed(posted: QueryDict) -> QueryDict:
    """The settings as they stand once the room's own buttons, and its box for a new group, are obeyed."""
    seated = [name for field in ("seat", "new_group") if (name := one_line(str(posted.get(field, ""))))]
    unseated = [name] if (name := one_line(str(posted.get("unseat", "")))) else []
    if not seated and not unseated:
        return posted

    def without(setting: str, names: list[str]) -> list[str]:
        return [
            each for each in lines_in(str(posted.get(setting, ""))) if not any(means(each, n) for n in names)
        ]

    changed = posted.copy()
    changed["support"] = "\n".join(without("support", unseated))
    changed["add_groups"] = "\n".join(without("add_groups", seated + unseated) + seated)
    changed["remove_groups"] = "\n".join(without("remove_groups", seated + unseated) + unseated)
    return changed
