"""Puts a question to a persona, with the very prompt it was given and the reply it made."""

from pathlib import Path
from typing import Any

from django.core.exceptions import ValidationError
from django.db import transaction

from apps.accounts import access, audit
from apps.accounts.access import Ability
from apps.accounts.models import User
from apps.amendments.quotations import QuotationChecker
from apps.bills.models import Bill
from apps.journal.actions import check_waiting, create_job
from apps.journal.interface import JobFailedError, Journal, Work
from apps.journal.models import Call, CallOutcome, Job
from apps.llm.catalogue import check_offered
from apps.llm.interface import CHARACTERS_A_TOKEN, ModelSpec, Prompt
from apps.llm.prompts import Prompts
from apps.llm.replies import form, words
from apps.procedures.forecast import Forecast
from apps.trace.models import FollowUp

KIND = "follow-up"
PROMPTS = Prompts(Path(__file__).parent / "prompts")
LONGEST_QUESTION = 1_000
TOKENS = 400
USUAL_ANSWER = 600  # characters
ANSWER = form("FollowUp", answer=(words(2_000, None), ...))


def can_be_asked(call: Call) -> bool:
    return bool(call.speaker) and call.outcome == CallOutcome.ANSWERED


def spec_of(call: Call) -> ModelSpec:
    return next(spec for spec in call.job.specs.values() if spec.name == call.model)


def forecast(call: Call) -> Forecast:
    """For the longest question, so that it can be shown before one is typed."""
    return Forecast.of_one_call(spec_of(call), _prompt(call, "").length + LONGEST_QUESTION, USUAL_ANSWER)


@transaction.atomic
def ask_afterwards(actor: User, call: Call, question: str) -> FollowUp:
    """The caller has shown that the actor may see the call."""
    workspace = call.job.workspace
    spec = spec_of(call)
    assert workspace
    access.require(actor, Ability.WORK, workspace.pk)
    if not can_be_asked(call):
        raise ValidationError("Only a persona who gave an answer can be asked about it.")
    excess = _prompt(call, question).length - int((spec.window - TOKENS) * CHARACTERS_A_TOKEN)
    if excess > 0:
        room = max(len(question) - excess, 0)
        raise ValidationError(
            {"question": f"Beside this prompt, the model has room for a question of {room:,} characters."}
        )
    check_offered(workspace, [spec])
    check_waiting(actor, KIND)
    about = Bill(pk=call.job.bill).hold() if call.job.bill else call.job.about
    job = create_job(
        actor,
        workspace,
        KIND,
        specs={"cheap": spec},
        seed=call.job.seed,
        concurrency=1,
        caps=forecast(call).caps,
        about=about,
    )
    follow_up = FollowUp.objects.create(job=job, call=call, question=question)
    audit.record(actor, "start", follow_up, workspace.pk)
    return follow_up


def load(job: Job) -> Work:
    follow_up = FollowUp.objects.select_related("call").get(pk=job.pk)
    call = follow_up.call

    async def work(journal: Journal) -> dict[str, Any]:
        reply = await journal.ask("answer", _prompt(call, follow_up.question), ANSWER, tokens=TOKENS)
        if reply is None:
            raise JobFailedError("The model refused, or its reply could not be used.")
        checker = QuotationChecker([call.shared, call.task, call.reply, follow_up.question])
        return {"answer": checker.check(reply.answer)}

    return work


def _prompt(call: Call, question: str) -> Prompt:
    task = PROMPTS.part("follow_up", task=call.task, reply=call.reply, question=question)
    return Prompt(call.system, call.shared, task, call.speaker)
