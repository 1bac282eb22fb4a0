"""One persona rates a clause, in the very words in which a confirmer would be asked."""

import math
from fractions import Fraction
from typing import Any

from django.core.exceptions import ValidationError
from django.db import transaction

from apps.accounts.models import User, Workspace
from apps.amendments.draft import Draft
from apps.journal.interface import JobFailedError, Journal, Tier, Work, two_step_tiers
from apps.journal.models import Job
from apps.llm.interface import ModelSpec, Prompt
from apps.personas.models import Persona
from apps.personas.persona import Member
from apps.pool_building.jobs import start_pool_job
from apps.pool_building.models import Audition
from apps.pool_building.texts import working_text_in
from apps.procedures.forecast import Forecast
from apps.procedures.interface import CallBatch, Estimate
from apps.procedures.shared.rating import raters_for
from apps.procedures.shared.rating.calls import RatingCalls
from apps.procedures.shared.rating.direct import OPINION, rating_prompt
from apps.procedures.shared.rating.placing import placing_prompt
from apps.procedures.shared.room import WindowShare
from apps.procedures.shared.showing import plain_text
from apps.procedures.shared.working_text import PROVISION_SHARE, WorkingText

CLAUSE_SHARE = WindowShare(Fraction(1, 2))
KIND = "audition"
LONGEST_CLAUSE = 12_000
PROMPT_OVERHEAD = 3_000  # characters of a prompt besides the clause


def forecast(spec: ModelSpec) -> Forecast:
    """For the longest clause, so that it can be shown before one is typed."""
    specs: dict[Tier, ModelSpec] = {"cheap": spec, "strong": spec}
    room = PROVISION_SHARE.room(spec.window)
    count = 2 * math.ceil(min(LONGEST_CLAUSE, CLAUSE_SHARE.room(spec.window)) / room)  # of its provisions
    calls = RatingCalls(two_step_tiers(specs), [], room)
    rating = calls.ratings(
        CallBatch(1, count if calls.in_two_steps else 1, LONGEST_CLAUSE, PROMPT_OVERHEAD, OPINION)
    )
    estimate = Estimate(
        [calls.notes_on_all(count), rating], 2, 2, "", rare_calls=calls.rare_calls(0, count, 0)
    )
    return Forecast.of(estimate, specs, 1)


def prompt_of(persona: Persona, text: str, spec: ModelSpec) -> Prompt:
    """What the persona will be asked, but for what comes from the note, which is yet to be written."""
    working_text = _working_text(text, spec)
    member = Member("p1", persona.name, persona.description)
    if spec.two_step:
        return placing_prompt("belongs", member, "…")
    return rating_prompt(
        plain_text(working_text, [Draft.of(each) for each in working_text.provisions]), member
    )


def _working_text(text: str, spec: ModelSpec) -> WorkingText:
    room = CLAUSE_SHARE.room(spec.window)
    if len(text) > room:
        raise ValidationError({"text": f"This model has room for {room:,} characters."})
    return working_text_in(text, spec)


@transaction.atomic
def start_audition(
    actor: User, workspace: Workspace, persona: Persona, text: str, spec: ModelSpec
) -> Audition:
    _working_text(text, spec)  # refuses a text that is empty or too long
    audition = Audition(pool=persona.pool, name=persona.name, description=persona.description, text=text)
    return start_pool_job(actor, workspace, KIND, audition, spec, forecast(spec).caps)


def load(job: Job) -> Work:
    audition = Audition.objects.get(pk=job.pk)
    working_text = _working_text(audition.text, job.specs["cheap"])
    drafts = [Draft.of(each) for each in working_text.provisions]
    member = Member("p1", audition.name, audition.description)

    async def work(journal: Journal) -> dict[str, Any]:
        answer = await raters_for(journal, working_text).on_version("audition", drafts, member)
        if answer is None:
            raise JobFailedError("The model refused, or its reply could not be used.")
        return {"rating": answer.rating, "reason": answer.reason}

    return work
