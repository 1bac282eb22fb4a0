"""The law that a provision changes, as a prompt shows it: as much around the changes as there is room for."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, TypeVar, cast

from apps.amendments.draft import Draft
from apps.amendments.edits import RedlinePiece
from apps.amendments.print_marks import inline
from apps.bills.provisions import Provision
from apps.law.amended import as_drafted, with_changes
from apps.law.bill_law import Amending, BillLaw, amended_by
from apps.law.effects import LawEffect, effect_of
from apps.law.execution.redline import Piece
from apps.law.instructions import Append, Enact, Insert, Instruction, Replace, Unread
from apps.law.marked import LawLine, around, lines_of, touched_by
from apps.reader.document import Passage

T = TypeVar("T")
GAP = "* * *"
QUOTED_IN_THE_BILL = "the words that the text quotes"
SHORTEST_RULE = 15  # words of new text that can be understood without the law around them
MOST_NAMED = 3
FRAME = 350  # characters of the prompt's own words
MOST_REMEMBERED = 256

_STATES_A_RULE = re.compile(r"\w \w+ (?:shall|may|must|means) \w")
_SERVES_THE_REST = re.compile(r"\b(?:amendments?|repeals?) made by\b|\btable of (?:sections|contents)\b|\.—$")


class Closeness(NamedTuple):
    """How much is shown around a change."""

    neighbours: int  # lines on each side
    kept: int | None = None  # characters of unchanged words on each side; None for all
    inserted: int | None = None  # past this, new words are left to the bill's own text


# The first that fits is taken. The section is shown whole if it is short.
CLOSENESS = (Closeness(10_000), Closeness(2), Closeness(0), Closeness(0, 400, 200), Closeness(0, 120, 80))


class ChangedLaw(NamedTuple):
    """One section of law, in lines with its changes marked."""

    citation: str
    lines: Sequence[str]
    is_shared: bool  # other parts of the bill make some of the changes that are marked


@dataclass(frozen=True)
class LawExtract:
    """What one provision does to current law, as far as that is known."""

    amending: Sequence[Amending] = ()
    shown: Sequence[ChangedLaw] = ()
    too_long: Sequence[str] = ()  # citations

    def __bool__(self) -> bool:
        return bool(self.amending)

    @property
    def missing(self) -> list[str]:
        """Past the first few citations, they are counted."""
        return _first_few([str(each.change.citation) for each in self.amending if each.change.is_missing])

    @property
    def reasons(self) -> list[str]:
        """Why instructions failed on law that is on hand."""
        held = [each for each in self.amending if not each.change.is_missing]
        return _first_few([failure.explained for each in held for failure in each.failures])

    @cached_property
    def texts(self) -> list[str]:
        """What someone who was shown it may quote."""
        lines = (line for each in self.amending for line in _lines_shown(each, self.shown))
        return [
            *(each.citation for each in self.shown),
            *(t for line in lines for t in (line.before, line.after)),
        ]

    @property
    def size(self) -> int:
        """In characters, with the words that introduce it."""
        texts = [*self.missing, *self.reasons, *self.too_long]
        texts += [text for each in self.shown for text in (each.citation, *each.lines)]
        return sum(map(len, texts)) + (FRAME if self.amending else 0)

    def blind_passages(self, counting_failures: bool = False) -> set[str]:
        """Those whose effect turns on law that is not on hand, and that say too little by themselves."""
        blind: set[str] = set()
        clear: set[str] = set()
        for amending in self.amending:
            for instruction, reason, _ in amending.outcomes:
                is_unknown = amending.change.is_missing or (counting_failures and reason)
                is_blind = is_unknown and not _speaks_for_itself(instruction)
                (blind if is_blind else clear).update(
                    instruction.source.passages, instruction.source.lead_ins
                )
        return blind - clear

    def is_blind(self, draft: Draft, counting_failures: bool = False) -> bool:
        """Whether nothing at all can be known of its effect. A date for amendments has none of its own."""
        blind = self.blind_passages(counting_failures)
        return bool(blind) and all(
            not adds_a_rule(line.printed, line.text)
            if line.origin.id in blind
            else serves_the_rest(line.text)
            for line in draft.live
        )


def _first_few(texts: Sequence[str]) -> list[str]:
    texts = list(dict.fromkeys(texts))
    return texts if len(texts) <= MOST_NAMED else [*texts[:MOST_NAMED], f"and {len(texts) - MOST_NAMED} more"]


def adds_a_rule(before: str, after: str) -> bool:
    return not before or len(after.split()) - len(before.split()) >= SHORTEST_RULE


def serves_the_rest(words: str) -> bool:
    return bool(_SERVES_THE_REST.search(words))


def _lines_shown(amending: Amending, shown: Sequence[ChangedLaw]) -> list[LawLine]:
    is_shown = any(each.citation == str(amending.change.citation) for each in shown)
    return lines_of(amending.change.redline) if is_shown else []


def _speaks_for_itself(instruction: Instruction) -> bool:
    """Its new text is a rule of its own, or its paragraph goes on to state one."""
    action = instruction.action
    new = action.new if isinstance(action, Enact | Append | Insert | Replace | Unread) else ""
    own_words = re.sub("“[^”]*”|shall be amended", "", instruction.source.words)
    is_a_rule = len(new.split()) >= SHORTEST_RULE or (_STATES_A_RULE.search(new) and new.endswith("."))
    return bool(is_a_rule or _STATES_A_RULE.search(own_words))


class LawExtracts:
    """The extracts of one bill's provisions, as printed and as drafts change them."""

    def __init__(self, law: BillLaw | None = None) -> None:
        self.law = law
        self._known: dict[object, object] = {}

    def amending(self, draft: Draft) -> list[Amending]:
        """Not a new section, or law that the print marks, since the provision's own words show those."""
        provision = draft.provision
        key, passages = provision.section.key, {each.id for each in provision.passages}
        law = self.law
        if law is None or key not in law.sections:
            return []
        found = law.amended_by(key, passages)
        changed = [line.text for line in draft.lines if line.text != line.printed]
        # Or a panel would be shown a later section's figure in place of the one that it is rating.
        is_overwritten = any(each.instructions & each.change.redline.overwritten for each in found)
        if is_overwritten or (changed and (found or _mentions_amending(changed))):
            near = self._remembered(
                ("near", provision.key, draft.text), lambda: law.near([as_drafted(draft)], stop_there=True)
            )
            found = amended_by(near.sections, key, passages)
        return [each for each in found if not each.change.is_from_the_print and not _enacts(each)]

    def of(self, draft: Draft, room: int) -> LawExtract:
        """`room` is in characters."""
        known_as = ("extract", draft.provision.key, draft.text, room)
        return self._remembered(known_as, lambda: _extract(self.amending(draft), room))

    def effect_of(self, draft: Draft, changes: Sequence[tuple[Passage, str, str]]) -> LawEffect:
        """What changing the draft so would do to the law, if it has instructions. See `with_changes`."""
        law = self.law
        if law is None or not changes or draft.provision.section.key not in law.sections:
            return LawEffect()
        if not self.amending(draft) and not _mentions_amending([after for _, _, after in changes]):
            return LawEffect()
        return self._remembered(
            ("effect", draft.provision.key, draft.text, *((each[0].id, *each[1:]) for each in changes)),
            lambda: effect_of(law, [with_changes(draft, changes)], instead_of=[as_drafted(draft)]),
        )

    def lacking(self, provisions: Sequence[Provision]) -> list[Provision]:
        """Those that amend some law which is not on hand."""
        return [p for p in provisions if any(each.change.is_missing for each in self.amending(Draft.of(p)))]

    def _remembered(self, known_as: object, work: Callable[[], T]) -> T:
        """Every member of a panel is shown the same."""
        if known_as not in self._known:
            found = work()
            if len(self._known) >= MOST_REMEMBERED:
                del self._known[next(iter(self._known))]
            self._known[known_as] = found
        return cast(T, self._known[known_as])


def _mentions_amending(texts: Sequence[str]) -> bool:
    return any("amended" in text or "repealed" in text for text in texts)


def _enacts(amending: Amending) -> bool:
    return all(isinstance(each.instruction.action, Enact) and not each.reason for each in amending.outcomes)


def _extract(amending: Sequence[Amending], room: int) -> LawExtract:
    held = [each for each in amending if not each.change.is_missing]
    lines = [lines_of(each.change.redline) for each in held]
    touched = [touched_by(each.change, own, each.instructions) for each, own in zip(held, lines, strict=True)]
    for closeness in CLOSENESS:
        shown = [_changed_law(*each, closeness) for each in zip(held, lines, touched, strict=True)]
        if LawExtract(amending, shown).size <= room:
            return LawExtract(amending, shown)
    fitting, too_long = [], []
    room -= LawExtract(amending).size
    for each in shown:
        kept = []
        room -= len(each.citation)
        for line in each.lines:
            if len(line) > room:
                too_long.append(each.citation)
                break
            room -= len(line)
            kept.append(line)
        if len(kept) > 1:
            fitting.append(each._replace(lines=kept))
    return LawExtract(amending, fitting, _first_few(too_long))


def _changed_law(
    amending: Amending, lines: list[LawLine], touched: set[LawLine], closeness: Closeness
) -> ChangedLaw:
    shown = around(lines, touched, closeness.neighbours)
    is_shared = any(by not in amending.instructions for line in shown if line for by in line.makers)
    texts = [inline(list(_shortened(line.pieces, closeness))) if line else GAP for line in shown]
    return ChangedLaw(str(amending.change.citation), _without_repeats(texts), is_shared)


def _without_repeats(lines: Sequence[str]) -> list[str]:
    """A run of new paragraphs that are all left to the bill's own text is mentioned once."""
    return [line for at, line in enumerate(lines) if not at or line != lines[at - 1]]


def _shortened(pieces: Sequence[Piece], closeness: Closeness) -> Iterator[RedlinePiece]:
    is_all_new = all(each.kind == "inserted" for each in pieces)
    if closeness.inserted is not None and is_all_new:
        yield RedlinePiece("inserted", QUOTED_IN_THE_BILL)
        return
    for kind, text, _ in pieces:
        most = closeness.kept
        if kind == "inserted" and closeness.inserted is not None and len(text) > closeness.inserted:
            text = QUOTED_IN_THE_BILL
        elif kind != "inserted" and most is not None and len(text) > 2 * most + 20:
            text = f"{text[:most].rpartition(' ')[0]} {GAP} {text[-most:].partition(' ')[2]}"
        yield RedlinePiece(kind, text)
