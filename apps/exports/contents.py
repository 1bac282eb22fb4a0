"""What an export would hold now, with staff's own words, and whether an earlier one is out of date."""

import hashlib
import json
from dataclasses import dataclass
from functools import cached_property

from apps.accounts.models import User
from apps.amendments.wording import WORDING_STYLES
from apps.desk.bundle import Bundle
from apps.desk.entries import DeskEntry
from apps.desk.models import Package
from apps.exports.comparative_print import law_digest
from apps.exports.kinds import COMPARISONS, MEMOS
from apps.exports.models import Cover, Export
from apps.exports.real_letters import RealLetters
from apps.reader.identity import Identity
from apps.runs.models import Run


def effect_field(entry: DeskEntry) -> str:
    """Named for the amendment's exact words, so that a sentence never outlives them."""
    return f"effect_{entry.fingerprint[:20]}"


@dataclass
class Contents:
    """The amendments of a run or a package, and what staff have written about them."""

    bundle: Bundle
    cover: Cover

    @classmethod
    def of(cls, subject: Run | Package) -> "Contents":
        bundle, cover = Bundle.of(subject), Cover.of(subject)
        for entry in bundle.entries:
            if effect := cover.text(effect_field(entry)):
                entry.amendment.statement, entry.stated_by = effect, cover.author(effect_field(entry))
        return cls(bundle, cover)

    @cached_property
    def identity(self) -> Identity:
        return self.bundle.print.bill.identity_in(self.bundle.print)

    @cached_property
    def letters(self) -> RealLetters:
        return RealLetters(self.bundle)

    @property
    def reviewer(self) -> User | None:
        """Whoever marked the memo as reviewed, if it has not changed since."""
        return self.cover.reviewed_by if self.cover.reviewed_content == self.memo_digest else None

    @property
    def memo_digest(self) -> str:
        # With no run behind it, a memo states the bill's own goal, which can change.
        goal = {} if self.bundle.runs else self.bundle.print.bill.brief
        letters = self.letters.substance if self.letters else []
        return _digest(self._substance, self.cover.text("summary"), goal, *letters)

    def digest(self, kind: str) -> str:
        """It changes whenever a file of that kind would say something else."""
        if kind in COMPARISONS:
            return _digest(self._substance, law_digest(self.bundle.print))
        if kind not in MEMOS:
            return _digest(self._substance)
        return _digest(self.memo_digest, self.cover.words, str(self.reviewer))

    def why_out_of_date(self, export: Export) -> str:
        """Empty if it is not."""
        print_ = export.print
        if print_ and print_.withdrawn:
            return "Its print has been withdrawn."
        if print_ and print_.superseded:
            return "The bill has a later print."
        if export.chamber != self.bundle.style.name:
            return f"Amendments are now worded for the {self.bundle.style.title}."
        if export.card and export.card != self.bundle.card.digest:
            return "Its model has been measured since."
        if export.content and export.content != self.digest(export.kind):
            if export.kind in COMPARISONS:
                return "The amendments or the law on hand have changed since."
            return "The amendments, their tests or the first page have changed since."
        return ""

    @cached_property
    def _substance(self) -> list[object]:
        bundle = self.bundle
        tests = (each.current for each in (bundle.score, *(entry.score for entry in bundle.entries)))
        entries = [
            [each.number, each.fingerprint, each.effect, each.item.status if each.item else ""]
            for each in bundle.entries
        ]
        sources = [str(each.source.pk) for each in tests if each]
        return [str(bundle.print.pk), self.identity, entries, sources, *bundle.print.open_doubts]


def chamber_of(export: Export) -> str:
    return WORDING_STYLES[export.chamber].title


def _digest(*parts: object) -> str:
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()
