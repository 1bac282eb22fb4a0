"""The letters as a run is given them."""

from apps.bills.models import Print
from apps.letters.models import Letter
from apps.letters.tally import Tally, stance_of
from apps.llm.marks import unmarked
from apps.procedures.letters import STANCE_WORDS, Letters, LetterSeat

MOST_KEPT = 18  # positions on one section, which is more than any prompt has room for
LONGEST_DESCRIPTION = 700  # characters


def letters_for_a_run(print_: Print) -> Letters:
    tally = Tally(print_)
    seated = print_.bill.letters.exclude(seat="").defer("text")
    seats = (seat_of(letter, tally) for letter in seated)
    return Letters(
        sections=[each.abridged(MOST_KEPT) for each in tally.sections],
        seats=[each for each in seats if each],
        received=tally.states["received"],
        unread=tally.unread,
    )


def seat_of(letter: Letter, tally: Tally) -> LetterSeat | None:
    """A persona who holds the letter's positions, as they now stand. None if it has none on this print."""
    own = {each.key: tally.taken[each.key].get(letter.pk) for each in tally.sections}
    taken = {key: positions for key, positions in own.items() if positions}
    if not taken:
        return None
    labels = {each.key: each.label for each in tally.sections}
    points = [(labels[key], position) for key, positions in taken.items() for position in positions]
    opening = f"You speak for {letter.seat.rstrip('.')}, whose letter to the committee took these positions."
    briefly = [
        f"{label}: {STANCE_WORDS[stance_of([each])].lower()}"
        + (f" ({unmarked(each.asks)})." if each.asks else ".")
        for label, each in points
    ]
    room = LONGEST_DESCRIPTION - len(opening)
    kept = []
    for line in briefly:
        if len(line) < room:
            kept.append(line)
            room -= len(line) + 1
    if len(kept) < len(points):
        kept.append(f"It took {len(points) - len(kept)} more.")
    else:
        for place, (_, position) in enumerate(points):
            if len(quoted := f" “{position.quotation}”") <= room:
                kept[place] += quoted
                room -= len(quoted)
    return LetterSeat(
        letter=str(letter.pk),
        name=letter.seat,
        description=" ".join([opening, *kept]),
        stances={key: stance_of(positions) for key, positions in taken.items()},
    )
