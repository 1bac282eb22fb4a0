"""The doubts that a print starts with: the reader's, and one if it lacks corrections that staff had made."""

from apps.bills.checking import RIVAL, RaisedDoubt, raised
from apps.bills.models import Bill, Print
from apps.reader.document import Reading

AFRESH = "This file was read afresh, and may need staff's corrections again."
MOST_LISTED = 8


def first_doubts(print_: Print, reading: Reading) -> list[RaisedDoubt]:
    """A typed policy or question does not claim to be a bill, so the reader's doubts do not apply to it."""
    own = reading.doubts if print_.bill.kind == Bill.Kind.BILL else ()
    return [*map(RaisedDoubt, _on_lost_corrections(print_, reading.language)), *map(raised, own)]


def _on_lost_corrections(print_: Print, language: str) -> list[str]:
    same_text = print_.bill.prints.filter(sha256=print_.sha256, language=language, status=Print.Status.READY)
    earlier = same_text.order_by("-current_since").first()
    if earlier is None:
        return []
    still_open = [each for each in earlier.open_doubts if each.startswith(AFRESH)]
    # If staff chose this reading, it is in place of any that they chose before.
    lost = [each.text for each in earlier.corrections if each.action != RIVAL or not print_.corrections]
    if not lost:
        return still_open
    more = [f"They made {len(lost) - MOST_LISTED} more."] if len(lost) > MOST_LISTED else []
    return [*still_open, " ".join([AFRESH, *lost[:MOST_LISTED], *more])]
