"""Counts the letters on each section of a print. A form letter counts once, with its senders."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import zip_longest
from uuid import UUID

from django.db.models import Count, Q

from apps.bills.models import Print
from apps.letters.carrying import carried
from apps.letters.models import STATES, Letter, LetterJob, Position
from apps.letters.sentences import bare
from apps.procedures.letters import STANCES, WHOLE_BILL, LetterCount, RealPosition, SectionPositions, Stance

WHOLE_BILL_LABEL = "The bill as a whole"
FIELDS = (
    "bill",
    "row",
    "reference",
    "file_name",
    "writer",
    "organisation",
    "senders",
    "is_form",
    "form",
    "left_out",
)


def stance_of(positions: Iterable[Position]) -> Stance:
    """A letter's stance on a section. “Strike it, or amend it” is against. For with against is a change."""
    taken = {each.stance for each in positions}
    if taken == {"for"}:
        return "for"
    return "against" if "against" in taken and "for" not in taken else "change"


class Tally:
    """The positions on one print, as they stand now."""

    def __init__(self, print_: Print, only: str | None = None) -> None:
        """With `only`, a section's key, it is quicker, and good for nothing but `on` that section."""
        self.print = print_
        self._received = Letter.objects.filter(bill=print_.bill_id, is_form=False)
        self.doubted: list[Position] = []  # neither these nor the next are in any count
        self.lost: list[Position] = []  # their section was not found in this print
        self._reworded: set[int] = set()
        self.taken: defaultdict[str, defaultdict[UUID, list[Position]]] = defaultdict(
            lambda: defaultdict(list)
        )
        positions = Position.objects.filter(letter__bill=print_.bill_id)
        if only is not None:
            of_a_campaign = Q(section=WHOLE_BILL) & (Q(letter__is_form=True) | ~Q(letter__form=None))
            positions = positions.filter(Q(section=only) | ~Q(print=print_) | of_a_campaign)
        self.positions = list(positions)
        for position in self.positions:
            place = carried(position.section, position.print_id, print_.pk)
            if position.doubt:
                self.doubted.append(position)
            elif place is None:
                self.lost.append(position)
            else:
                self.taken[place.key][position.letter_id].append(position)
                if place.reworded:
                    self._reworded.add(position.pk)

    @cached_property
    def states(self) -> dict[str, int]:
        """How many letters are in each state, with the number `received`, and those that are `copies`."""
        return self._received.aggregate(
            received=Count("pk"),
            copies=Count("form"),
            form_letters=Count("form", distinct=True),
            incomplete=Count("pk", filter=~Q(warnings=[])),
            **{name: Count("pk", filter=query) for name, query in STATES.items()},
        )

    @property
    def unread(self) -> int:
        return self.states["received"] - self.states["read"]

    @property
    def checked(self) -> int:
        return sum(bool(each.checked_by_id) for each in self.positions)

    @property
    def by_trial_model(self) -> bool:
        used = LetterJob.objects.filter(letters__bill=self.print.bill_id).select_related("job").distinct()
        return any(each.job.trial for each in used)

    @cached_property
    def sections(self) -> list[SectionPositions]:
        """Those that a letter speaks of: the whole bill, and then in the print's order."""
        if not self.taken:
            return []
        found = map(self.on, [WHOLE_BILL, *self.print.sections.values_list("key", flat=True)])
        return [each for each in found if each]

    def on(self, key: str) -> SectionPositions | None:
        """None if no letter speaks of it."""
        if key not in self.taken:
            return None
        if key == WHOLE_BILL:
            found = self._section(key, WHOLE_BILL_LABEL)
        else:
            found = self._section(key, *self.print.sections.values_list("label", "heading").get(key=key))
        return found if found.letters else None

    @cached_property
    def _letters(self) -> dict[UUID, Letter]:
        forms = Letter.objects.filter(bill=self.print.bill_id, is_form=True)  # named by their text
        return {each.pk: each for each in (*self._received.only(*FIELDS), *forms)}

    @cached_property
    def _copies(self) -> dict[UUID, list[Letter]]:
        copies = defaultdict(list)
        for letter in self._letters.values():
            if letter.form_id:
                copies[letter.form_id].append(letter)
        return copies

    def _section(self, key: str, label: str, heading: str = "") -> SectionPositions:
        """Copies of one form letter that take the same stance are one letter, in whatever words."""
        voices: defaultdict[Stance, Counter[object]] = defaultdict(Counter)  # the senders of each
        first: dict[tuple[object, ...], Position] = {}  # of those that are the same words in one campaign
        senders = Counter[tuple[object, ...]]()
        for letter, positions in self._taking_a_position(key):
            voice = _voice_of(letter, positions)
            voices[stance_of(positions)][voice] += letter.senders
            said = {(voice, each.stance, each.asks, each.quotation): each for each in positions}
            for words, position in said.items():
                first.setdefault(words, position)
                senders[words] += letter.senders
        return SectionPositions(
            key=key,
            label=label,
            title=f"{label}: {heading}" if heading and heading not in label else label,
            counts={
                each: LetterCount(letters=len(voices[each]), senders=voices[each].total()) for each in STANCES
            },
            positions=_in_turns([self._shown(each, senders[words]) for words, each in first.items()]),
        )

    def _taking_a_position(self, key: str) -> Iterator[tuple[Letter, list[Position]]]:
        """A copy has its sender's own positions on the section, with those of its form letter."""
        taken = self.taken[key]
        speaking = dict.fromkeys(taken)
        for letter_id in taken:
            speaking |= dict.fromkeys(copy.pk for copy in self._copies.get(letter_id, ()))
        for letter_id in speaking:
            letter = self._letters.get(letter_id)  # it may have been deleted this moment
            if letter and not letter.is_form:
                own = taken.get(letter_id, [])
                if positions := [*self._from_its_form(letter, own, key), *own]:
                    yield letter, positions

    def _from_its_form(self, letter: Letter, own: Sequence[Position], key: str) -> list[Position]:
        """The form letter's positions whose words it has, unless its sender has turned them round."""
        if letter.form_id is None:
            return []
        on_the_bill = self.taken.get(WHOLE_BILL) or dict[UUID, list[Position]]()
        if _are_opposed(on_the_bill.get(letter.form_id), on_the_bill.get(letter.pk)):
            return []
        of_the_form = self.taken[key].get(letter.form_id, ())
        kept = [each for each in of_the_form if _is_in(letter, each) and not _is_corrected(each, own)]
        return [] if _are_opposed(kept, own) else kept

    def _shown(self, position: Position, senders: int) -> RealPosition:
        letter = self._letters[position.letter_id]
        return RealPosition(
            id=position.pk,
            letter=str(letter.pk),
            who=str(letter),
            organisation=letter.organisation,
            stance=position.stance,
            asks=position.asks,
            quotation=position.quotation,
            senders=senders,
            is_form_letter=letter.is_form,
            added_to_form_letter=bool(letter.form_id),
            on_earlier_wording=position.pk in self._reworded,
            checked_by_staff=bool(position.checked_by_id),
        )


def _voice_of(letter: Letter, positions: Iterable[Position]) -> object:
    """What letters that count as one share. Those are a form letter's copies, or one writer's repeats."""
    if letter.form_id:
        return letter.form_id
    if letter.writer or letter.organisation:
        return letter.writer, letter.organisation, frozenset(each.quotation for each in positions)
    return letter.pk


def _is_in(copy: Letter, position: Position) -> bool:
    """Whether the copy has the words of its form letter that are quoted."""
    return not any(start < position.end and position.start < end for start, end in copy.left_out)


def _is_corrected(position: Position, own: Iterable[Position]) -> bool:
    """Whether staff have given one copy another position on the same words of its form letter."""
    by_staff = (bare(each.quotation) for each in own if each.checked_by_id)
    return any(words in bare(position.quotation) or bare(position.quotation) in words for words in by_staff)


def _are_opposed(one: Sequence[Position] | None, other: Sequence[Position] | None) -> bool:
    return bool(one and other and {stance_of(one), stance_of(other)} == {"for", "against"})


def _in_turns(positions: Sequence[RealPosition]) -> list[RealPosition]:
    """Within a stance, organisations and form letters lead, and a request that is made already goes last."""
    ranked = sorted(
        positions,
        key=lambda each: (not each.organisation and each.senders == 1, -each.senders, not each.asks),
    )
    times_made = Counter[tuple[str, str, str]]()
    repeats = {}
    for position in ranked:
        request = position.stance, position.organisation, bare(position.asks)
        repeats[position.id] = bool(times_made[request]) and position.senders == 1
        times_made[request] += 1
    ranked.sort(key=lambda each: repeats[each.id])
    sides = [[each for each in ranked if each.stance == stance] for stance in STANCES]
    return [each for turn in zip_longest(*sides) for each in turn if each]
