"""One persona rates a clause, in the very words in which a confirmer would be asked."""

from fractions import Fraction
from typing import Any

from django.core.exceptions import ValidationError
from django.db import transaction

from apps.accounts.models import User, Workspace
from apps.amendments.quotations import QuotationChecker
from apps.journal.interface import JobFailedError, Journal, Work
from apps.journal.models import Job
from apps.llm.interface import ModelSpec, Prompt
from apps.personas.models import Persona
from apps.personas.persona import Member
from apps.pool_building.jobs import start_pool_job
from apps.pool_building.models import Audition
from apps.pool_building.texts import working_text_in
from apps.procedures.forecast import Forecast
from apps.procedures.shared.opinion import OPINION, Opinion, rating_prompt, version_of
from apps.procedures.shared.room import WindowShare

CLAUSE_SHARE = WindowShare(Fraction(1, 2))
KIND = "audition"
LONGEST_CLAUSE = 12_000
PROMPT_OVERHEAD = 3_000  # characters of a prompt besides the clause


def forecast(spec: ModelSpec) -> Forecast:
    """For the longest clause, so that it can be shown before one is typed."""
    return Forecast.of_one_call(spec, LONGEST_CLAUSE + PROMPT_OVERHEAD, OPINION)


def prompt_of(persona: Persona | Audition, text: str, spec: ModelSpec) -> Prompt:
    room = CLAUSE_SHARE.room(spec.window)
    if len(text) > room:
        raise ValidationError({"text": f"This model has room for {room:,} characters."})
    shown = version_of(working_text_in(text, spec))
    return rating_prompt(shown, Member("p1", persona.name, persona.description))


@transaction.atomic
def start_audition(
    actor: User, workspace: Workspace, persona: Persona, text: str, spec: ModelSpec
) -> Audition:
    prompt_of(persona, text, spec)  # refuses a text that is empty or too long
    audition = Audition(pool=persona.pool, name=persona.name, description=persona.description, text=text)
    return start_pool_job(actor, workspace, KIND, audition, spec, forecast(spec).caps)


def load(job: Job) -> Work:
    audition = Audition.objects.get(pk=job.pk)
    prompt = prompt_of(audition, audition.text, job.specs["cheap"])

    async def work(journal: Journal) -> dict[str, Any]:
        opinion = await journal.ask("audition", prompt, Opinion)
        if opinion is None:
            raise JobFailedError("The model refused, or its reply could not be used.")
        checker = QuotationChecker([prompt.shared, audition.description])
        return {"rating": opinion.rating, "reason": checker.check(opinion.reason)}

    return work
