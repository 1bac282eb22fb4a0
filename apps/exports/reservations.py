"""Whatever undermines a memo's recommendation, and how far it can be trusted. All of it goes on page one."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from django.template.defaultfilters import pluralize
from django.utils.text import get_text_list

from apps.accuracy.card import TrackRecord
from apps.desk.models import Item, Step
from apps.exports.advice import Advice, named, verdict_today
from apps.exports.contents import Contents
from apps.law.effects import altered_sections, effect_of
from apps.law.stored import law_of
from apps.personas.publics import PLACELESS
from apps.procedures.settings import lines_in

MOST_NAMED = 3  # groups in one sentence, past which they are counted


def listed(names: Sequence[str], most: int) -> str:
    """With semicolons, as a group's own name may have “and” in it."""
    if len(names) > most + 1:
        return f"{'; '.join(names[:most])}; and {len(names) - most} more"
    return "; ".join(names)


class Reservations:
    """The sentences under “Before you act” and “How far to trust it”."""

    def __init__(self, contents: Contents, advice: Advice) -> None:
        self._bundle = contents.bundle
        self._advice = advice
        self._outcomes = [run.outcome for run in self._bundle.runs if run.outcome]

    @property
    def before_acting(self) -> list[str]:
        return list(dict.fromkeys([*self._on_the_tests(), *self._on_the_words(), *self._on_the_work()]))

    def _on_the_tests(self) -> Iterator[str]:
        entries = self._bundle.entries
        whole = self._advice.whole.confirmation if self._advice.whole else None
        doubted = defaultdict(list)
        for entry in entries:
            if (test := entry.amendment.confirmation) and test.doubt:
                doubted[test.doubt].append(entry.number)
        for doubt, numbers in doubted.items():
            yield f"On {named(numbers)}: {doubt}"
        if whole and whole.doubt and whole.doubt not in doubted:
            yield f"On the package: {whole.doubt}"
        if uncontrolled := named(
            [each.number for each in entries if verdict_today(each) != each.amendment.verdict]
        ):
            yield f"The test of {uncontrolled} had no controls, which confirming now takes."
        if stale := named([each.number for each in entries if each.score.outdated]):
            yield f"The text has changed since the last test of {stale}."
        if whole:
            rated = {each.group: each for each in whole.groups if whole.of_stakeholders}
            for name in self._needed():
                if name not in rated:
                    yield f"You need “{name}”, who were not asked about these amendments."
                elif rated[name].after <= 0:
                    yield f"You need “{name}”, who are still not in favour."

    def _needed(self) -> list[str]:
        """The groups whose support is needed, by the names under which they sat."""
        run = next(iter(self._bundle.runs), None)
        if run and run.outcome and (found := run.outcome.stakeholders):
            return [each.name for each in (*found.groups, *found.unvoiced) if each.needed]
        return lines_in(run.settings.support) if run else []

    def _on_the_words(self) -> Iterator[str]:
        entries, print_ = self._bundle.entries, self._bundle.print
        for entry in self._advice.leading:
            uses = (use.citation for flag in entry.conforming_flags for use in flag.uses)
            if places := listed(list(dict.fromkeys(uses)), MOST_NAMED):
                yield f"Amendment {entry.number} may need conforming changes in: {places}."
        if flagged := named([each.number for each in self._advice.further if each.conforming_flags]):
            yield f"Other passages may need conforming changes for {flagged}."
        law = law_of(print_)
        for entry in entries:
            if failures := effect_of(law, altered_sections(law, entry.amendment.alterations)).failures:
                yield f"Amendment {entry.number} would make an instruction fail. {failures[0].explained}"
        if unaccepted := named(
            [each.number for each in entries if each.item and each.item.status == Item.Status.OPEN]
        ):
            yield f"Nobody has yet accepted {unaccepted} on review."
        if print_.undone:
            yield "Staff have undone a correction that this reading of the bill had."
        elif print_.withdrawn:
            yield "This print has been withdrawn."
        elif print_.superseded:
            yield "The bill has a later print."
        if mended := sum(each.action == "mend" for each in print_.corrections):
            yield f"Staff mended misread words in {mended} place{pluralize(mended)}."
        counsel = next((each.counsel for each in self._outcomes if each.counsel), None)
        if counsel and (count := len(counsel.questions)):
            own = sum(each.as_amended for each in counsel.questions)
            on_amendments = f", {own} of them on amended passages" if own else ""
            yield f"A model raised {count} question{pluralize(count)} for counsel{on_amendments}."

    def _on_the_work(self) -> Iterator[str]:
        yield from self._bundle.print.warnings
        yield from (sentence for each in self._outcomes for sentence in each.reservations)
        stakeholders = next((each.stakeholders for each in self._outcomes if each.stakeholders), None)
        if stakeholders and (count := len(stakeholders.unvoiced) + stakeholders.more_unvoiced):
            weightiest = "; ".join(each.name for each in stakeholders.unvoiced[:MOST_NAMED])
            among = f"{count} affected groups, among them" if count > MOST_NAMED else "these affected groups"
            yield f"Nobody spoke for {among}: {weightiest}."
        if others := sum(len(each.notices) - len(each.reservations) for each in self._outcomes):
            yield f"The run has {others} further note{pluralize(others)} on how it went."

    @property
    def trust(self) -> Iterator[str]:
        yield from self._on_who_sat()
        whole = self._advice.whole.confirmation if self._advice.whole else None
        if whole and (controls := whole.controls):
            drift = (
                ""
                if controls.drift is None
                else f", and asking twice moved their mean by {controls.drift:.2f}"
            )
            rejecting = f"{controls.rejected_harm} of {controls.rated_harm}"
            yield f"As controls, {rejecting} rejected a plainly harmful change{drift}."
        card = self._bundle.card
        for record in card.standings:
            yield _on_a_model(record, "One model" if len(card.standings) > 1 else "The model")
        if card.missing:
            yield card.missing

    def _on_who_sat(self) -> Iterator[str]:
        run = next(iter(self._bundle.runs), None)
        if run is None or run.outcome is None:
            return
        if run.stored_house:
            yield f"The chamber is “{run.pool_name}”."
            return
        if stakeholders := run.outcome.stakeholders:
            count = len(stakeholders.drafted)
            groups = f"{count} group{pluralize(count)}"
            yield f"Stakeholders were drafted for {groups}, which count alike whatever their size."
            if seated := len(stakeholders.groups) - count:
                yield f"{seated} more {pluralize(seated, 'was,were')} simulated from real letters."
        if run.pool_name == PLACELESS:
            why = (
                f"there are no census data for {run.place}" if run.place else "the bill's place is not known"
            )
            yield f"The public are placeless, as {why}."
        else:
            who = "public" if run.seats_stakeholders else "personas"
            yield f"The {who} were drawn from “{run.pool_name}”."

    @property
    def accepted_by(self) -> str:
        entries = self._bundle.entries
        accepted = [each.item for each in entries if each.item and each.item.status == Item.Status.ACCEPTED]
        steps = Step.objects.filter(item__in=accepted, action="accepted it").select_related("actor")
        last_to_accept = {step.item_id: str(step.actor) for step in steps}
        names = get_text_list(sorted(set(last_to_accept.values())), "and")
        if not accepted:
            return ""
        if len(accepted) < len(entries):
            return f"{names} ({len(accepted)} of {len(entries)} amendments)"
        return str(names)


def _on_a_model(record: TrackRecord, subject: str) -> str:
    if not record.check and not record.backtests:
        return f"{subject} has not been tested, on cases with obvious answers or against real people."
    return f"{subject}'s record: {record.in_brief}."
