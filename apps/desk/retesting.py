"""Puts an amendment or a package to a fresh panel, as a journaled job."""

import secrets
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from random import Random
from typing import Any, ClassVar, NamedTuple

from django.core.exceptions import ValidationError
from django.db import transaction

from apps.accounts import access, audit
from apps.accounts.access import Ability
from apps.accounts.models import User
from apps.amendments.alteration import Alteration
from apps.amendments.draft import Draft
from apps.bills.models import Bill, Print
from apps.desk.bundle import Bundle
from apps.desk.entries import DeskEntry, entries_of
from apps.desk.models import Item, Package, Retest
from apps.desk.reading_cache import fingerprint, text_of
from apps.evidence.interface import Library, NoLibrary
from apps.evidence.models import FrozenHoldings
from apps.evidence.retrieval import StoredLibrary
from apps.journal.actions import Caps, create_job
from apps.journal.admission import admit
from apps.journal.interface import JobFailedError, Journal, Tier, Work, two_step_tiers
from apps.journal.models import Job
from apps.law.extracts import LawExtracts
from apps.law.stored import held_law
from apps.llm.catalogue import destination
from apps.llm.interface import ModelSpec
from apps.personas.balance import balanced_panel
from apps.personas.models import FrozenPool, Pool
from apps.personas.persona import Member
from apps.personas.publics import Public, public_of
from apps.personas.stakeholders import Stakeholders
from apps.procedures.forecast import Forecast
from apps.procedures.interface import Estimate
from apps.procedures.shared.confirming import CONTROLS, confirmation_calls, parts_of
from apps.procedures.shared.impact.note import CORRECTIONS
from apps.procedures.shared.persona_evidence import LibraryEvidence, usual_length
from apps.procedures.shared.rating import raters_for
from apps.procedures.shared.rating.calls import RatingCalls
from apps.procedures.shared.rating.direct import rating_prompt
from apps.procedures.shared.room import WindowShare
from apps.procedures.shared.run_context import in_context
from apps.procedures.shared.two_panels import TwoPanels, largest_stakeholder_panel
from apps.procedures.shared.working_text import WorkingText
from apps.runs.models import Run
from apps.runs.work import setup_for, style_of

TEXT_SHARE = WindowShare(Fraction(3, 4))
KIND = "retest"


class Selection(NamedTuple):
    """Amendments of one bill that a panel is to test one by one."""

    bill: Bill
    items: Sequence[Item]


@dataclass
class RetestPlan:
    """A re-test that is not yet started: what is to be tested, by whom, and at what cost."""

    subject: Item | Package | Selection
    named_pool: Pool | None  # None for the bill's own public, with its run's stakeholders
    spec: ModelSpec
    size: int
    given_caps: Caps
    kind: ClassVar[str] = KIND

    @cached_property
    def entries(self) -> list[DeskEntry]:
        if isinstance(self.subject, Item):
            if self.subject.broken:
                raise ValidationError("It has no place in the current print, so it cannot be tested.")
            return entries_of([self.subject], style_of(self.subject.print))
        assert isinstance(self.subject, Package)
        bundle = Bundle.of(self.subject)
        if bundle.conflicts or not bundle.entries:
            problem = bundle.conflicts[0] if bundle.conflicts else "Nothing is left in this package."
            raise ValidationError(f"{problem} Change the package first.")
        return bundle.entries

    @cached_property
    def print(self) -> Print:
        assert self.entries[0].item
        return self.entries[0].item.print

    @property
    def alterations(self) -> list[Alteration]:
        return [each for entry in self.entries for each in entry.amendment.alterations]

    @cached_property
    def pool(self) -> Pool | Public:
        bill = self.subject.bill
        return self.named_pool or public_of(bill.workspace, bill.identity.place)

    @cached_property
    def stakeholders(self) -> Stakeholders | None:
        """Those of the run behind it, if they fit this print. Only those who did not deliberate are asked."""
        run = run_behind(self.subject)
        if self.named_pool or not run or not run.outcome or run.print_id != self.print.pk:
            return None
        return run.outcome.stakeholders

    @property
    def summary(self) -> str:
        """So that the panel knows as much of the bill as the one before it did."""
        outcomes = (
            each.run.outcome for each in self.entries if each.run and each.run.print_id == self.print.pk
        )
        return next((outcome.summary for outcome in outcomes if outcome and outcome.summary), "")

    @cached_property
    def eligible(self) -> list[Member]:
        return uninvolved_in(self.pool, {entry.run for entry in self.entries if entry.run})

    @property
    def specs(self) -> dict[Tier, ModelSpec]:
        return {"cheap": self.spec, "strong": self.spec}

    @cached_property
    def evidence(self) -> FrozenHoldings | None:
        """What the run's own panel could draw on."""
        run = run_behind(self.subject)
        return run.evidence if run else None

    @property
    def concurrency(self) -> int:
        return self.spec.concurrency

    @property
    def destinations(self) -> dict[str, str]:
        return {self.spec.name: destination(self.spec)}

    @property
    def caps(self) -> Caps:
        return self.given_caps.or_else(self.forecast.caps)

    @property
    def shown(self) -> list[object]:
        """All that the review page rests on. If any of it changes, the page is shown again."""
        panel = [self.pool.name, self.eligible, self.size, self.stakeholders]
        return [self.forecast, self.caps, self.spec, panel, self.print.pk, self.alterations, self.summary]

    @cached_property
    def forecast(self) -> Forecast:
        """Raises ValidationError if the test cannot be held."""
        self.given_caps.check([self.spec])
        admit(self.subject.bill.workspace, self.subject.bill.about, [self.spec])
        if len(self.eligible) < self.size:
            problem = f"This pool has only {len(self.eligible)} personas who had no part in choosing this."
            raise ValidationError({"size": f"{problem} Seat fewer, or choose a larger pool."})
        return Forecast.of(self.estimate(), self.specs, self.concurrency)

    @cached_property
    def working_text(self) -> WorkingText:
        return _working_text(self.print, "", self.summary, self.spec)

    def parts_for(self, entries: Sequence[DeskEntry]) -> list[list[Draft]]:
        """The texts that a panel would rate to test these together. Raises ValidationError if it cannot."""
        provisions = {each.section.key for each in self.working_text.provisions}
        if missed := {each.amendment.alteration.section for each in entries} - provisions:
            raise ValidationError(f"{entries[0].text.sections[missed.pop()].label} is never put to a panel.")
        alterations = [each for entry in entries for each in entry.amendment.alterations]
        parts = list(parts_of(self.working_text, alterations))
        if self.shared_length(parts) > TEXT_SHARE.room(self.spec.window):
            raise ValidationError({"model": "The amended text is too long for this model's window."})
        return parts

    def shared_length(self, parts: Sequence[Sequence[Draft]]) -> int:
        longest = max(sum(len(draft.text) for draft in part) for part in parts)
        return len(rating_prompt("", self.eligible[0]).system) + len(self.summary) + longest

    def stored(self) -> dict[str, Any]:
        """What the re-test keeps of the words that it tests."""
        return {
            "item": self.subject if isinstance(self.subject, Item) else None,
            "package": self.subject if isinstance(self.subject, Package) else None,
            "alterations": [each.model_dump(mode="json") for each in self.alterations],
            "fingerprint": fingerprint(text_of(self.print.pk), self.alterations),
        }

    def estimate(self) -> Estimate:
        return self.estimate_for(self.parts_for(self.entries))

    def estimate_for(self, parts: Sequence[Sequence[Draft]]) -> Estimate:
        prompt, shared = rating_prompt("", self.eligible[0]), self.shared_length(parts)
        task = len(prompt.task) + usual_length(_library(self.evidence, self.print), self.spec.window)
        changed = [draft.provision for part in parts for draft in part]
        calls = RatingCalls(two_step_tiers(self.specs), changed, shared, self.working_text.law)
        # Each provision has a note as printed and as amended, and the controls have one on each of theirs.
        notes = (2 + CONTROLS) * len(changed)
        _, ratings = confirmation_calls(calls, self.size, 2 * len(parts), shared, task)
        # Amendments to one provision share the ratings of it as printed.
        printed = {tuple(draft.provision.key for draft in part) for part in parts}
        versions = len(printed) + len(parts) + CONTROLS
        batches = [
            calls.notes_on_texts(notes),
            ratings._replace(fewest=self.size if calls.in_two_steps else self.size * versions),
        ]
        speakers = largest_stakeholder_panel(self.size) if self.stakeholders else 0
        batches += confirmation_calls(calls, speakers, 2 * len(parts), shared, task)[1:]
        rare = calls.rare_calls(notes, notes * (self.size + speakers), len(self.alterations) + 1)
        return Estimate(batches, 2, 2, "", rare_calls=rare)


def uninvolved_in(pool: Pool | Public, runs: Iterable[Run]) -> list[Member]:
    """The personas who had no part in these runs' choices: by name, as the pool may have changed."""
    choosers = set()
    for run in runs:
        ids = run.outcome.choosers if run.outcome else set()
        choosers |= {member.name for member in run.pool.members() if member.id in ids}
    return [member for member in pool.members() if member.name not in choosers]


def run_behind(subject: Item | Package | Selection) -> Run | None:
    """The newest run that proposed any of it. Amendments that are tested side by side share none."""
    if isinstance(subject, Selection):
        return None
    items = [subject] if isinstance(subject, Item) else subject.items.all()
    return Run.objects.filter(items__in=items).first()


def start_retest(actor: User, plan: RetestPlan) -> Retest:
    bill = plan.print.bill
    seed = secrets.randbelow(10**6)
    access.require(actor, Ability.WORK, bill.workspace_id)
    caps = plan.caps
    run = run_behind(plan.subject)
    retest = Retest(
        print=plan.print,
        **plan.stored(),
        title=bill.title,
        summary=plan.summary,
        context=run.settings.context if run else "",
        language=setup_for(run).written_in if run else "",
        evidence=plan.evidence,
        pool=FrozenPool.of(plan.pool.members()),
        pool_name=plan.pool.name,
        panel=[member.id for member in balanced_panel(plan.eligible, plan.size, Random(seed))],
        stored_stakeholders=plan.stakeholders.model_dump(mode="json") if plan.stakeholders else None,
    )
    with transaction.atomic():
        retest.job = create_job(
            actor,
            bill.workspace,
            plan.kind,
            specs=plan.specs,
            seed=seed,
            concurrency=plan.concurrency,
            about=bill.hold(),
            caps=caps,
        )
        if run and run.print_id == plan.print.pk and CORRECTIONS in run.job.adjustments:
            # Or the model would write again the note that staff put right.
            retest.job.adjustments = {CORRECTIONS: run.job.adjustments[CORRECTIONS]}
            retest.job.save(update_fields=["adjustments"])
        retest.save(force_insert=True)
        audit.record(actor, "start", retest, bill.workspace_id)
    return retest


def load(job: Job) -> Work:
    retest = Retest.objects.select_related("print__bill", "pool").get(pk=job.pk)
    seat = seating(retest, job)
    alterations = [Alteration.model_validate(each) for each in retest.alterations]

    async def work(journal: Journal) -> dict[str, Any]:
        panels, _ = seat(journal)
        (found,) = await panels.test({"amended": alterations})
        if found.gain is None:
            raise JobFailedError(f"Only {found.paired} of {found.asked} personas rated both versions.")
        return found.model_dump(mode="json")

    return work


def seating(retest: Retest, job: Job) -> Callable[[Journal], tuple[TwoPanels, WorkingText]]:
    """Reads the database now. What it returns seats the panels, once the job has its journal."""
    working_text = _working_text(retest.print, retest.title, retest.summary, job.specs["cheap"])
    panel = [member for member in retest.pool.members() if member.id in retest.panel]
    library = _library(retest.evidence, retest.print)
    window = job.specs["cheap"].window

    def seat(journal: Journal) -> tuple[TwoPanels, WorkingText]:
        journal = in_context(journal, retest.context, retest.language)
        text = working_text
        if library.holdings.papers:
            text = replace(text, persona_evidence=LibraryEvidence(journal, library, window))
        return TwoPanels(raters_for(journal, text), panel, retest.stakeholders), text

    return seat


def _library(evidence: FrozenHoldings | None, print_: Print) -> Library:
    return StoredLibrary(evidence.holdings(), print_.bill_id) if evidence else NoLibrary()


def _working_text(print_: Print, title: str, summary: str, spec: ModelSpec) -> WorkingText:
    sections = print_.read_sections()
    law = LawExtracts(held_law(print_))
    return replace(WorkingText.read(title, sections, spec.window), summary=summary, law=law)
