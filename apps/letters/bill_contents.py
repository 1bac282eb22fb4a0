"""What a model is shown of the bill, so that it can tell which section a letter is about."""

import re
from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from apps.amendments.print_marks import with_marks
from apps.procedures.shared.room import LARGE_WINDOW
from apps.procedures.shared.working_text import WorkingText
from apps.reader.document import Passage, Section
from apps.text.shortening import shortened

if TYPE_CHECKING:
    from apps.bills.ranking import Ranker

SHORTEST_LINE = 70  # characters of a section in the contents, below which none are listed
LONGEST_EXTRACT = 400
SHORTEST_EXTRACT = 120
NUMBER = r"\d+[a-z]?(?![.:-]?\w)(?:\(\w+\))*"
# “Sections 3 and 7(b)”, unless they are of another law: “section 230 of the Communications Act”.
CITATION = re.compile(
    rf"(?:\b(?:sections?|secs?\.?|clauses?|articles?|artikel)|§+) ?"
    rf"(?P<numbers>{NUMBER}(?:(?:,|,? and|,? or) {NUMBER})*+)"
    r"(?! of (?!(?:the|this) bill|[hs]\.? ?[br]?\.? ?\d))",
    re.IGNORECASE,
)


class BillContents:
    """A print's sections by tag: all of them if there is room, and the passages nearest to a letter."""

    def __init__(self, sections: Sequence[Section], language: str, room: int) -> None:
        self._language = language
        # A position is on a whole section, so the parts of a long one share its tag.
        text = WorkingText.read("", sections, LARGE_WINDOW)
        self.tagged = {
            text.tags[each.key].partition("/")[0]: each.section for each in text.binding_provisions
        }
        lines = [self._line(tag, each.passages) for tag, each in self.tagged.items()]
        longest = _longest_line_within(room, [len(each) for each in lines])
        self.is_whole = longest >= max(map(len, lines), default=0)
        fits = self.is_whole or longest >= SHORTEST_LINE
        self.listed = [shortened(each, longest) for each in lines] if fits else []

    def cited_in(self, text: str) -> list[str]:
        """The tags of the sections that these words name by number."""
        numbers = {
            number.lower()
            for found in CITATION.finditer(text)
            for number in re.findall(r"(?<![(\w])\d+[a-z]?", found["numbers"], re.IGNORECASE)
        }
        return [tag for tag, each in self.tagged.items() if (each.number or "").lower() in numbers]

    def nearest(self, text: str, room: int) -> dict[str, str]:
        """By tag, a line on each section that the words cite, and then on those that they best match."""
        if self.is_whole:
            return {}
        best: dict[str, Passage] = {}
        for place in self._ranker.best(text, room // SHORTEST_EXTRACT * 3):
            best.setdefault(*self._passages[place])
        cited = self.cited_in(text)
        longest = min(LONGEST_EXTRACT, max(room // (len(cited) + 3), SHORTEST_LINE))
        found = {}
        # A reply must have some tag to choose from, even for words that match nothing.
        for tag in dict.fromkeys([*cited, *best]) or list(self.tagged)[:1]:
            line = shortened(
                self._line(tag, [best[tag]] if tag in best else self.tagged[tag].passages), longest
            )
            room -= len(line) + 1
            if room < 0:
                break
            found[tag] = line
        return found

    def _line(self, tag: str, passages: Sequence[Passage]) -> str:
        """What the print strikes shows which way a section goes. Words that are only new need no mark."""
        text = " ".join(with_marks(each) if each.struck else each.text for each in passages)
        return " ".join(f"[{tag}] {self.tagged[tag].title.rstrip('.')}. {text}".split())

    @cached_property
    def _passages(self) -> list[tuple[str, Passage]]:
        return [(tag, passage) for tag, each in self.tagged.items() for passage in each.passages]

    @cached_property
    def _ranker(self) -> "Ranker":
        from apps.bills.ranking import Ranker  # slow to load, and a short bill never needs it

        texts = (f"{self.tagged[tag].heading or ''} {passage.text}" for tag, passage in self._passages)
        return Ranker.of(texts, self._language)


def _longest_line_within(room: int, lengths: Sequence[int]) -> int:
    """What short sections do not need goes to the long ones."""
    for place, length in enumerate(sorted(lengths)):
        share = room // (len(lengths) - place) - 1
        if length > share:
            return share
        room -= length + 1
    return max(lengths, default=0)
