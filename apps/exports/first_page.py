"""What the chair reads: the memo's first page, which also opens a finished run's own page."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from pathlib import PurePath
from typing import NamedTuple

from django.contrib.humanize.templatetags.humanize import apnumber
from django.utils.text import capfirst, get_text_list

from apps.amendments.confirmation import Confirmation, GroupGain
from apps.bills.models import Bill
from apps.bills.provisions import whole_text
from apps.desk.entries import DeskEntry
from apps.exports.advice import Advice, named, verdict_today
from apps.exports.contents import Contents
from apps.exports.reservations import MOST_NAMED, Reservations, listed
from apps.procedures.interface import Outcome
from apps.procedures.settings import Settings, lines_in

LONGEST_QUOTED_EFFECT = 240  # characters, of a statement that only quotes the changed words
LONGEST_RECOUNTED = 4  # sections that a count names
TOGETHER = {
    "confirmed": "the package was confirmed",
    "unconfirmed": "the package showed no reliable gain",
    "harmful": "the package was found harmful",
    "untested": "the package has had no test with controls",
}


class Row(NamedTuple):
    """One amendment's line in the table."""

    entry: DeskEntry
    effect: str
    wins: str
    costs: str
    verdict: str


class FirstPage:
    """The findings in the order in which a chair asks for them. Nothing here is ever clipped."""

    def __init__(self, contents: Contents) -> None:
        self.contents = contents
        self.bundle = contents.bundle
        self.advice = Advice(self.bundle)
        self.run = next(iter(self.bundle.runs), None)
        self.outcome: Outcome | None = self.run.outcome if self.run else None
        self.test: Confirmation | None = self.advice.whole.confirmation if self.advice.whole else None
        self.reservations = Reservations(contents, self.advice)

    @property
    def heading(self) -> dict[str, str]:
        cover = self.contents.cover
        lines = {"To": cover.text("to"), "From": cover.text("sender"), "For": cover.text("occasion")}
        return {label: text for label, text in lines.items() if text}

    @property
    def title(self) -> str:
        """Its number and its name. A file's name, or the start of a text, is no title."""
        print_, number = self.bundle.print, self.contents.identity.number
        if print_.bill.kind == Bill.Kind.QUESTION and print_.title.endswith("…"):
            return whole_text(print_.read_sections())
        is_a_name = print_.title != PurePath(print_.file_name).stem and not print_.title.endswith("…")
        name = print_.title.partition("; ")[0] if is_a_name else ""
        return ": ".join(filter(None, (number, name))) or f"Untitled {print_.bill.get_kind_display().lower()}"

    @property
    def gist(self) -> str:
        outcomes = (run.outcome for run in self.bundle.runs if run.print_id == self.bundle.print.pk)
        return self.contents.cover.text("summary") or next(
            (each.gist for each in outcomes if each and each.gist), ""
        )

    @property
    def affected(self) -> Iterator[str]:
        """Who gains and who loses by the bill as printed, by the notes."""
        if self.outcome and self.outcome.gainers:
            yield f"Gaining most: {'; '.join(self.outcome.gainers)}."
        if self.outcome and self.outcome.losers:
            yield f"Losing most: {'; '.join(self.outcome.losers)}."

    @cached_property
    def brief(self) -> Settings:
        """The one that the amendments were made under."""
        return self.run.settings if self.run else Settings.model_validate(self.bundle.print.bill.brief)

    @property
    def goal(self) -> str:
        brief = self.brief
        parts = [brief.purpose or "Wider support. No other goal was stated"]
        if limits := lines_in(brief.constraints):
            parts.append(f"Limits: {'; '.join(each.rstrip('.') for each in limits)}")
        if brief.locked:
            parts.append(f"Locked sections: {brief.locked}")
        if groups := lines_in(brief.support):
            parts.append(f"Support needed: {'; '.join(groups)}")
        return " ".join(map(_sentence, parts))

    @property
    def together(self) -> Iterator[str]:
        """The package's verdict, who comes over and at what price."""
        count, test = len(self.bundle.entries), self.test
        if not count:
            return
        if test is None:
            them = "them together" if count > 1 else "it"
            yield f"No fresh panel has rated {them}, so the gain is not known."
            return
        if count > 1:
            both = "both" if count == 2 else f"all {apnumber(count)}"
            yield f"With {both} in place, {TOGETHER[test.verdict_today]}."
        if not test.of_stakeholders:
            yield f"Of {test.paired} raters, {test.gainers} were better off and {test.losers} worse."
            return
        if over := _names(each for each in test.won if each.comes_over):
            yield f"Won over: {over}."
        if eased := _names(each for each in test.won if each.after <= 0):
            yield f"Less opposed, but not won: {eased}."
        if not over and not eased:
            yield "No opposed group is won over."
        lost = _names(test.lost)
        yield f"Less pleased: {lost}." if lost else "No group that was asked is less pleased."

    @cached_property
    def rows(self) -> list[Row]:
        return [_row(entry) for entry in self.advice.leading]

    @property
    def rated(self) -> str:
        """What the count is of, so that nobody takes it for a vote on the whole bill."""
        sections = self.bundle.amended_sections.values()
        labels = [each.label for each in sections if each.kind != "front"] or [
            each.label for each in sections
        ]
        if len(labels) > LONGEST_RECOUNTED:
            return f"the {len(labels)} amended sections"
        return str(get_text_list(list(labels), "and"))

    @property
    def still_opposed(self) -> str:
        opposed = self.test.opposed if self.test else []
        return listed([each.group for each in opposed], MOST_NAMED + 2)

    @property
    def authorship(self) -> Iterator[str]:
        """Which words on the page are staff's, and who has reviewed it."""
        cover = self.contents.cover
        if author := cover.author("summary"):
            yield f"{author} wrote the summary."
        for author in dict.fromkeys(each.stated_by for each in self.bundle.entries if each.stated_by):
            numbers = [each.number for each in self.bundle.entries if each.stated_by == author]
            yield f"{capfirst(author)} stated the effect of {named(numbers)}."
        if accepted_by := self.reservations.accepted_by:
            yield f"Amendments accepted by {accepted_by}."
        if (reviewer := self.contents.reviewer) and cover.reviewed_at:
            yield f"Reviewed by {reviewer} on {cover.reviewed_at.day} {cover.reviewed_at:%B %Y}."
        else:
            yield "Not reviewed by staff."


def _row(entry: DeskEntry) -> Row:
    """Who wins comes from the stakeholders' ratings where there are any, and else from the explanation."""
    amendment = entry.amendment
    test, explanation = amendment.confirmation, amendment.explanation
    effect = entry.effect
    if not effect:
        is_short = len(amendment.statement) <= LONGEST_QUOTED_EFFECT
        effect = (
            amendment.statement
            if is_short
            else "Nobody has yet stated its effect. Its own page has the words."
        )
    gains, price = (explanation.gains, explanation.price) if explanation else ("", "")
    if gains:
        gains = f"Meant for: {gains}"  # unless ratings show who does gain
    if test and test.of_stakeholders and test.gain is not None:
        gains = _names(test.won) or "No group"
        if test.lost:
            price = f"{_sentence(price) if price else ''} Less pleased: {_names(test.lost)}.".strip()
        price = price or "No group that was asked is less pleased."
    elif test and not explanation:
        gains = test.gaining.group if test.gaining else ""
        price = test.losing.group if test.losing else ""
    return Row(entry, effect, gains or "Not known", price or "Not known", verdict_today(entry))


def _names(groups: Iterable[GroupGain]) -> str:
    return listed([each.group for each in groups], MOST_NAMED)


def _sentence(words: str) -> str:
    return words if words.endswith((".", "!", "?")) else f"{words}."
