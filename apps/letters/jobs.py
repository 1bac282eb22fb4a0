"""The job in which a model reads a bill's letters. Each one's positions are stored once it is read."""

import secrets
from dataclasses import dataclass
from functools import cached_property
from typing import Any
from uuid import UUID

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import F, QuerySet

from apps.accounts import access, audit
from apps.accounts.access import Ability
from apps.accounts.models import User
from apps.bills.models import Bill, Print
from apps.journal.actions import NO_CAPS, Caps, create_job
from apps.journal.admission import admit
from apps.journal.interface import Journal, Tier, Work, together
from apps.journal.models import Job
from apps.journal.outages import retry_through_outage
from apps.letters.asking import FRAME, TAG_LENGTH, Finding, LetterText, PositionFinder
from apps.letters.models import Letter, LetterJob, Position
from apps.letters.sentences import Sentence, sentences_in
from apps.llm.catalogue import destination
from apps.llm.interface import ModelSpec
from apps.procedures.forecast import Forecast
from apps.procedures.interface import CallBatch, Estimate

KIND = "letters"
USUAL_REPLY = 250  # characters, and a third as many again as the words that it is on


def to_read(bill: Bill) -> QuerySet[Letter]:
    """Form letters come first, as each speaks for many, in case the cap is reached."""
    unread = bill.letters.filter(status=Letter.Status.READY).exclude(progress=Letter.Progress.READ)
    return unread.prefetch_related("form").order_by("-is_form", "-file", *Letter._meta.ordering or ())


def text_of(letter: Letter) -> LetterText:
    if letter.form:
        own = [
            Sentence(start, end, text)
            for (start, end), text in zip(letter.own_words, letter.own_sentences, strict=True)
        ]
        return LetterText(own, letter.text, letter.form.text)
    is_unsigned_file = bool(letter.file) and not (letter.writer or letter.organisation)
    return LetterText(sentences_in(letter.text), letter.text, asks_who=is_unsigned_file)


@dataclass(frozen=True)
class LetterPlan:
    """What reading a bill's unread letters would take."""

    print: Print
    spec: ModelSpec
    wanted_caps: Caps = NO_CAPS

    def check(self) -> None:
        bill = self.print.bill
        if LetterJob.under_way(bill):
            raise ValidationError("These letters are being read already. Let that finish, or cancel it.")
        if not self.letters:
            raise ValidationError("No letter is waiting to be read.")
        self.wanted_caps.check([self.spec])
        admit(bill.workspace, bill.about, [self.spec])

    @cached_property
    def letters(self) -> list[Letter]:
        return list(to_read(self.print.bill))

    @cached_property
    def forecast(self) -> Forecast:
        finder = PositionFinder(
            self.print.bill.title, self.print.read_sections(), self.print.language, self.spec
        )
        texts = {_identity(text): text for text in map(text_of, self.letters)}
        parts = [part for text in texts.values() for part in finder.parts_of(text)]
        lengths = [sum(len(each.text) + TAG_LENGTH for each in part) for part in parts]
        usual = sum(lengths) // len(lengths)
        # The longest is a batch of its own, so that the cap has room for the dearest call.
        batches = [
            CallBatch(
                calls,
                calls,
                len(finder.shared),
                FRAME + finder.nearest_room + size,
                USUAL_REPLY + size // 3,
                len(parts),
            )
            for calls, size in ((len(parts) - 1, usual), (1, max(lengths)))
        ]
        return Forecast.of(Estimate(batches, 1, 1, ""), self.specs, self.concurrency)

    @property
    def specs(self) -> dict[Tier, ModelSpec]:
        return {"cheap": self.spec}

    @property
    def concurrency(self) -> int:
        return self.spec.concurrency

    @property
    def destinations(self) -> dict[str, str]:
        return {self.spec.name: destination(self.spec)}

    @property
    def caps(self) -> Caps:
        return self.wanted_caps.or_else(self.forecast.caps)

    @property
    def shown(self) -> list[object]:
        """All that a review of it rests on."""
        return [self.print.pk, self.spec, self.forecast, self.caps, [each.pk for each in self.letters]]


def _identity(text: LetterText) -> tuple[object, ...]:
    return text.form_letter, text.asks_who, *(each.text for each in text.sentences)


def start_reading(actor: User, plan: LetterPlan) -> LetterJob:
    bill = plan.print.bill
    access.require(actor, Ability.WORK, bill.workspace_id)
    plan.check()
    caps = plan.caps  # worked out before the lock, as it goes through every letter
    with transaction.atomic():
        about = bill.hold()
        plan.check()
        job = create_job(
            actor,
            bill.workspace,
            KIND,
            specs=plan.specs,
            seed=secrets.randbelow(10**6),
            concurrency=plan.concurrency,
            caps=caps,
            about=about,
        )
        started = LetterJob.objects.create(
            job=job, print=plan.print, title=bill.title, total=len(plan.letters)
        )
        planned = to_read(bill).filter(pk__in=[each.pk for each in plan.letters])
        planned.update(read_in=started, progress=Letter.Progress.WAITING, problem="")
        audit.record(actor, "start", started, bill.workspace_id)
    return started


def load(job: Job) -> Work:
    reading = LetterJob.objects.select_related("print__bill").get(pk=job.pk)
    print_ = reading.print
    finder = PositionFinder(reading.title, print_.read_sections(), print_.language, job.specs["cheap"])
    waiting = to_read(print_.bill).filter(read_in=reading, progress=Letter.Progress.WAITING)
    texts = {each.pk: text_of(each) for each in waiting}

    async def work(journal: Journal) -> dict[str, Any]:
        async def read(letter_id: UUID) -> None:
            await retry_through_outage(
                store, reading, letter_id, await finder.find(journal, texts[letter_id])
            )

        await together(map(read, texts), at_once=2 * journal.concurrency)
        return {}

    return work


@transaction.atomic
def store(reading: LetterJob, letter_id: UUID, found: Finding) -> None:
    """What staff have written stands, and the model's positions on those sections give way to it."""
    waiting = reading.letters.filter(pk=letter_id, progress=Letter.Progress.WAITING)
    # Every change to letters locks their bill first.
    Bill.objects.select_for_update(no_key=True).filter(pk=reading.print.bill_id).exists()
    letter = waiting.first()
    if letter is None:  # staff have deleted it, or read it themselves
        return
    LetterJob.objects.filter(pk=reading.pk).update(done=F("done") + 1)
    if found.problem:
        waiting.update(progress=Letter.Progress.UNREAD, problem=found.problem)
        return
    letter.positions.filter(checked_by=None).delete()
    by_staff = list(letter.positions.all())
    positions = []
    for section, stance, asks, start, end, doubt, call in found.positions:
        if not any(each.section == section or (each.start, each.end) == (start, end) for each in by_staff):
            position = Position(
                letter=letter,
                print=reading.print,
                section=section,
                stance=stance,
                asks=asks,
                doubt=doubt,
                call=call,
            )
            position.quote(start, end)
            positions.append(position)
    Position.objects.bulk_create(positions)
    waiting.update(
        progress=Letter.Progress.READ,
        writer=letter.writer or found.writer,
        organisation=letter.organisation or found.organisation,
    )
