"""What the memo says of the real letters, which it keeps apart from all that is simulated."""

from collections.abc import Iterator
from functools import cached_property

from django.template.defaultfilters import pluralize
from django.utils.text import get_text_list

from apps.desk.bundle import Bundle
from apps.letters.comparison import Compared
from apps.letters.tally import Tally
from apps.procedures.letters import WHOLE_BILL, RealPosition, SectionPositions
from apps.runs.letters import beside_the_letters

MOST_NAMED = 5  # sections, on the first page
QUOTED = 3  # positions on each section, which is one for each stance if there are so many


class RealLetters:
    """The letters on a memo's print, as they stand when it is made."""

    def __init__(self, bundle: Bundle) -> None:
        self._bundle = bundle
        self.tally = Tally(bundle.print)

    def __bool__(self) -> bool:
        return bool(self.tally.states["received"])

    @cached_property
    def compared(self) -> list[Compared]:
        return beside_the_letters(self.tally, self._bundle.runs, self._bundle.amended_sections)

    @property
    def rows(self) -> list[tuple[SectionPositions, Compared]]:
        return list(zip(self.tally.sections, self.compared, strict=True))

    @property
    def disagreements(self) -> list[Compared]:
        return [each for each in self.compared if each.disagreement]

    @property
    def weighed(self) -> list[Compared]:
        """Those that both the letters and the panel have a view of."""
        return [each for each in self.compared if each.panel]

    @property
    def panel_had_heard(self) -> bool:
        return any(each.panel_had_heard for each in self.compared)

    @property
    def unanswered(self) -> str:
        """The sections that most letters object to, and that no amendment here touches."""
        rows = (each for each in self.compared if each.key != WHOLE_BILL and not each.amended)
        return "; ".join(each.label for each in rows if each.letters in ("against", "change"))

    @property
    def quoted(self) -> list[tuple[SectionPositions, list[RealPosition], int]]:
        """Each section, its leading positions, and how many more it has."""
        return [
            (each, each.positions[:QUOTED], max(len(each.positions) - QUOTED, 0))
            for each in self.tally.sections
        ]

    @property
    def in_brief(self) -> Iterator[str]:
        """For the first page."""
        states = self.tally.states
        forms = states["form_letters"]
        copies = f", {states['copies']:,} of them copies of {forms:,} form letter{pluralize(forms)}"
        yield f"{states['received']:,} came in{copies if forms else ''}."
        if self.tally.unread:
            yield f"{self.tally.unread:,} {pluralize(self.tally.unread, 'is,are')} unread."
        if whole := self.tally.on(WHOLE_BILL):
            yield f"On the whole bill: {whole.count_in_words}."
        if self.disagreements:
            yield from self._disagreements_in_brief()
        elif self.weighed:
            yield "They do not contradict the simulated panel where both have a view."
        elif self.compared:
            yield "The simulated panel gave no view to compare them with."
        checked, total = self.tally.checked, len(self.tally.positions)
        if checked < total:
            model = "A trial model" if self.tally.by_trial_model else "A model"
            yield f"{model} found their positions, and staff have checked {checked:,} of {total:,}."

    def _disagreements_in_brief(self) -> Iterator[str]:
        """A sentence for each way in which they disagree."""
        places: dict[str, list[str]] = {}
        for each in self.disagreements[:MOST_NAMED]:
            places.setdefault(each.which_way, []).append(each.label if each.key else "the whole bill")
        for which_way, labels in places.items():
            each_of = "each of " if len(labels) > 1 else ""
            yield f"On {each_of}{get_text_list([*labels], 'and')}, {which_way}."
        if (more := len(self.disagreements) - MOST_NAMED) > 0:
            yield f"They and the simulation disagree on {more} more section{pluralize(more)}."

    @property
    def substance(self) -> list[object]:
        """It changes whenever the memo would say something else of them."""
        tally = self.tally
        sections = [each.abridged(QUOTED).model_dump() for each in tally.sections]
        return [
            tally.states,
            sections,
            tally.checked,
            len(tally.positions),
            len(tally.doubted),
            len(tally.lost),
        ]
