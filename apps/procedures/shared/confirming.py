"""Those who chose do not confirm: a fresh panel rates the text with each amendment and without."""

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
    rating: float | None
    reason: str
    call: str


Views = dict[str, RaterAnswer]


def panel_size(wanted: int, pool: int, agents: int) -> int:
    """A pool that cannot spare as many as are wanted gives what it can, if that is still worth having."""
    spare = pool - agents
    size = wanted if spare >= wanted else spare if spare >= FEWEST_FOR_AN_INTERVAL else 0
    return size if size > 1 else 0


class Confirmers:
    """Each call shows one version as plain text, with nothing to say whether it is the original."""

    def __init__(self, journal: Journal, matter: WorkingText, panel: Sequence[Member]) -> None:
        self._journal, self._matter, self._panel = journal, matter, panel
        self._views: dict[str, Views] = {}

    async def test(self, changes: Mapping[str, Sequence[Alteration]]) -> list[Confirmation]:
        """A change too long for one prompt is rated in parts, and each rater's ratings are averaged."""
        texts: dict[str, list[Draft]] = {}
        pairs: list[list[tuple[str, str]]] = []
        for name, alterations in changes.items():
            pairs.append([])
            for number, part in enumerate(parts_of(self._matter, alterations)):
                keys = [draft.provision.key for draft in part]
                shown = f"{keys[0]}+{zlib.crc32(' '.join(keys).encode())}" if keys[1:] else keys[0]
                pairs[-1].append((before := f"{shown}/original", after := f"{name}/{number}"))
                texts[before], texts[after] = [Draft.of(draft.provision) for draft in part], part
        new = [key for key in texts if key not in self._views]
        rating = (self._rate(key, texts[key]) for key in new)
        self._views |= zip(new, await together(rating, at_once=self._journal.concurrency), strict=True)
        return [self._compare(parts) for parts in pairs]

    async def _rate(self, key: str, drafts: Sequence[Draft]) -> Views:
        background = Background() if drafts[1:] else self._matter.background(drafts[0].provision)
        shared = PROMPTS.part("version", matter=self._matter, drafts=drafts, background=background)
        sources = sources_of((draft.provision for draft in drafts), background)
        quotable = QuotationChecker([shared, self._matter.context])

        async def view(member: Member) -> RaterAnswer | None:
            folder = await self._matter.dossier.on([draft.provision for draft in drafts], member)
            prompt, call = (
                rating_prompt(shared, member, sources),
                f"confirm/{key}/{member.id}",
            )
            if opinion := await self._journal.ask(call, *folder.asking(prompt, Opinion)):
                shown = quotable.besides([*folder.texts, member.description])
                return RaterAnswer(opinion.rating, shown.check(opinion.reason), call)
            return None

        views = await together(map(view, self._panel))
        return {member.id: each for member, each in zip(self._panel, views, strict=True) if each}

    def _compare(self, keys: Sequence[tuple[str, str]]) -> Confirmation:
        parts = [(self._views[before], self._views[after]) for before, after in keys]
        before, after = (_averaged([part[side] for part in parts]) for side in (0, 1))
        rated = {
            member.id: (was, now)
            for member in self._panel
            if (was := before.get(member.id)) is not None and (now := after.get(member.id)) is not None
        }
        found = Confirmation(asked=len(self._panel), paired=len(rated), before=before, after=after)
        found.calls = [(f"confirm/{before}/", f"confirm/{after}/") for before, after in keys]
        found.panel = [member.id for member in self._panel]
        if len(rated) < quorum(len(self._panel)):
            return found
        found.differences = differences = {rater: round(now - was, 9) for rater, (was, now) in rated.items()}
        gain = paired_gain(list(differences.values()))
        found.verdict, (found.gain, found.low, found.high) = gain.verdict, gain
        found.gainers = sum(each > 0 for each in differences.values())
        found.losers = sum(each < 0 for each in differences.values())
        paired = [member for member in self._panel if member.id in rated]
        found.groups = _groups(paired, traits_of(self._panel), rated)

        def objection(member: Member) -> Objection:
            lowest = min((views[member.id] for _, views in parts), key=lambda view: view.rating or 0)
            loss, rating = differences[member.id], rated[member.id][1]
            return Objection(
                persona=member.name, loss=loss, rating=rating, reason=lowest.reason, call=lowest.call
            )

        if differences[(worst := min(paired, key=lambda member: differences[member.id])).id] < 0:
            found.objection = objection(worst)
        against = sorted(
            (each for each in paired if rated[each.id][1] < 0), key=lambda each: rated[each.id][1]
        )
        found.holdouts = [objection(member) for member in against[:HOLDOUTS]]
        return found


def _averaged(parts: Sequence[Views]) -> dict[str, float | None]:
    found: dict[str, float | None] = {}
    for rater in (rater for rater in parts[0] if all(rater in views for views in parts)):
        ratings = [rating for views in parts if (rating := views[rater].rating) is not None]
        found[rater] = round(fmean(ratings), 9) if len(ratings) == len(parts) else None
    return found


def _groups(
    members: Sequence[Member], traits: Sequence[str], rated: Mapping[str, tuple[float, float]]
) -> list[GroupGain]:
    by_group = defaultdict(list)
    for trait in traits:
        for member in (each for each in members if trait in each.attributes):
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


def parts_of(matter: WorkingText, alterations: Sequence[Alteration]) -> Iterator[list[Draft]]:
    part: list[Draft] = []
    used = 0
    for draft in drafts_with(matter.provisions, alterations):
        size = max(len(draft.text), len(Draft.of(draft.provision).text))
        if part and used + size > 2 * matter.room:
            yield part
            part, used = [], 0
        part.append(draft)
        used += size
    if part:
        yield part
