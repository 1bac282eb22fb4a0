"""Tests amendments on a fresh panel, which rates the text with each and without. Their choosers never sit."""

import zlib
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from statistics import fmean

from apps.amendments.alteration import Alteration
from apps.amendments.confirmation import Confirmation, Controls, GroupGain, Objection
from apps.amendments.draft import Draft
from apps.amendments.net_changes import drafts_with
from apps.journal.interface import together
from apps.personas.groups import traits_of
from apps.personas.persona import Member
from apps.personas.stakeholders import BENCH, STAKE
from apps.procedures.interface import CallBatch
from apps.procedures.shared.controls import FEWEST_FOR_AN_INTERVAL, controls_from, verdict_on, with_harm
from apps.procedures.shared.gains import paired_gain
from apps.procedures.shared.rating.calls import RatingCalls
from apps.procedures.shared.rating.direct import OPINION
from apps.procedures.shared.rating.interface import RaterAnswer, Raters
from apps.procedures.shared.scoring import quorum
from apps.procedures.shared.working_text import WorkingText

SMALLEST_GROUP = 3
HOLDOUTS = 3
CONTROLS = 2  # versions that are rated beside the amendments
AGAIN, HARMED = "control/again", "control/harm"

Answers = dict[str, RaterAnswer]  # to one version of a text, by the rater's id


def panel_size(wanted: int, pool: int, agents: int) -> int:
    """A pool that cannot spare as many as are wanted gives what it can, if that is still worth having."""
    spare = pool - agents
    if spare >= wanted:
        return wanted if wanted > 1 else 0
    return spare if spare >= FEWEST_FOR_AN_INTERVAL else 0


def panel_notices(wanted: int, seated: int) -> Iterator[str]:
    if seated < wanted:
        outcome = f"so {seated} sat" if seated else "so no amendment was tested"
        yield f"The pool is too small to spare {wanted} confirmers, {outcome}."
    if 0 < seated < FEWEST_FOR_AN_INTERVAL:
        yield f"{seated} confirmers are too few to rely on. It takes at least {FEWEST_FOR_AN_INTERVAL}."


def confirmation_calls(
    calls: RatingCalls, size: int, versions: int, shared: int, task: int, panels: int = 1
) -> list[CallBatch]:
    """For panels of that size, which rate at most so many versions between them, and each its controls."""
    if not size:
        return []
    versions += CONTROLS * panels
    return [
        calls.notes_on_texts(versions),
        calls.ratings(CallBatch(0, size * versions, shared, task, OPINION, size)),
    ]


class Confirmers:
    """One fresh panel that tests changes to a text.

    Each call shows one version as plain text, with nothing to say whether it is the original or a control.
    """

    def __init__(self, raters: Raters, panel: Sequence[Member], path: str = "confirm") -> None:
        """`path` starts the keys of its calls."""
        self._raters = raters
        self._panel = panel
        self._path = path
        self._of_stakeholders = all(member.bench == BENCH for member in panel)
        self._answers: dict[str, Answers] = {}
        self._controlled = ""  # the key of the printed text that the controls are made from

    async def test(self, changes: Mapping[str, Sequence[Alteration]]) -> list[Confirmation]:
        """A change too long for one prompt is rated in parts, and each rater's ratings are averaged."""
        texts: dict[str, list[Draft]] = {}
        pairs: list[list[tuple[str, str]]] = []
        for name, alterations in changes.items():
            pairs.append([])
            for number, part in enumerate(parts_of(self._raters.working_text, alterations)):
                keys = [draft.provision.key for draft in part]
                shown = keys[0] if len(keys) == 1 else f"{keys[0]}+{zlib.crc32(' '.join(keys).encode())}"
                before, after = f"{shown}/original", f"{name}/{number}"
                pairs[-1].append((before, after))
                texts[before] = [Draft.of(draft.provision) for draft in part]
                texts[after] = part
        if not self._controlled:
            self._controlled, printed = next(iter(texts.items()))
            texts[AGAIN] = printed
            texts[HARMED] = [*printed[:-1], with_harm(printed[-1])]
        new = [key for key in texts if key not in self._answers]
        rating = (self._rate(key, texts[key]) for key in new)
        answers = await together(rating, at_once=self._raters.journal.concurrency)
        self._answers |= zip(new, answers, strict=True)
        controls = self._controls()
        return [self._compare(parts, controls) for parts in pairs]

    async def _rate(self, key: str, drafts: Sequence[Draft]) -> Answers:
        afresh = key == AGAIN
        answers = await together(
            self._raters.on_version(f"{self._path}/{key}/{member.id}", drafts, member, afresh)
            for member in self._panel
        )
        return {member.id: each for member, each in zip(self._panel, answers, strict=True) if each}

    def _controls(self) -> Controls:
        first, again, harmed = (_averaged([self._answers[key]]) for key in (self._controlled, AGAIN, HARMED))
        calls = f"{self._path}/{AGAIN}/", f"{self._path}/{HARMED}/"
        return controls_from(first, again, harmed, len(self._panel), calls)

    def _compare(self, keys: Sequence[tuple[str, str]], controls: Controls) -> Confirmation:
        parts = [(self._answers[before], self._answers[after]) for before, after in keys]
        before = _averaged([original for original, _ in parts])
        after = _averaged([amended for _, amended in parts])
        rated = {}
        for member in self._panel:
            was, now = before.get(member.id), after.get(member.id)
            if was is not None and now is not None:
                rated[member.id] = was, now
        found = Confirmation(asked=len(self._panel), paired=len(rated), before=before, after=after)
        found.calls = [(f"{self._path}/{before}/", f"{self._path}/{after}/") for before, after in keys]
        found.of_stakeholders = self._of_stakeholders
        found.panel = [member.id for member in self._panel]
        if len(rated) < quorum(len(self._panel)):
            return found
        found.differences = differences = {rater: round(now - was, 9) for rater, (was, now) in rated.items()}
        gain = paired_gain(list(differences.values()))
        found.controls = controls
        found.verdict, found.doubt = verdict_on(gain, len(rated), controls)
        found.gain, found.low, found.high = gain
        found.gainers = sum(each > 0 for each in differences.values())
        found.losers = sum(each < 0 for each in differences.values())
        paired = [member for member in self._panel if member.id in rated]
        by_group = _by_stake(paired) if self._of_stakeholders else _by_trait(paired, traits_of(self._panel))
        found.groups = _gains(by_group, rated)

        def objection(member: Member) -> Objection:
            lowest = min((answers[member.id] for _, answers in parts), key=lambda answer: answer.rating or 0)
            loss = differences[member.id]
            _, rating = rated[member.id]
            return Objection(
                persona=member.name, loss=loss, rating=rating, reason=lowest.reason, call=lowest.call
            )

        worst = min(paired, key=lambda member: differences[member.id])
        if differences[worst.id] < 0:
            found.objection = objection(worst)
        against = sorted(
            (each for each in paired if rated[each.id][1] < 0), key=lambda each: rated[each.id][1]
        )
        found.holdouts = [objection(member) for member in against[:HOLDOUTS]]
        return found


def _averaged(parts: Sequence[Answers]) -> dict[str, float | None]:
    found: dict[str, float | None] = {}
    for rater in parts[0]:
        if not all(rater in answers for answers in parts):
            continue
        ratings = [rating for answers in parts if (rating := answers[rater].rating) is not None]
        found[rater] = round(fmean(ratings), 9) if len(ratings) == len(parts) else None
    return found


def _by_stake(members: Sequence[Member]) -> dict[str, list[str]]:
    """The ids of those in each group."""
    found = defaultdict(list)
    for member in members:
        found[member.attributes[STAKE]].append(member.id)
    return found


def _by_trait(members: Sequence[Member], traits: Sequence[str]) -> dict[str, list[str]]:
    found = defaultdict(list)
    for trait in traits:
        for member in members:
            if trait in member.attributes:
                found[f"{trait}: {member.attributes[trait]}"].append(member.id)
    return {name: ids for name, ids in found.items() if len(ids) >= SMALLEST_GROUP}


def _gains(groups: Mapping[str, list[str]], rated: Mapping[str, tuple[float, float]]) -> list[GroupGain]:
    gains = []
    for name, ids in groups.items():
        pairs = [rated[each] for each in ids]
        gain, after = fmean(now - was for was, now in pairs), fmean(now for _, now in pairs)
        gains.append(GroupGain(group=name, raters=len(ids), gain=round(gain, 9), after=round(after, 9)))
    return sorted(gains, key=lambda group: group.gain)


def parts_of(working_text: WorkingText, alterations: Sequence[Alteration]) -> Iterator[list[Draft]]:
    """The changed provisions, in groups that each fit one prompt.

    A change to the long title only follows from the others, so it is not rated beside them.
    """
    drafts = drafts_with(working_text.provisions, alterations)
    part: list[Draft] = []
    used = 0
    for draft in [each for each in drafts if each.provision.section.kind != "front"] or drafts:
        size = max(len(draft.text), len(Draft.of(draft.provision).text))
        if part and used + size > 2 * working_text.room:
            yield part
            part = []
            used = 0
        part.append(draft)
        used += size
    if part:
        yield part
