"""Tells whether a later print has already taken in an amendment that was adopted on an earlier one."""

from apps.amendments.anchors import PrintText
from apps.amendments.draft import bare_words
from apps.amendments.words import spaced
from apps.bills.models import Print
from apps.desk.reading_cache import text_of
from apps.markup.effects import SECTION_NUMBER
from apps.markup.models import Filing


def is_printed_already(filing: Filing, print_: Print) -> bool:
    """It is taken to be if it has no place there, or if the words that it inserts have appeared."""
    earlier = filing.decided_on
    if filing.outcome != Filing.Outcome.ADOPTED or not earlier or earlier.sha256 == print_.sha256:
        return False
    if not filing.item or not filing.is_placed_in(print_):
        return True
    inserted = [
        bare_words(SECTION_NUMBER.sub("", line)).strip()
        for each in filing.item.alterations
        for line in (*each.text.splitlines(), *(edit.new for edit in each.edits if edit.start == edit.end))
    ]
    before, now = _words_in(text_of(earlier.pk)), _words_in(text_of(print_.pk))
    longest = max(inserted, key=len, default="")
    return bool(longest) and now.count(longest) > before.count(longest)


def _words_in(text: PrintText) -> str:
    return spaced(" ".join(each.text for each in text.sections.values()))
