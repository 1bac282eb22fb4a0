"""Hands a stored run to the journal as a function it can run."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, Literal, cast

from apps.amendments.wording import FIRST_SECTIONS, WORDING_STYLES, guess_style, style_in
from apps.amendments.wording.style import WordingStyle
from apps.bills.models import Print
from apps.chambers.snapshot import ChamberSnapshot
from apps.evidence.interface import Holdings
from apps.evidence.retrieval import StoredLibrary
from apps.journal.interface import Journal, Tier, Work, two_step_tiers
from apps.journal.models import Job
from apps.law.bill_law import BillLaw
from apps.law.shelf import HeldSections
from apps.llm.interface import ModelSpec
from apps.personas.persona import Member
from apps.procedures.interface import Outcome, RunSetup
from apps.procedures.settings import S
from apps.procedures.shared.run_context import in_context
from apps.runs.models import Run

KIND = "run"


def style_of(print_: Print) -> WordingStyle:
    """The style in which amendments to a print are worded: the bill's own, or else a guess from its text."""
    if print_.bill.chamber:
        return WORDING_STYLES[print_.bill.chamber]
    if style := style_in(print_.bill.identity_in(print_)):
        return style
    return guess_style([row.section() for row in print_.sections.all()[:FIRST_SECTIONS]], print_.language)


def setup_of(
    print_: Print,
    title: str,
    members: Sequence[Member],
    settings: S,
    specs: Mapping[Tier, ModelSpec],
    holdings: Holdings,
    chamber: ChamberSnapshot | None,
) -> RunSetup[S]:
    kind = cast(Literal["bill", "policy", "question"], print_.bill.kind)
    window = min(spec.window for spec in specs.values())
    return RunSetup(
        title,
        kind,
        print_.read_sections(),
        members,
        settings,
        window,
        style_of(print_),
        print_.language,
        StoredLibrary(holdings, print_.bill_id),
        chamber,
        two_step_tiers(specs),
    )


def setup_for(run: Run) -> RunSetup[Any]:
    specs = run.job.specs
    setup = setup_of(run.print, run.title, run.pool.members(), run.settings, specs, run.holdings, run.chamber)
    law = BillLaw(setup.sections, run.place, HeldSections(run.law.sections())) if run.law else None
    setup = replace(setup, law=law, letters=run.letters)
    return replace(setup, place=run.place, seats_stakeholders=run.seats_stakeholders)


def load(job: Job) -> Work:
    run = Run.objects.select_related("job", "print__bill", "pool").get(pk=job.pk)
    setup = setup_for(run)

    async def work(journal: Journal) -> dict[str, Any]:
        journal = in_context(journal, setup.settings.context, setup.written_in)
        outcome: Outcome = await run.procedure.run(journal, setup)
        outcome.notices += journal.notices()
        return outcome.model_dump(mode="json")

    return work
