"""Works out who a bill affects before a run starts. The run then reuses its answers, at no further cost."""

import secrets
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from django.db import transaction

from apps.accounts import access, audit
from apps.accounts.access import Ability
from apps.accounts.models import User
from apps.journal.actions import Caps, check_waiting, create_job
from apps.journal.interface import JobFailedError, Journal, Work
from apps.journal.models import Job, Status
from apps.law.extracts import LawExtracts
from apps.law.stored import held_law
from apps.personas.stakeholders import Stakeholders
from apps.procedures.forecast import Forecast
from apps.procedures.interface import Estimate
from apps.procedures.settings import Settings
from apps.procedures.shared.rating import raters_for
from apps.procedures.shared.rating.calls import RatingCalls
from apps.procedures.shared.run_context import in_context
from apps.procedures.shared.stakeholders import as_staff_ask, find_stakeholders, stakeholder_calls
from apps.procedures.shared.stakeholders.groups import MOST_GROUPS
from apps.procedures.shared.working_text import WorkingText
from apps.runs.models import RoomPreview
from apps.runs.plan import RunPlan

KIND = "room"
STEPS = 3  # the notes, sorting their groups, and drafting people


@dataclass(frozen=True)
class RoomPlan:
    """What is known of a planned run's stakeholders, and what finding them now would take."""

    plan: RunPlan

    @cached_property
    def stakeholders(self) -> Stakeholders | None:
        """As they would sit, once a preview has found them."""
        found = self.plan.preview and self.plan.preview.stakeholders
        return as_staff_ask(found, self.plan.choices.settings) if found else None

    @cached_property
    def forecast(self) -> Forecast:
        setup, choices = self.plan.setup, self.plan.choices
        text = WorkingText.of(setup, setup.sections)
        count = len(text.provisions)
        calls = RatingCalls(
            setup.two_step_tiers,
            text.provisions,
            sum(len(p.whole) for p in text.provisions) // count,
            text.law,
        )
        batches = [calls.notes_on_all(count), *stakeholder_calls(MOST_GROUPS, setup.two_step_tiers)]
        return Forecast.of(Estimate(batches, 1, STEPS, ""), choices.specs, choices.concurrency)

    @property
    def caps(self) -> Caps:
        """The run's own, if staff set any that are lower."""
        pairs = zip(self.plan.choices.caps, self.forecast.caps, strict=True)
        lowest: Any = (min(filter(None, pair), default=None) for pair in pairs)
        return Caps(*lowest)


@transaction.atomic
def start_preview(actor: User, room: RoomPlan) -> RoomPreview:
    """One that is finished, under way or paused is kept. A new one reuses a cancelled one's answers."""
    plan, choices = room.plan, room.plan.choices
    bill = plan.print.bill
    access.require(actor, Ability.WORK, bill.workspace_id)
    about = bill.hold()
    earlier = plan.latest_preview()
    if earlier and (earlier.job.can_cancel or earlier.job.status == Status.FINISHED):
        return earlier
    check_waiting(actor, KIND)
    job = create_job(
        actor,
        bill.workspace,
        KIND,
        specs=choices.specs,
        seed=secrets.randbelow(10**6),
        concurrency=choices.concurrency,
        about=about,
        caps=room.caps,
    )
    if earlier and earlier.job.status == Status.CANCELLED:
        Job.objects.filter(pk=job.pk).update(forked_from=earlier.job)
    preview = RoomPreview.objects.create(job=job, print=plan.print, **plan.preview_terms)
    audit.record(actor, "start", preview, bill.workspace_id)
    return preview


def load(job: Job) -> Work:
    preview = RoomPreview.objects.select_related("print").get(pk=job.pk)
    window = min(spec.window for spec in job.specs.values())
    sections = preview.print.read_sections()
    law = LawExtracts(held_law(preview.print))
    working_text = replace(WorkingText.read(preview.title, sections, window), law=law)

    async def work(journal: Journal) -> dict[str, Any]:
        raters = raters_for(in_context(journal, "", preview.language), working_text)
        found = await find_stakeholders(raters, preview.place, window, Settings())
        if 2 * len(await raters.notes.on_every_provision()) < len(working_text.provisions):
            raise JobFailedError("Most of the impact notes got no usable answer.")
        return found.model_dump(mode="json")

    return work
