"""Those who chose do not confirm: a fresh panel rates the text with each amendment and without."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from statistics import fmean
from typing import NamedTuple

from apps.amendments.confirmation import Confirmation, GroupGain, Objection
from apps.amendments.draft import Draft
from apps.amendments.quotations import Quotable
from apps.bills.background import Background
from apps.journal.interface import Journal, together
from apps.personas.groups import traits_of
from apps.personas.persona import Member
from apps.procedures.consensus.asking import PROMPTS, Opinion
from apps.procedures.gains import paired_gain
from apps.procedures.matter import Matter
from apps.procedures.scoring import quorum

FEWEST_FOR_AN_INTERVAL = 12
SMALLEST_GROUP = 3


class View(NamedTuple):
    rating: float
    reason: str


Views = dict[str, View]


def panel_size(wanted: int, pool: int, agents: int) -> int:
    """A pool that cannot spare as many as are wanted gives what it can, if that is still worth having."""
    spare = pool - agents
    size = wanted if spare >= wanted else spare if spare >= FEWEST_FOR_AN_INTERVAL else 0
    return size if size > 1 else 0


class Confirmers:
    """Each call shows one version as plain text, with nothing to say whether it is the original."""

    def __init__(self, journal: Journal, matter: Matter, panel: Sequence[Member]) -> None:
        self._journal, self._matter, self._panel = journal, matter, panel

    async def test_each(self, versions: dict[str, Draft]) -> dict[str, Confirmation]:
        """`versions` has each amendment's provision with that amendment alone."""
        originals = {draft.provision.key: Draft.of(draft.provision) for draft in versions.values()}
        texts = {f"{key}/original": draft for key, draft in originals.items()} | versions
        views = dict(
            zip(texts, await together(self._rate(key, [d]) for key, d in texts.items()), strict=True)
        )
        return {
            key: self._compare([(views[f"{draft.provision.key}/original"], views[key])])
            for key, draft in versions.items()
        }

    async def test_package(self, drafts: Sequence[Draft]) -> Confirmation:
        """A package too long for one prompt is rated in parts, and each rater's gains are averaged."""
        texts = [
            (f"package/{number}/{name}", version)
            for number, part in enumerate(parts_of(drafts, self._matter.room))
            for name, version in (
                ("original", [Draft.of(each.provision) for each in part]),
                ("amended", part),
            )
        ]
        views = await together(self._rate(key, version) for key, version in texts)
        return self._compare(list(zip(views[::2], views[1::2], strict=True)))

    async def _rate(self, key: str, drafts: Sequence[Draft]) -> Views:
        background = Background() if drafts[1:] else self._matter.background(drafts[0].provision)
        shared = PROMPTS.part("version", matter=self._matter, drafts=drafts, background=background)
        opinions = await together(
            self._journal.ask(
                f"confirm/{key}/{member.id}",
                PROMPTS.render("rate", shared=shared, member=member, proposal="", first_reading=False),
                Opinion,
            )
            for member in self._panel
        )
        quotable = Quotable([shared])
        return {
            member.id: View(opinion.rating, quotable.check(opinion.reason))
            for member, opinion in zip(self._panel, opinions, strict=True)
            if opinion and opinion.rating is not None
        }

    def _compare(self, parts: Sequence[tuple[Views, Views]]) -> Confirmation:
        paired = [m for m in self._panel if all(m.id in before and m.id in after for before, after in parts)]
        found = Confirmation(asked=len(self._panel), paired=len(paired))
        if len(paired) < quorum(len(self._panel)):
            return found
        gains = {m.id: [after[m.id].rating - before[m.id].rating for before, after in parts] for m in paired}
        found.differences = differences = {rater: round(fmean(each), 9) for rater, each in gains.items()}
        gain = paired_gain(list(differences.values()))
        found.verdict, (found.gain, found.low, found.high) = gain.verdict, gain
        found.gainers = sum(each > 0 for each in differences.values())
        found.losers = sum(each < 0 for each in differences.values())
        by_group = defaultdict(list)
        for trait in traits_of(self._panel):
            for member in (each for each in paired if trait in each.attributes):
                by_group[f"{trait}: {member.attributes[trait]}"].append(differences[member.id])
        groups = (
            GroupGain(group=name, raters=len(each), gain=fmean(each)) for name, each in by_group.items()
        )
        found.groups = sorted((g for g in groups if g.raters >= SMALLEST_GROUP), key=lambda group: group.gain)
        worst = min(paired, key=lambda member: differences[member.id])
        if (loss := differences[worst.id]) < 0:
            _, after = parts[gains[worst.id].index(min(gains[worst.id]))]
            found.objection = Objection(persona=worst.name, loss=loss, reason=after[worst.id].reason)
        return found


def parts_of(drafts: Sequence[Draft], room: int) -> Iterator[list[Draft]]:
    part: list[Draft] = []
    used = 0
    for draft in drafts:
        size = max(len(draft.text), len(Draft.of(draft.provision).text))
        if part and used + size > 2 * room:
            yield part
            part, used = [], 0
        part.append(draft)
        used += size
    yield part
