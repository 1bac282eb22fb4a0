"""Tests amendments on a fresh panel, which rates the text with each and without. Their choosers never sit."""

import zlib
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from statistics import fmean
from typing import NamedTuple

from apps.amendments.alteration import Alteration
from apps.amendments.confirmation import Confirmation, GroupGain, Objection
from apps.amendments.draft import Draft
from apps.amendments.net_changes import drafts_with
from apps.amendments.quotations import QuotationChecker
from apps.bills.background import Background
from apps.journal.interface import Journal, together
from apps.personas.groups import traits_of
from apps.personas.persona import Member
from apps.procedures.shared.gains import paired_gain
from apps.procedures.shared.opinion import Opinion, rating_prompt
from apps.procedures.shared.prompting import PROMPTS
from apps.procedures.shared.scoring import quorum
from apps.procedures.shared.working_text import WorkingText, sources_of

FEWEST_FOR_AN_INTERVAL = 12
SMALLEST_GROUP = 3
HOLDOUTS = 3


class RaterAnswer(NamedTuple):
    """One confirmer's rating of one version, with the key of the call that gave it."""

    rating: float | None
    reason: str
    call: str


Answers = dict[str, RaterAnswer]  # to one version of a text, by the rater's id


def panel_size(wanted: int, pool: int, agents: int) -> int:
    """A pool that cannot spare as many as are wanted gives what it can, if that is still worth having."""
    spare = pool - agents
    if spare >= wanted:
        return wanted if wanted > 1 else 0
    return spare if spare >= FEWEST_FOR_AN_INTERVAL else 0


class Confirmers:
    """A fresh panel that tests changes to a text.

    Each call shows one version as plain text, with nothing to say whether it is the original.
    """

    def __init__(self, journal: Journal, working_text: WorkingText, panel: Sequence[Member]) -> None:
        self._journal = journal
        self._working_text = working_text
        self._panel = panel
        self._answers: dict[str, Answers] = {}

    async def test(self, changes: Mapping[str, Sequence[Alteration]]) -> list[Confirmation]:
        """A change too long for one prompt is rated in parts, and each rater's ratings are averaged."""
        texts: dict[str, list[Draft]] = {}
        pairs: list[list[tuple[str, str]]] = []
        for name, alterations in changes.items():
            pairs.append([])
            for number, part in enumerate(parts_of(self._working_text, alterations)):
                keys = [draft.provision.key for draft in part]
                shown = keys[0] if len(keys) == 1 else f"{keys[0]}+{zlib.crc32(' '.join(keys).encode())}"
                before, after = f"{shown}/original", f"{name}/{number}"
                pairs[-1].append((before, after))
                texts[before] = [Draft.of(draft.provision) for draft in part]
                texts[after] = part
        new = [key for key in texts if key not in self._answers]
        rating = (self._rate(key, texts[key]) for key in new)
        self._answers |= zip(new, await together(rating, at_once=self._journal.concurrency), strict=True)
        return [self._compare(parts) for parts in pairs]

    async def _rate(self, key: str, drafts: Sequence[Draft]) -> Answers:
        background = Background() if len(drafts) > 1 else self._working_text.background(drafts[0].provision)
        shared = PROMPTS.part(
            "version", working_text=self._working_text, drafts=drafts, background=background
        )
        sources = sources_of((draft.provision for draft in drafts), background)
        checker = QuotationChecker([shared, self._working_text.context])

        async def answer(member: Member) -> RaterAnswer | None:
            evidence = await self._working_text.persona_evidence.on(
                [draft.provision for draft in drafts], member
            )
            prompt = rating_prompt(shared, member, sources)
            call = f"confirm/{key}/{member.id}"
            if opinion := await self._journal.ask(call, *evidence.asking(prompt, Opinion)):
                shown = checker.besides([*evidence.texts, member.description])
                return RaterAnswer(opinion.rating, shown.check(opinion.reason), call)
            return None

        answers = await together(map(answer, self._panel))
        return {member.id: each for member, each in zip(self._panel, answers, strict=True) if each}

    def _compare(self, keys: Sequence[tuple[str, str]]) -> Confirmation:
        parts = [(self._answers[before], self._answers[after]) for before, after in keys]
        before = _averaged([original for original, _ in parts])
        after = _averaged([amended for _, amended in parts])
        rated = {}
        for member in self._panel:
            was, now = before.get(member.id), after.get(member.id)
            if was is not None and now is not None:
                rated[member.id] = was, now
        found = Confirmation(asked=len(self._panel), paired=len(rated), before=before, after=after)
        found.calls = [(f"confirm/{before}/", f"confirm/{after}/") for before, after in keys]
        found.panel = [member.id for member in self._panel]
        if len(rated) < quorum(len(self._panel)):
            return found
        found.differences = differences = {rater: round(now - was, 9) for rater, (was, now) in rated.items()}
        gain = paired_gain(list(differences.values()))
        found.verdict = gain.verdict
        found.gain, found.low, found.high = gain
        found.gainers = sum(each > 0 for each in differences.values())
        found.losers = sum(each < 0 for each in differences.values())
        paired = [member for member in self._panel if member.id in rated]
        found.groups = _groups(paired, traits_of(self._panel), rated)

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


def _groups(
    members: Sequence[Member], traits: Sequence[str], rated: Mapping[str, tuple[float, float]]
) -> list[GroupGain]:
    by_group = defaultdict(list)
    for trait in traits:
        for member in members:
            if trait in member.attributes:
                by_group[f"{trait}: {member.attributes[trait]}"].append(rated[member.id])
    groups = (
        GroupGain(
            group=name,
            raters=len(pairs),
            gain=round(fmean(now - was for was, now in pairs), 9),
            after=round(fmean(now for _, now in pairs), 9),
        )
        for name, pairs in by_group.items()
        if len(pairs) >= SMALLEST_GROUP
    )
    return sorted(groups, key=lambda group: group.gain)


def parts_of(working_text: WorkingText, alterations: Sequence[Alteration]) -> Iterator[list[Draft]]:
    """The changed provisions, in groups that each fit one prompt."""
    part: list[Draft] = []
    used = 0
    for draft in drafts_with(working_text.provisions, alterations):
        size = max(len(draft.text), len(Draft.of(draft.provision).text))
        if part and used + size > 2 * working_text.room:
            yield part
            part = []
            used = 0
        part.append(draft)
        used += size
    if part:
        yield part
