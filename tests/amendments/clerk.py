"""A clerk who has only the print and an instruction. It shares no code with the wording that it checks."""

import re
from itertools import pairwise
from typing import NamedTuple

ORDINALS = {
    word: n
    for words in (
        "first second third fourth fifth sixth seventh eighth ninth tenth",
        "eerste tweede derde vierde vijfde zesde zevende achtste negende tiende",
    )
    for n, word in enumerate(words.split(), 1)
}
STYLE = str.maketrans("‘’“”«»–—", '\'\'""""--')


def squeezed(text):
    """Spacing and the style of quotation marks are the printer's."""
    return "".join(text.translate(STYLE).split())


def number(word):
    return ORDINALS.get(word) or int(re.match(r"\d+", word)[0])


class Part(NamedTuple):
    section: object
    label: str | None  # None for a heading
    start: int
    end: int


class Clerk:
    """Holds the print as it looks: struck words stand among the live ones, and no bar parts a table's cells.

    Given the `pdf`, it looks there for the line of struck words that stand between two lines.
    """

    def __init__(self, sections, pdf=None):
        self.text, self.parts, self.lines, self.struck, self._pdf = "", [], {}, set(), pdf
        for section in sections:
            for passage in (each for each in (*section.head, *section.passages) if each.text):
                start, label = len(self.text), None if passage in section.head else passage.label
                self._print(passage)
                if label is None and any(passage.text in name for name in section.within):
                    label = "division" if passage.text != section.heading else None
                self.parts.append(Part(section, label, start, len(self.text)))
                self.text += "\n"
        self._plain = self.text.translate(STYLE)

    def _print(self, passage):
        text = passage.text.replace("|", "\t") if passage.is_row else passage.text
        edges = {0, len(text), *(each.start for each in passage.spans), *(each.at for each in passage.struck)}
        for start, end in pairwise([*sorted(edges), len(text)]):
            before, here = passage.span_at(max(start - 1, 0)), passage.span_at(start)
            if struck := " ".join(each.text for each in passage.struck if each.at == start).split():
                self._print_struck(struck, before if start else None, here if start < len(text) else None)
            if start < end:
                self._put(text[start:end], here)

    def _print_struck(self, words, before, after):
        """Some may end the line `before`, some may open the line `after`, and the rest have their own."""
        if before is after or not (before or after).line:
            ending, opening = len(words), 0
        else:
            letters = [squeezed(word) for word in words]
            counts = range(len(words), 0, -1)
            line = self._printed_line(before)
            ending = next((n for n in counts if line.endswith("".join(letters[:n]))), 0)
            line = self._printed_line(after)
            opening = next((n for n in counts if line.startswith("".join(letters[-n:]))), 0)
        for n, word in enumerate(words):
            span = (before or after) if n < ending else after if n >= len(words) - opening else None
            self.struck.update(range(len(self.text), len(self.text) + len(word) + 2))
            self._put(f" {word} ", span)

    def _printed_line(self, span):
        if span is None:
            return ""
        left, top, right, bottom = span.box
        words = self._pdf[span.page - 1].get_text("words")
        own = [w for w in words if top < (w[1] + w[3]) / 2 < bottom and left < (w[0] + w[2]) / 2 < right]
        return squeezed("".join(word[4] for word in sorted(own))).strip("[]")

    def _put(self, words, span):
        start = len(self.text)
        self.text += words
        if span:
            key = span.printed_page or str(span.page), span.line
            self.lines[key] = self.lines.get(key, (start,))[0], len(self.text)

    def amended(self, read, instructions):
        """The live words, once the instructions are carried out."""
        letters = ["" if at in self.struck else letter for at, letter in enumerate(self.text)]
        changes = []
        for each in instructions:
            start, end, new = read(self, each)
            # A whole new provision follows any words that are inserted at the same point.
            changes.append((start, end, "the following" in each, new))
        for start, end, _, new in sorted(changes, reverse=True):
            letters[start:end] = new or ""
        return "".join(letters)

    def provision(self, name, steps=None, heading=False):
        parts = [each for each in self.parts if each.section.label.lower() == name.lower()]
        assert len({each.section.key for each in parts}) == 1, name
        found = [
            each
            for each in parts
            if (heading or each.label is not None)
            and each.label != "division"
            and re.findall(r"[^()]+", each.label or "")[: len(steps or ())] == (steps or [])
        ]
        return found[0].start, found[-1].end

    def find(self, words, nth, reach):
        """Without `nth`, they must stand there only once."""
        pattern = r"\s+".join(map(re.escape, words.translate(STYLE).split()))
        if words[0].isalnum():
            pattern = r"(?<!\w)" + pattern
        if words[-1].isalnum():
            pattern += r"(?!\w)"
        matches = (re.compile(pattern).match(self._plain, at) for at in range(*reach))
        found = [match.span() for match in matches if match]
        assert len(found) > 1 if nth else len(found) == 1, (words, nth, self.text[slice(*reach)])
        start, end = found[number(nth) - 1 if nth else 0]
        assert self.struck.isdisjoint(range(start, end)), f"The print already strikes {words}"
        return start, end


class Place(NamedTuple):
    reach: tuple
    page: str | None = None


def english_place(clerk, words, seen_from=None):
    if found := re.search(r"[Pp]age (\S+), line (\S+)$", words):
        return Place(clerk.lines[found[1], found[2]], found[1])
    if found := re.fullmatch(r"line (\S+)(?: on page (\S+))?", words):
        return Place(clerk.lines[found[2] or seen_from.page, found[1]])
    name, label = re.fullmatch(r"(?:In )?(.+?)((?:, paragraph .+)|(?:\(\w+\))*)", words).groups()
    return Place(clerk.provision(name, re.findall(r"[^()]+", label.removeprefix(", paragraph "))))


def matched(forms, instruction):
    for name, pattern in forms.items():
        if found := re.fullmatch(pattern, instruction, re.DOTALL):
            return name, found.groupdict()
    raise AssertionError(f"No clerk could read: {instruction}")


def _us(name):
    return rf'"(?P<{name}>[^"]+)"(?: the (?P<n{name}>\w+) place it appears)?'


AT, NEW = r'(?P<at>[^"]+?)', r'(?: and insert—? "(?P<new>[^"]+)")?'
FOLLOWING = r"(?:\.| and insert the following: (?P<new>.+))"
HOUSE = {
    "section": r"(?:Page \S+, line \S+, s|S)trike (?P<at>[^\"]+) \(and redesignate accordingly\)\.",
    "lines": r"Page (?P<page>\S+), strike lines? (?P<first>\S+?)"
    r"(?: through (?P<last>\S+?)| and all that follows through page (?P<until>\S+), line (?P<on>\S+?))?"
    + FOLLOWING,
    "unit": rf"Strike {AT}{FOLLOWING}",
    "after line": r"Page (?P<page>\S+), after line (?P<line>\S+), insert the following[^:]*: (?P<new>.+)",
    "at end": rf"(?:At the end of|After) {AT}, (?:add|insert) the following[^:]*: (?P<new>.+)",
    "words": rf"{AT}, strike {_us('a')}(?: and all that follows through {_us('b')}"
    rf"(?: [oi]n (?P<to>[^\"]+?))?)?{NEW}\.",
    "insert": rf'{AT}, insert "(?P<new>[^"]+)" (?P<side>after|before) {_us("a")}\.',
}


def house(clerk, instruction, forms=HOUSE):
    form, said = matched(forms, instruction)
    new = said.get("new")
    if form == "section":
        return *clerk.provision(said["at"], heading=True), ""
    if form == "lines":
        last = (said["until"], said["on"]) if said["until"] else (said["page"], said["last"] or said["first"])
        return clerk.lines[said["page"], said["first"]][0], clerk.lines[last][1], new
    if form == "after line":
        return *[clerk.lines[said["page"], said["line"]][1]] * 2, new
    place = english_place(clerk, said["at"])
    if form in ("unit", "at end"):
        return place.reach[form == "at end"], place.reach[1], new
    return _by_words(clerk, said, place, said.get("to") and english_place(clerk, said["to"], place))


def _state(name):
    return rf'(?:the (?P<n{name}>\w+) )?"(?P<{name}>[^"]+)"'


RENUMBER = r"(?:\nRenumber .+)?"
STATE = {
    "section": r"(?:Page \S+, line \S+, d|D)elete (?P<at>[^\"]+)\nRenumber .+",
    "lines": r"Page (?P<page>\S+), delete lines? (?P<first>\S+)"
    rf"(?: to (?P<last>\S+)| to page (?P<until>\S+), line (?P<on>\S+))?{NEW}",
    "unit": rf"Delete {AT}{NEW}",
    "after line": rf'Page (?P<page>\S+), after line (?P<line>\S+), insert: "(?P<new>[^"]+)"{RENUMBER}',
    "at end": rf'After {AT}, insert: "(?P<new>[^"]+)"{RENUMBER}',
    "long": rf"{AT}, delete everything from {_state('a')} through {_state('b')} [oi]n (?P<to>[^\"]+?){NEW}",
    "words": rf"{AT}, delete {_state('a')}{NEW}",
    "insert": rf'{AT}, (?P<side>after|before) {_state("a")} insert "(?P<new>[^"]+)"',
}


def state(clerk, instruction):
    """It cites the line that Minnesota prints as 2.7 as page 2, line 7."""
    for (page, line), reach in list(clerk.lines.items()):
        clerk.lines.setdefault((page, line and line.removeprefix(f"{page}.")), reach)
    return house(clerk, instruction, STATE)


def _by_words(clerk, said, place, until):
    start, end = clerk.find(said["a"], said["na"], place.reach)
    if said.get("side"):
        return *[end if said["side"] in ("after", "na") else start] * 2, said["new"]
    if said.get("b"):
        end = clerk.find(said["b"], said["nb"], (until or place).reach)[1]
    return start, end, said["new"]


def _uk(name):
    return rf'(?:(?P<n{name}>\w+) )?"(?P<{name}>[^"]+)"'


COMMONS = {
    "section": r"(?:Page \S+, line \S+, l|L)eave out (?P<at>(?:Clause|Section|Article) [^ (,]+)",
    "unit": rf"Leave out {AT}{NEW}",
    "new clause": rf'After {AT}, insert the following new Clause— "(?P<new>[^"]+)"',
    "lines": rf"{AT}, leave out lines? (?P<first>\S+)(?: to (?P<last>\S+))?{NEW}",
    "between": rf"{AT}, leave out from (?:beginning|{_uk('a')}) "
    rf"to (?:end of|{_uk('b')} in) (?P<to>[^\"]+?){NEW}",
    "words": rf"{AT}, leave out {_uk('a')}{NEW}",
    "insert": rf'{AT}, (?P<side>after|before) {_uk("a")} insert "(?P<new>[^"]+)"',
    "at end": rf'{AT}, at end insert— "(?P<new>[^"]+)"',
}


def commons(clerk, instruction):
    form, said = matched(COMMONS, instruction)
    if form == "section":
        return *clerk.provision(said["at"], heading=True), ""
    place, new = english_place(clerk, said["at"]), said["new"]
    if form in ("unit", "at end", "new clause"):
        return place.reach[form != "unit"], place.reach[1], new
    if form == "lines":
        return place.reach[0], clerk.lines[place.page, said["last"] or said["first"]][1], new
    if form == "between":
        until = english_place(clerk, said["to"], place).reach
        start = clerk.find(said["a"], said["na"], place.reach)[1] if said["a"] else place.reach[0]
        return start, clerk.find(said["b"], said["nb"], until)[0] if said["b"] else until[1], new
    return _by_words(clerk, said, place, None)


def _nl(name):
    return rf"(?:de (?P<n{name}>\w+) vermelding van )?«(?P<{name}>[^»]+)»"


IN, DOOR = r"(?P<at>[^«]+?),?", r"(?:,? vervangen door «(?P<new>[^»]+)»)?\."
KAMER = {
    "lines": rf"In {IN} (?:wordt|vervalt) de tekst vanaf het begin van die regel "
    rf"tot en met (?P<to>[^«]+?){DOOR}",
    "long": rf"In {IN} (?:wordt|vervalt) de tekst vanaf {_nl('a')} "
    rf"tot en met {_nl('b')}(?: in (?P<to>[^«]+?))?{DOOR}",
    "insert": rf"In {IN} wordt (?P<side>na|voor) {_nl('a')} ingevoegd «(?P<new>[^»]+)»\.",
    "words": rf"In {IN} (?:wordt|vervalt) {_nl('a')}{DOOR}",
    "add": rf"Na {IN} wordt ingevoegd: «(?P<new>[^»]+)»",
    "new article": rf"Na {IN} wordt een artikel ingevoegd, luidende: «(?P<new>[^»]+)»",
    "section": r"(?P<at>Artikel [^ ,]+)(?:, op bladzijde [^ ]+ regel [^ ]+)? vervalt\.",
    "unit": rf"{IN} (?:vervalt\.|komt te luiden: «(?P<new>[^»]+)»)",
}


def dutch_place(clerk, words, heading=False):
    if found := re.search(r"bladzijde (\S+), regel (\S+)$", words):
        return Place(clerk.lines[found[1], found[2]])
    article, *parts = words.split(", ")
    name = next(each.section.label for each in clerk.parts if each.section.number == article.split()[1])
    steps = [str(number(each.split()[0])) if each.endswith(" lid") else each.split()[1] for each in parts]
    return Place(clerk.provision(name, steps, heading=heading))


def kamer(clerk, instruction):
    form, said = matched(KAMER, instruction)
    place, new = dutch_place(clerk, said["at"], heading=form == "section"), said.get("new")
    until = said.get("to") and dutch_place(clerk, said["to"])
    if form in ("add", "new article"):
        return *[place.reach[1]] * 2, new
    if form in ("section", "unit", "lines"):
        return place.reach[0], (until or place).reach[1], new
    return _by_words(clerk, said, place, until)
