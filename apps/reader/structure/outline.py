"""Divides paragraphs into sections, front matter, schedules and the rest, each under its divisions."""

import re

from apps.reader.document import UNTITLED, Note, SectionKind
from apps.reader.layout import BOLD, Paragraph
from apps.reader.patterns import CONTAINER, SCHEDULE
from apps.reader.phrases import CONTENTS, leads_into_law
from apps.reader.structure.candidates import Survey
from apps.reader.structure.headings import heading_length, is_heading, is_set_as_heading, tidy
from apps.reader.structure.landmarks import kind_of
from apps.reader.structure.matter import OPENING_WORDS, UNKNOWN, Turn, find_turns
from apps.reader.structure.openings import SectionOpening
from apps.reader.structure.parts import OutlinePart

_RECITALS = re.compile(r"whereas\b|considerando\b|considérant\b|overwegende\b|menimbang\b", re.I)
_BRINGS_IN = re.compile(
    r"[(\[]?(?:see |introduced by )?(?:(?:sub)?(?:section|article|clause)s?|ss?\.) ?\d", re.I
)
_CITATION = re.compile(r"\bch?\. ?\d|^\d+ of \d{4}|\bUSC\b")  # a side note that names an Act
_CROSS_HEADING = "heading"


def _ends_recitals(paragraph: Paragraph) -> bool:
    concludes = re.match(r"(?:therefore,? )?be it\b|now,? therefore", paragraph.text, re.I)
    return bool(concludes) or (kind_of(paragraph) == "formula" and not _RECITALS.match(paragraph.text))


def _lists_contents(part: OutlinePart) -> bool:
    return "table of contents" in (part.heading or "").lower()


class Outliner:
    """One pass over a document's paragraphs, which sorts them into parts."""

    def __init__(self, survey: Survey, chain: list[SectionOpening], noun: str):
        self.paragraphs = paragraphs = survey.paragraphs
        self.noun = noun
        self.openings = {opening.index: opening for opening in chain}
        self.listed = survey.listed
        self.turns = find_turns(survey, chain)
        self.first, self.last = (chain[0].index, chain[-1].index) if chain else (-1, -1)
        self.parts: list[OutlinePart] = []
        self.divisions: list[tuple[str, str]] = []  # noun and full name
        self.unplaced: list[Paragraph] = []  # headings that no part stands under yet
        self.over: list[Paragraph] = []  # the headings of the last unnumbered part
        self.spare_notes: list[Note] = []
        self.has_headed_text = not chain  # whether text stands under headings outside any section
        self.matter = OPENING_WORDS  # what the last turn began, until a section opens
        self.encloses = False  # whether the open section sets out headings that are not the bill's own
        self.set_headings = not chain and sum(is_heading(p) and is_set_as_heading(p) for p in paragraphs) > 1
        unheaded = [opening for opening in chain if not self._has_own_heading(opening)]
        most = max(0.6 * len(chain), 1)
        self.side_headings = sum(bool(paragraphs[opening.index].side_note) for opening in unheaded) >= most
        self.headings_above = sum(self._is_heading(opening.index - 1) for opening in unheaded) >= max(most, 2)

    def outline(self) -> list[OutlinePart]:
        index = 0
        while index < len(self.paragraphs):
            after = self._take(index)
            for paragraph in self.paragraphs[index:after]:
                self.spare_notes += filter(None, (paragraph.side_note, *paragraph.notes))
            if self.parts:
                self.parts[-1].notes += self.spare_notes
                self.spare_notes = []
            index = after
        self._keep_unplaced()
        return self.parts

    def _take(self, index: int) -> int:
        """Place what starts at this paragraph, and return the index of the next."""
        paragraph = self.paragraphs[index]
        if index in self.openings:
            return self._open_section(self.openings[index])
        if index in self.listed:
            if index < self.first and not self._in("contents"):
                self._open("contents", "Contents", paragraph)
        elif turn := self.turns.get(index):
            return self._turn(index, turn)
        elif self.matter.kind not in ("front", "unnumbered") or self.matter == UNKNOWN:
            if self._in("contents"):
                self._open(self.matter.kind, self.matter.label, paragraph)
        elif self._is_enclosed(index):
            pass
        elif found := self._container(index):
            return self._enter_container(index, found)
        elif (end := self._take_headings(index)) > index:
            return end
        elif index < self.first and _RECITALS.match(paragraph.text) and not self._in("recital"):
            self._open("recital", "Recitals", paragraph)
        elif self._in("contents") or (self._in("recital") and _ends_recitals(paragraph)):
            self._open("front", "Opening words", paragraph)
        if self.unplaced:
            self._open("unnumbered", self.divisions[-1][1], paragraph)
        elif not self.parts:
            kind: SectionKind = "front" if self.openings else "unnumbered"
            self._open(kind, "Opening words" if self.openings else UNTITLED, paragraph)
        self.parts[-1].paragraphs.append(paragraph)
        if self._in("section") and leads_into_law(paragraph.text):
            self.encloses = True
        return index + 1

    def _is_enclosed(self, index: int) -> bool:
        """In a section that sets out other law, or the contents, only headings of the next section end it."""
        if not self.encloses or index > self.last:
            return self.encloses
        ahead = index
        while ahead - index < 8 and (
            self._is_heading(ahead) or (self._is_free(ahead) and self._container(ahead))
        ):
            ahead += 1
        paragraph = self.paragraphs[index]
        entry = _lists_contents(self.parts[-1]) and paragraph.size < 0.95 and not paragraph.share(BOLD)
        return ahead not in self.openings or entry or leads_into_law(self.paragraphs[index - 1].text)

    def _in(self, kind: SectionKind) -> bool:
        return bool(self.parts) and self.parts[-1].kind == kind

    def _open(self, kind: SectionKind, label: str, paragraph: Paragraph) -> OutlinePart:
        within = tuple(name for _, name in self.divisions)
        self.parts.append(OutlinePart(kind, label, paragraph.spans[0], within, head=self.unplaced))
        self.unplaced = []
        self.encloses = False
        return self.parts[-1]

    def _keep_unplaced(self) -> None:
        """A division with nothing in it is in no section's `within`, so it is kept as text."""
        if headings := self.unplaced:
            self.unplaced = []
            self._open("unnumbered", headings[0].text, headings[0]).paragraphs += headings

    def _is_free(self, index: int) -> bool:
        """Whether there is such a paragraph, and it opens no part and is in no table of contents."""
        taken = index in self.openings or index in self.listed or index in self.turns
        return 0 <= index < len(self.paragraphs) and not taken

    def _is_heading(self, index: int) -> bool:
        return self._is_free(index) and is_heading(self.paragraphs[index]) and not self._container(index)

    def _container(self, index: int) -> re.Match[str] | None:
        paragraph = self.paragraphs[index]
        text = paragraph.text
        found = CONTAINER.match(text)
        if not found or paragraph.quoted or len(text) > 300 or found["noun"].title() == self.noun:
            return None
        if paragraph.size < 0.85 and not paragraph.styles[0] & BOLD and not text.isupper():
            return None  # an entry in a list of titles
        return found if found.end() == len(text) or is_heading(paragraph) else None

    def _enter_container(self, index: int, found: re.Match[str]) -> int:
        name = found.string
        end = index + 1
        if found.end() == len(name) and self._is_heading(end):
            name = f"{name} {self.paragraphs[end].text}"
            end += 1
        self._enter(found["noun"].lower(), name, self.paragraphs[index:end])
        return end

    def _enter(self, noun: str, name: str, paragraphs: list[Paragraph]) -> None:
        nouns = [held for held, _ in self.divisions]
        closed = next((nouns.index(n) for n in (noun, _CROSS_HEADING) if n in nouns), len(nouns))
        if closed < len(nouns):
            self._keep_unplaced()
        self.over = []
        self.divisions[closed:] = [(noun, name)]
        self.unplaced += paragraphs

    def _take_headings(self, index: int) -> int:
        """Headings lead to a section, or open unnumbered matter, or belong to the text they stand in."""
        end = index
        while self._is_heading(end) and end - index < 8:
            end += 1
        # Where type marks the headings, a short plain line after one is text.
        while self.set_headings and end > index and not is_set_as_heading(self.paragraphs[end - 1]):
            end -= 1
        headings = self.paragraphs[index:end]
        if not headings or end == len(self.paragraphs):
            return index
        if end in self.openings:
            most_headings = 2 if self.headings_above else 1
            if end == self.first and not self.unplaced and len(headings) > most_headings:
                return index  # the title block
            if self.headings_above and not self._has_own_heading(self.openings[end]):
                if len(headings) > 1:
                    self._enter(_CROSS_HEADING, " ".join(p.text for p in headings[:-1]), headings[:-1])
                return self._open_section(self.openings[end], headings[-1])
            if index == 0 or (
                end == self.first and not self.unplaced and headings[0].text.endswith((".", "]"))
            ):
                return index
            self._enter(_CROSS_HEADING, " ".join(p.text for p in headings), headings)
            return end
        after_sentence = index > 0 and self.paragraphs[index - 1].text.endswith(".")
        displayed = headings[0].text.isupper() and any(each.centred for each in headings)
        new_text = self.has_headed_text and after_sentence and displayed
        if not (self.unplaced or new_text or not self.openings) or CONTENTS.fullmatch(headings[-1].text):
            return index
        if not self._is_free(end) or self._container(end):
            return index
        if not self.unplaced:
            self.divisions = [division for division in self.divisions if division[0] != _CROSS_HEADING]
        self.has_headed_text = True
        # A smaller heading stands under the last larger one, as an account does under its agency.
        self.over = [each for each in self.over if self.openings and each.size > headings[0].size + 0.1]
        self.over += headings
        heading = " — ".join(p.text for p in self.over)
        self.unplaced += headings
        self._open("unnumbered", heading, headings[0]).heading = tidy(heading)
        self.parts[-1].paragraphs.append(self.paragraphs[end])
        return end + 1

    def _heading_length(self, opening: SectionOpening) -> int:
        words = self.paragraphs[opening.index].cut(opening.end)
        return heading_length(
            words, has_body=self._is_free(opening.index + 1) or opening.index + 1 in self.listed
        )

    def _has_own_heading(self, opening: SectionOpening) -> bool:
        return self._heading_length(opening) > 0 or self._heading_below(opening)

    def _heading_below(self, opening: SectionOpening) -> bool:
        below = opening.index + 1
        if opening.end < len(self.paragraphs[opening.index].text) or not self._is_free(below + 1):
            return False
        words = self.paragraphs[below]
        start = words.text.removeprefix("(") if words.text.endswith(")") else words.text
        unpunctuated = len(words.text) < 250 and start[:1].isupper() and words.text[-1] not in ".,;:—"
        return self._is_free(below) and (is_heading(words) or unpunctuated)

    def _open_section(self, opening: SectionOpening, above: Paragraph | None = None) -> int:
        self.matter = OPENING_WORDS
        paragraph = self.paragraphs[opening.index]
        end = opening.index + 1
        part = self._open("section", f"{self.noun} {opening.number}", paragraph)
        part.number = opening.number
        start = opening.end
        if above:
            part.heading = tidy(above.text)
            part.head.append(above)
        elif self._heading_below(opening):
            part.heading = tidy(self.paragraphs[end].text)
            end += 1
        elif self.side_headings and paragraph.side_note and not _CITATION.search(paragraph.side_note.text):
            part.heading = tidy(paragraph.side_note.text)
        else:
            start += self._heading_length(opening)
            part.heading = tidy(paragraph.text[opening.end : start])
        part.head += [paragraph.cut(0, start), *self.paragraphs[opening.index + 1 : end]]
        part.paragraphs.append(paragraph.cut(start))
        self.encloses = leads_into_law(paragraph.text) or _lists_contents(part)
        return end

    def _turn(self, index: int, turn: Turn) -> int:
        self.matter = turn
        paragraph = self.paragraphs[index]
        if turn == OPENING_WORDS:
            del self.turns[index]
            if not all(map(self._only_heads, range(index, self.first))):
                self._open("front", turn.label, paragraph).paragraphs.append(paragraph)
                return index + 1
            return self._take(index)  # these are the headings over the first section
        self._keep_unplaced()
        if turn.kind != "unnumbered" or index > self.last:
            self.divisions = []
        end = index + turn.headings
        self.unplaced += self.paragraphs[index:end]
        if found := turn.kind == "schedule" and SCHEDULE.match(self.paragraphs[end - 1].text):
            return self._open_schedule(end - 1, found)
        part = self._open(turn.kind, turn.label, paragraph)
        if not turn.headings:
            part.paragraphs.append(paragraph)
        return max(end, index + 1)

    def _only_heads(self, index: int) -> bool:
        return not kind_of(self.paragraphs[index]) and bool(self._container(index) or self._is_heading(index))

    def _open_schedule(self, index: int, found: re.Match[str]) -> int:
        paragraph = self.paragraphs[index]
        label = " ".join(
            w if re.fullmatch(r"[IVXL\d]+[A-Za-z]?", w) else w.capitalize() for w in found["label"].split()
        )
        part = self._open("schedule", label, paragraph)
        rest = paragraph.text[found.end() :]
        if not _BRINGS_IN.match(rest):
            part.heading = tidy(rest)
        while not part.heading and self._is_free(index + 1):
            below = self.paragraphs[index + 1]
            if not (len(below.text) < 60 and _BRINGS_IN.match(below.text)):
                if not self._is_heading(index + 1):
                    break
                part.heading = tidy(below.text)
            part.head.append(below)
            index += 1
        return index + 1
