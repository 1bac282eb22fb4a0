"""How a model is asked for a letter's positions. It points at sentences, and code does the quoting."""

import functools
from collections.abc import Sequence
from fractions import Fraction
from pathlib import Path
from typing import Any, Literal, NamedTuple

from apps.amendments.quotations import QuotationChecker
from apps.journal.interface import Journal, together
from apps.letters.bill_contents import BillContents
from apps.letters.limits import LONGEST_ASK, LONGEST_NAME
from apps.letters.sentences import Sentence, bare, place_of
from apps.llm.fitting import runs_within
from apps.llm.interface import ModelSpec, Source
from apps.llm.prompts import Prompts
from apps.llm.replies import A_FEW_WORDS, Prose, form, list_of, one_of, tags, words
from apps.procedures.letters import WHOLE_BILL, Stance
from apps.procedures.shared.once import Once, digest
from apps.procedures.shared.room import WindowShare, is_small, prompt_room
from apps.reader.document import Section
from apps.text.shortening import shortened

PROMPTS = Prompts(Path(__file__).parent / "prompts")
CONTENTS_SHARE = WindowShare(Fraction(1, 5), most=20_000)
NEAREST_SHARE = WindowShare(Fraction(1, 12), most=3_000)
CONTEXT_SHARE = WindowShare(Fraction(1, 40), most=800)  # of a form letter, or of a long letter's opening
MOST_SECTIONS = 60  # of one position
TAG_LENGTH = 8
FRAME = 2_500  # characters of instructions in a prompt, at most
NOT_PLACED = "The model could not tell which section this is about."


class Sizes(NamedTuple):
    """How much of a letter one call takes."""

    sentences: int
    characters: int
    reply_tokens: int


SMALL = Sizes(sentences=6, characters=1_500, reply_tokens=400)
USUAL = Sizes(sentences=50, characters=8_000, reply_tokens=2_000)


class LetterText(NamedTuple):
    """The words of one letter that a model is to read."""

    sentences: Sequence[Sentence]
    whole: str  # the text that their places are in
    form_letter: str = ""  # if they are only what a sender added to that
    asks_who: bool = False


class FoundPosition(NamedTuple):
    """A position that a model found, with the place of the words that it pointed at."""

    section: str
    stance: Stance
    asks: str
    start: int
    end: int
    doubt: str
    call: str


class Finding(NamedTuple):
    """All that a model found in one letter or, if a part of it got no answer, why it is unread."""

    positions: Sequence[FoundPosition] = ()
    writer: str = ""
    organisation: str = ""
    problem: str = ""


class PositionFinder:
    """The questions on one print's letters, sized for one model. The same words are asked about only once."""

    def __init__(self, title: str, sections: Sequence[Section], language: str, spec: ModelSpec) -> None:
        self._window = spec.window
        self._by_example = spec.two_step or is_small(spec.window)
        self._sizes = SMALL if self._by_example else USUAL
        self.contents = BillContents(sections, language, CONTENTS_SHARE.room(spec.window))
        self.shared = PROMPTS.part("bill", title=title, contents=self.contents)
        self.nearest_room = 0 if self.contents.is_whole else NEAREST_SHARE.room(spec.window)
        if not self.contents.listed:
            self.nearest_room *= 2
        self._answers = Once[Any]()

    def parts_of(self, letter: LetterText) -> list[Sequence[Sentence]]:
        """Every sentence is in one part."""
        taken = FRAME + len(self.shared) + self.nearest_room + CONTEXT_SHARE.room(self._window)
        room = min(prompt_room(self._window, self._sizes.reply_tokens) - taken, self._sizes.characters)
        parts: list[Sequence[Sentence]] = []
        for run in runs_within((len(each.text) + TAG_LENGTH for each in letter.sentences), room):
            fitting, most = letter.sentences[run], self._sizes.sentences
            parts += [fitting[start : start + most] for start in range(0, len(fitting), most)]
        return parts

    async def find(self, journal: Journal, letter: LetterText) -> Finding:
        parts = self.parts_of(letter)
        answers = await together(
            (self._ask(journal, letter, parts, number) for number in range(1, len(parts) + 1)),
            at_once=journal.concurrency,
        )
        if missing := sum(each is None for each in answers):
            which = f" on {missing} of its {len(parts)} parts" if len(parts) > 1 else ""
            return Finding(problem=f"The model refused, or gave no usable answer{which}.")
        found = [each for each in answers if each is not None]
        positions: dict[tuple[str, ...], FoundPosition] = {}
        for position in (position for each in found for position in each.positions):
            # Those that are not placed may be on different sections, so none stands for another.
            place = str(position.start) if position.doubt else ""
            positions.setdefault((position.section, position.stance, bare(position.asks), place), position)
        # A letterhead comes first, and a signature last.
        organisation = next((each.organisation for each in found if each.organisation), "")
        writer = next((each.writer for each in reversed(found) if each.writer), "")
        return Finding(list(positions.values()), writer, organisation)

    async def _ask(
        self, journal: Journal, letter: LetterText, parts: Sequence[Sequence[Sentence]], number: int
    ) -> Finding | None:
        sentences = parts[number - 1]
        text = " ".join(each.text for each in sentences)
        nearest = self.contents.nearest(text, self.nearest_room)
        offered = tuple(self.contents.tagged if self.contents.listed else nearest)
        asks_who = letter.asks_who and number in (1, len(parts))
        context = CONTEXT_SHARE.room(self._window)
        has_opening = number > 1 and not letter.form_letter
        prompt = PROMPTS.render(
            "positions_by_example" if self._by_example else "positions",
            shared=self.shared,
            sources=tuple(
                Source(each.title, each.key) for each in map(self.contents.tagged.__getitem__, nearest)
            ),
            nearest=nearest.values(),
            form_letter=shortened(" ".join(letter.form_letter.split()), context),
            opening=shortened(" ".join(each.text for each in parts[0]), context) if has_opening else "",
            number=number,
            parts=len(parts),
            sentences=sentences,
            asks_who=asks_who,
        )
        key = f"letters/{digest(prompt.task)}"
        reply_type = _reply_type(offered, len(sentences), self._sizes, asks_who)
        reply = await self._answers.get(
            key, lambda: journal.ask(key, prompt, reply_type, tokens=self._sizes.reply_tokens)
        )
        if reply is None:
            return None
        positions = [
            position for each in reply.positions for position in self._checked(each, letter, sentences, key)
        ]
        names = (_as_written(getattr(reply, name, None), text) for name in ("writer", "organisation"))
        return Finding(positions, *names)

    def _checked(
        self, given: Any, letter: LetterText, sentences: Sequence[Sentence], key: str
    ) -> list[FoundPosition]:
        """One for each section that it names."""
        place = int(given.sentence[1:]) - 1
        start, end, quoted = sentences[place]
        if getattr(given, "with_previous", False) and place:
            before = sentences[place - 1]
            if not letter.whole[before.end : start].strip():  # a sender's added words may be far apart
                start = before.start
        named = list(dict.fromkeys(given.sections))
        sections = [self.contents.tagged[tag] for tag in named]
        known = [*(each.text for each in sentences), *(f"{each.title} {each.text}" for each in sections)]
        asks = QuotationChecker(known).check_figures(given.asks) if given.asks else ""
        cited = self.contents.cited_in(quoted)
        doubt = ""
        if not named and not given.whole_bill:
            doubt = NOT_PLACED
        elif named and cited and not set(cited) & set(named):
            doubt = (
                f"The quoted words name {self.contents.tagged[cited[0]].label}, and the model chose another."
            )
        keys = [each.key for each in sections] or [WHOLE_BILL]
        return [FoundPosition(each, given.stance, asks, start, end, doubt, key) for each in keys]


def _as_written(name: str | None, text: str) -> str:
    """Empty unless the letter has it."""
    if not name or len(name) > LONGEST_NAME or not place_of(name, text):
        return ""
    return name


@functools.lru_cache(maxsize=512)
def _reply_type(offered: tuple[str, ...] | None, sentences: int, sizes: Sizes, asks_who: bool) -> Any:
    """With None for `offered`, the form that takes in all the others."""
    fields: dict[str, Any] = {"sentence": (tags("L", sentences), ...)}
    if sizes != SMALL:
        fields["with_previous"] = (bool, ...)
    position = form(
        "Position",
        **fields,
        whole_bill=(bool, ...),
        sections=list_of(one_of(offered) if offered else str, MOST_SECTIONS, binding=True),
        stance=(Literal["for", "against", "change"], ...),
        asks=(words(LONGEST_ASK // 2 if sizes == SMALL else LONGEST_ASK, A_FEW_WORDS) | None, ...),
    )
    who = dict.fromkeys(("organisation", "writer"), (Prose | None, None)) if asks_who else {}
    reply = form("Positions", positions=list_of(position, 2 * sizes.sentences, binding=True), **who)
    reply.factual = True
    if offered is not None:
        reply.wider = _reply_type(None, sizes.sentences, sizes, asks_who)
    return reply
