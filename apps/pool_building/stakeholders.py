"""A model reads a bill and drafts the people it affects. They wait for approval."""

from pathlib import Path
from typing import Any

from django.core.exceptions import ValidationError
from django.db import transaction

from apps.accounts import audit
from apps.accounts.models import User, Workspace
from apps.amendments.quotations import QuotationChecker
from apps.journal.actions import NO_BILL
from apps.journal.interface import JobFailedError, Journal, Work
from apps.journal.models import Job
from apps.llm.interface import SMALL_WINDOW, ModelSpec
from apps.llm.prompts import Prompts
from apps.llm.replies import ONE_SENTENCE, form, list_of, one_of, words
from apps.personas.actions import require_curator, usual_weight, with_disclosure
from apps.personas.limits import LONGEST_NAME, MOST_PERSONAS
from apps.personas.models import Persona
from apps.pool_building.jobs import start_pool_job
from apps.pool_building.models import Casting
from apps.pool_building.texts import working_text_in
from apps.procedures.forecast import Forecast
from apps.procedures.interface import CallBatch, Estimate
from apps.procedures.shared import structured_summary
from apps.procedures.shared.prompting import SHARED_PROMPTS_FOLDER
from apps.procedures.shared.working_text import WorkingText

KIND = "casting"
PROMPTS = Prompts(Path(__file__).parent / "prompts", SHARED_PROMPTS_FOLDER)
MOST_WANTED = 12
MOST_KNOWN = 40  # names in the pool that the model is shown
TOKENS_EACH = 200
USUAL_LENGTH = 450  # characters of one draft
DISCLOSURE = "Some personas were drafted by a language model and approved by staff."


def working_text_of(casting: Casting, spec: ModelSpec) -> WorkingText:
    return working_text_in(
        casting.print.read_sections() if casting.print else casting.text, spec, casting.title
    )


def forecast(casting: Casting, spec: ModelSpec) -> Forecast:
    if 2 * TOKENS_EACH * casting.wanted > spec.window:
        raise ValidationError({"wanted": f"This model has room to draft {spec.window // TOKENS_EACH // 2}."})
    layers = structured_summary.summary_batches(working_text_of(casting, spec), spec.window)
    drafting = CallBatch(1, 1, 0, 2 * layers[-1].reply, casting.wanted * USUAL_LENGTH)
    estimate = Estimate([*layers, drafting], len(layers) + 1, len(layers) + 1, "")
    return Forecast.of(estimate, {"cheap": spec, "strong": spec}, spec.concurrency)


@transaction.atomic
def start_casting(actor: User, workspace: Workspace, casting: Casting, spec: ModelSpec) -> Casting:
    assert casting.pool
    require_curator(actor, casting.pool.workspace_id)
    caps = forecast(casting, spec).caps
    # Census names say nothing of interests, and in a large pool the newest are the ones added by hand.
    names = casting.pool.personas.exclude(name__contains="(#").order_by("-pk").values_list("name", flat=True)
    casting.known = list(names[:MOST_KNOWN])
    about = casting.print.bill.hold() if casting.print else NO_BILL
    return start_pool_job(actor, workspace, KIND, casting, spec, caps, about)


@transaction.atomic
def decide(actor: User, casting: Casting, number: int, persona: Persona | None) -> None:
    """Approves a draft as that persona or, given none, rejects it."""
    casting = Casting.objects.select_for_update().get(pk=casting.pk)
    if not (pool := casting.pool):
        raise ValidationError("Its pool has been deleted.")
    require_curator(actor, pool.workspace_id)
    if str(number) in casting.decisions:
        raise ValidationError("That one has been decided already.")
    if persona:
        weights = list(pool.personas.values_list("weight", flat=True))
        if len(weights) >= MOST_PERSONAS:
            raise ValidationError(f"The pool has {MOST_PERSONAS:,} personas, which is the limit.")
        if pool.personas.filter(name__iexact=persona.name).exists():
            raise ValidationError({"name": "The pool already has a persona of that name."})
        persona.pool = pool
        persona.weight = usual_weight(weights)
        persona.save()
        pool.source = with_disclosure(pool.source, DISCLOSURE)
        pool.save(update_fields=["source"])
    casting.decisions[str(number)] = bool(persona)
    casting.save(update_fields=["decisions"])
    audit.record(actor, "approve" if persona else "reject", persona or casting, pool.workspace_id)


def load(job: Job) -> Work:
    casting = Casting.objects.select_related("print").get(pk=job.pk)
    spec = job.specs["strong"]
    working_text = working_text_of(casting, spec)

    async def work(journal: Journal) -> dict[str, Any]:
        summary, covered = await structured_summary.summarise_in_points(journal, working_text, spec.window)
        if not summary:
            raise JobFailedError("The model gave no usable summary of the text.")
        tags = working_text.tags
        points = {tags[point.provision]: point for point in summary.points}
        values = {"title": casting.title, "known": casting.known, "wanted": casting.wanted}
        prompt = PROMPTS.render("stakeholders", summary=summary, tags=tags, **values)
        reply_type = _reply_type(list(points), casting.wanted, spec.window < SMALL_WINDOW)
        reply = await journal.ask(
            "stakeholders", prompt, reply_type, tier="strong", tokens=TOKENS_EACH * casting.wanted
        )
        if reply is None:
            raise JobFailedError("The model refused, or its drafts could not be used.")
        checker = QuotationChecker(
            passage.text for each in working_text.provisions for passage in each.passages
        )
        drafts = [
            each.model_dump()
            | {"stake": checker.check_figures(each.stake), "provision": points[each.provision].label}
            for each in reply.stakeholders
        ]
        return {
            "drafts": drafts,
            "unread": [each.label for each in working_text.provisions if each.key not in covered],
        }

    return work


def _reply_type(provisions: list[str], wanted: int, terse: bool) -> Any:
    stakeholder = form(
        "Stakeholder",
        provision=(one_of(provisions), ...),
        stake=(words(500), ...),
        name=(words(LONGEST_NAME, None), ...),
        description=(words(900, ONE_SENTENCE if terse else "Two or three sentences."), ...),
    )
    return form("Stakeholders", stakeholders=list_of(stakeholder, wanted, fewest=1))
