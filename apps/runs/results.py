"""A run as scripts read it, and the cautions that go wherever its results do."""

from typing import Any

from apps.accuracy.card import AccuracyCard
from apps.bills.models import Bill
from apps.runs.models import Run

SIMULATED = "AI-assisted. The panel is simulated; this is not a poll."
TRIAL = (
    "This is a trial model. It often misreads legal language, so check its notes and proposals against the "
    "text before you rely on them."
)
RECORDED = "This shows a recorded example: a real run on the local model, unedited, that ships with Plenum."
ETHICS = (
    "Language models are unfit to decide ethical questions. "
    "Use this as a list of positions to examine, not as an answer."
)


def cautions(bill: Bill | None, card: AccuracyCard) -> list[str]:
    found = []
    if card.recorded:
        found.append(RECORDED)
    found += card.failures
    if card.trial:
        found.append(TRIAL)
    if bill and bill.kind == Bill.Kind.QUESTION:
        found.append(ETHICS)
    return found


def assurance(bill: Bill | None, card: AccuracyCard) -> dict[str, Any]:
    """The accuracy card and the cautions, as context for a page that shows results or starts work."""
    return {"card": card, "cautions": cautions(bill, card)}


def summary_json(run: Run) -> dict[str, Any]:
    job = run.job
    return {
        "id": str(run.pk),
        "bill": str(run.print.bill_id),
        "procedure": run.procedure_name,
        "preset": run.preset_slug,
        "place": run.place,
        "pool": run.pool_name,
        "models": {tier: spec.name for tier, spec in job.specs.items()},
        "trial_model": job.trial,
        "recorded": job.recorded,
        "settings": run.stored_settings,
        "adjustments": run.adjustments,
        "forked_from": str(job.forked_from_id) if job.forked_from_id else None,
        "seed": job.seed,
        "status": job.status,
        "pausing": job.pausing,
        "reason": job.reason,
        "waiting_for": job.offered or None,
        "can_continue": job.can_continue_as_fork,
        "calls": {"answered": job.answered, "failed": job.failed},
        "usage": {
            "calls": job.sent,
            "estimated_calls": job.estimated,
            "cost": job.cost,
            "input_tokens": job.input_tokens,
            "cached_tokens": job.cached_tokens,
            "output_tokens": job.output_tokens,
        },
        "caps": {"max_cost": job.max_cost, "max_calls": job.max_calls},
        "note": job.note,
        "created": job.created.isoformat(timespec="seconds"),
    }


def result_json(run: Run) -> dict[str, Any]:
    """Until the run has finished it has no coverage and no amendments."""
    found = run.whole_result() or {"coverage": None, "amendments": [], "notices": []}
    card = AccuracyCard.of(run.job)
    notices = [SIMULATED, *cautions(run.print.bill, card), *run.print.warnings, *found["notices"]]
    doubts = run.print.open_doubts
    return {"doubts": doubts, **summary_json(run), **found, "notices": notices, "accuracy": card.as_json()}
