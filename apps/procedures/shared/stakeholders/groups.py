"""From the many names that notes give to those affected, to the few groups that get seats."""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from typing import Any, NamedTuple

from apps.journal.interface import Journal
from apps.llm.marks import unmarked
from apps.llm.replies import A_FEW_WORDS, form, list_of, tags, words
from apps.personas.stakeholders import StakeGroup, Stakeholders, same_name
from apps.procedures.settings import LONGEST_GROUP
from apps.procedures.shared.impact.note import EVERYONE, WEIGHTS, Direction, Effect
from apps.procedures.shared.prompting import PROMPTS
from apps.procedures.shared.rating.interface import Raters
from apps.procedures.shared.room import WindowShare

MOST_GROUPS = 12  # from the notes; staff may add more
MOST_UNVOICED = 40  # that are named, beyond which they are counted
MOST_NAMES = 12  # that are kept of those which a group takes in
MOST_AFFECTED = 3  # gainers, and again losers, that a memo's first page names
NAMES_SHARE = WindowShare(Fraction(1, 4), most=24_000)
LINE = 240  # characters for each name in the prompt, with a gain and a loss
TOKENS = 1_200


class Mention(NamedTuple):
    """One effect in the note on one provision."""

    provision: str
    effect: Effect


class Named(NamedTuple):
    """A group's name, and every effect on it."""

    name: str
    mentions: list[Mention]

    def group(self) -> StakeGroup:
        stakes: dict[str, float] = {}
        for provision, effect in self.mentions:
            sign = 1 if effect.direction == "gain" else -1
            stakes[provision] = round(stakes.get(provision, 0) + sign * WEIGHTS[effect.size], 3)
        return StakeGroup(
            name=(self.name[:1].upper() + self.name[1:]).rstrip(".") or self.name,
            named_as=list(dict.fromkeys(unmarked(each.effect.group) for each in self.mentions))[:MOST_NAMES],
            stakes=stakes,
            weight=round(sum(WEIGHTS[each.effect.size] for each in self.mentions), 3),
            gains=self._weightiest("gain"),
            loses=self._weightiest("lose"),
        )

    def _weightiest(self, direction: Direction) -> str:
        effects = (each.effect for each in self.mentions if each.effect.direction == direction)
        effect = max(effects, key=lambda each: WEIGHTS[each.size], default=None)
        return f"{effect.what.rstrip('.')} ({effect.citation})" if effect else ""


async def groups_in_notes(raters: Raters, window: int) -> Stakeholders:
    """A capable model says which names mean the same people. Without it, each name is a group."""
    named = await _named_in_notes(raters)
    if len(named) > 1 and "strong" not in raters.journal.two_step_tiers:
        shown = NAMES_SHARE.room(window) // LINE
        merged = await _merged(raters.journal, raters.working_text.title, named[:shown])
        named = _by_name([*merged, *named[shown:]])
    groups = [each.group() for each in named]
    seated = _both_sides(groups)
    unvoiced = [each for each in groups if each not in seated]
    return Stakeholders(
        groups=seated, unvoiced=unvoiced[:MOST_UNVOICED], more_unvoiced=max(len(unvoiced) - MOST_UNVOICED, 0)
    )


async def groups_by_name(raters: Raters) -> list[StakeGroup]:
    """With no call beyond the notes, for a run that seats nobody for them."""
    return [each.group() for each in await _named_in_notes(raters)]


def most_affected(groups: Sequence[StakeGroup]) -> tuple[list[str], list[str]]:
    """The names of those who gain most, and of those who lose most."""
    ranked = sorted(groups, key=lambda each: -abs(each.balance))
    gainers = [each.name for each in ranked if each.balance > 0]
    losers = [each.name for each in ranked if each.balance < 0]
    return gainers[:MOST_AFFECTED], losers[:MOST_AFFECTED]


async def _named_in_notes(raters: Raters) -> list[Named]:
    binding = {each.key for each in raters.working_text.binding_provisions}
    notes = [note for note in await raters.notes.on_every_provision() if note.provision in binding]
    return _by_name(
        Named(unmarked(effect.group), [Mention(note.provision, effect)])
        for note in notes
        for effect in note.effects
        if effect.group.casefold() != EVERYONE
    )


def _by_name(named: Iterable[Named]) -> list[Named]:
    """The weightiest first."""
    found: dict[str, Named] = {}
    for name, mentions in named:
        found.setdefault(same_name(name), Named(name, [])).mentions.extend(mentions)
    return sorted(found.values(), key=lambda each: -each.group().weight)


async def _merged(journal: Journal, title: str, named: Sequence[Named]) -> list[Named]:
    """A name that the model leaves out stays a group of its own."""
    prompt = PROMPTS.render(
        "merge_groups", title=title, groups=[each.group() for each in named], most=MOST_GROUPS, line=LINE // 2
    )
    group = form(
        "Group",
        name=(words(LONGEST_GROUP, A_FEW_WORDS), ...),
        includes=list_of(tags("G", len(named)), len(named), fewest=1),
    )
    reply_type = form("Groups", groups=list_of(group, MOST_GROUPS, fewest=1))
    reply: Any = await journal.ask("stakeholders/groups", prompt, reply_type, tier="strong", tokens=TOKENS)
    left = {f"G{number}": each for number, each in enumerate(named, 1)}
    merged = []
    for each in reply.groups if reply else ():
        parts = [left.pop(tag) for tag in each.includes if tag in left]
        if parts:
            merged.append(Named(each.name, [mention for part in parts for mention in part.mentions]))
    return [*merged, *left.values()]


def _both_sides(groups: Sequence[StakeGroup]) -> list[StakeGroup]:
    """The weightiest, except that half the seats are kept for losers, and half for the others."""
    losers = [each for each in groups if each.balance < 0]
    others = [each for each in groups if each.balance >= 0]
    sure = {each.name for each in losers[: MOST_GROUPS // 2] + others[: MOST_GROUPS // 2]}
    seated = sorted(groups, key=lambda each: each.name not in sure)[:MOST_GROUPS]
    return sorted(seated, key=lambda each: -each.weight)
