"""Prints a seeded bill in a seeded house style, and remembers where every word went."""

from dataclasses import dataclass, field, replace
from random import Random
from typing import NamedTuple

import pymupdf

from tests.reader.drafts import draft_sections, words

FONTS = {name: pymupdf.Font(name) for name in ("tiro", "tibo", "tiit")}
WIDTH, HEIGHT, TOP, BOTTOM = 595, 842, 110, 730
ROMAN = ("I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX", "X", "XI", "XII", "XIII")
LEGENDS = {
    "brackets": "EXPLANATION: Matter underscored is new; matter in brackets [ ] is old law to be omitted.",
    "bold": "NOTE: Matter in boldfaced type is new; matter [bracketed] is existing law to be omitted.",
    "capitals": "Capital letters indicate new material. Dashes through the words indicate deletions.",
}
OPTIONS = {
    "opening": ("SEC. N. HEADING.", "Section N.", "§ N.", "N Heading", "Article N", "above", "margin"),
    "numbering": ("", "", "each", "running", "page.line", "fifth", "fifth left", "fifth alternating"),
    "counting": ("1", "1", "1", "101", "roman", "inserted"),
    "markup": ("", "", "", "underline", "italic", "brackets", "bold", "capitals"),
    "columns": ("", "", "", "", "", "", "two", "bilingual", "sequential"),
    "quoting": ("", "marks", "bare"),
    "size": (10, 11, 12),
    "leading": (1.2, 1.35, 1.9),
    "rotation": (0, 0, 0, 0, 90),
    **dict.fromkeys(["contents", "hyphens", "justified", "heads", "hidden", "schedule"], (False, True)),
    "watermark": (False, False, False, True),
}


class Printed(NamedTuple):
    text: str
    page: int
    folio: str
    line: str | None


@dataclass
class Expected:
    number: str
    heading: str | None
    live: list[Printed] = field(default_factory=list)
    struck: list[str] = field(default_factory=list)
    inserted: list[str] = field(default_factory=list)


class Style(dict):
    __getattr__ = dict.__getitem__


def house_style(seed, **fixed):
    dice = Random(seed)
    style = Style({name: dice.choice(options) for name, options in OPTIONS.items()} | fixed)
    if style.columns:
        style.update(
            numbering="", markup="", quoting="", contents=False, schedule=False, size=10, leading=1.2
        )
        style.update(opening="above" if style.opening == "margin" else style.opening)
    if style.counting == "roman" and style.opening not in ("Article N", "Section N."):
        style["counting"] = "1"
    if style.counting == "101" and not style.opening.startswith("S"):
        style["counting"] = "1"
    return style


@dataclass
class Row:
    """Each piece is a word or part of one, its font, and the section it counts towards if it starts there."""

    pieces: list
    indent: float = 0
    centred: bool = False
    full: bool = False
    space_above: bool = False
    note: str = ""


class Press:
    def __init__(self, seed, **fixed):
        self.style = style = house_style(seed, **fixed)
        self.seed = seed
        self.expected = []
        self.pdf = pymupdf.open()
        self.leading = style.size * style.leading
        self.left, self.measure = (130, 330) if style.opening == "margin" else (110, 390)
        if style.columns in ("two", "bilingual"):
            self.left, self.measure = 50, 235
        self.front = self.count = 0
        rows = self._rows("en")
        if style.contents:
            entries = [
                self._plain(f"{each.number}. {name}")
                for each, name in zip(self.expected, self.names, strict=True)
            ]
            self._page([[self._plain("CONTENTS", centred=True), *entries]], numbered=False)
            self.front = 1
        french = self._rows("fr") if style.columns in ("bilingual", "sequential") else []
        columns = self._cut(rows + french if style.columns == "sequential" else rows)
        if style.columns == "bilingual":
            pages = [list(pair) for pair in zip(columns, self._cut(french, len(columns)), strict=True)]
        else:
            step = 2 if style.columns == "two" else 1
            pages = [columns[n : n + step] for n in range(0, len(columns), step)]
        for page in pages:
            self._page(page)

    def save(self, path):
        pdf = self.pdf
        if self.style.rotation:  # set sideways, and turned back for the eye
            pdf = pymupdf.open()
            for number in range(len(self.pdf)):
                page = pdf.new_page(width=HEIGHT, height=WIDTH)
                page.show_pdf_page(page.rect, self.pdf, number, rotate=90)
                page.set_rotation(90)
        pdf.save(path)
        return path

    def _cut(self, rows, parts=None):
        if parts:
            return [rows[len(rows) * n // parts : len(rows) * (n + 1) // parts] for n in range(parts)]
        most = int((BOTTOM - TOP) / self.leading * 0.78)
        return [rows[n : n + most] for n in range(0, len(rows), most)]

    def _numbers(self, count):
        plain = [str(n) for n in range(1, count + 1)]
        return {
            "1": plain,
            "101": [str(100 * (1 + n // 4) + 1 + n % 4) for n in range(count)],
            "roman": ROMAN[:count],
            "inserted": [*plain[:3], "3A", *plain[3:-1]],
        }[self.style.counting]

    def _rows(self, language):
        style = self.style
        drafts = draft_sections(
            Random(self.seed),
            Random(f"{self.seed}{language}"),
            language,
            marked=bool(style.markup),
            quoting=bool(style.quoting),
        )
        self.names = [draft.heading for draft in drafts]
        enacting = (
            "Be it enacted by the Assembly as follows:"
            if language == "en"
            else "L’Assemblée décrète ce qui suit :"
        )
        rows = [self._plain(enacting)]
        for number, draft in zip(self._numbers(len(drafts)), drafts, strict=True):
            section = Expected(number, None if style.opening in ("Section N.", "§ N.") else draft.heading)
            self.expected += [section] * (language == "en")
            above, run_in = self._opening(number, draft.heading)
            body = []
            for n, clause in enumerate(draft.clauses):
                pieces = [(word, self._font(word), section) for word in map(self._marked, clause.words)]
                body += self._wrap(
                    [*(run_in if n == 0 else []), *pieces], 18 * clause.depth, 18 * (clause.depth - 1)
                )
            for n, clause in enumerate(draft.quotes):
                noun = (
                    "SEC." if style.opening.startswith("SEC") else "Section" if "N." in style.opening else ""
                )
                text = f"{noun} {Random(number).randint(30, 90) + n}. " + " ".join(
                    word.text for word in clause.words
                )
                if style.quoting == "marks":
                    text = "“" + text.strip() + ("”." if clause is draft.quotes[-1] else "")
                body += self._wrap([(word, "tiro", section) for word in words(text)], 54, 36)
            body[0].note = draft.heading + "." if style.opening == "margin" else ""
            (above or body)[0].space_above = style.leading < 1.5 and style.numbering[:4] in ("", "fift")
            rows += above + body
        if style.schedule:
            rows += [replace(self._plain("SCHEDULE 1", centred=True), space_above=not style.numbering)]
            for n in (1, 2, 3):
                rows.append(
                    self._plain(f"{n}. The harbour at station {n} is listed for the purposes of this Act.")
                )
        return rows

    def _opening(self, number, heading):
        """The rows above a section's text, and the words that run into it."""

        def bold(text):
            return [(word, "tibo", None) for word in words(text)]

        match self.style.opening:
            case "SEC. N. HEADING.":
                return self._wrap(bold(f"SEC. {number}. {heading.upper()}."), 0, 30), []
            case "N Heading":
                return [Row(bold(f"{number} {heading}"))], []
            case "Article N":
                return [self._plain(f"Article {number}", centred=True), Row(bold(heading), centred=True)], []
            case "above":
                return [Row(bold(heading))], bold(number)
            case "margin":
                return [], bold(f"{number}.")
        return [], [(word, "tiro", None) for word in words(self.style.opening.replace("N", number))]

    def _marked(self, word):
        return (
            word._replace(text=word.text.upper())
            if (word.mark, self.style.markup) == ("inserted", "capitals")
            else word
        )

    def _font(self, word):
        return (
            {"italic": "tiit", "bold": "tibo"}.get(self.style.markup, "tiro")
            if word.mark == "inserted"
            else "tiro"
        )

    def _plain(self, text, **options):
        return Row([(word, "tiro", None) for word in words(text)], **options)

    def _width(self, text, font="tiro"):
        return FONTS[font].text_length(text, self.style.size)

    def _wrap(self, pieces, first, rest):
        """Gives each piece a fourth item: what is printed of it on this row."""
        shown = [word.text for word, _, _ in pieces]
        if self.style.markup in ("brackets", "bold"):
            marks = ["", *(word.mark for word, _, _ in pieces), ""]
            for n in (n for n in range(len(pieces)) if marks[n + 1] == "struck"):
                shown[n] = "[" * (marks[n] != "struck") + shown[n] + "]" * (marks[n + 2] != "struck")
        rows, used = [Row([], first)], first
        for (word, font, section), text in zip(pieces, shown, strict=True):
            if used + self._width(text, font) > self.measure:
                cut = text.find("-") + 1 or (
                    4 if self.style.hyphens and len(text) > 8 and text.isalpha() else 0
                )
                start = text[:cut].rstrip("-") + "-"
                if cut and used + self._width(start, font) <= self.measure:
                    rows[-1].pieces.append((word, font, section, start))
                    text, section = text[cut:], None
                rows[-1].full = True
                rows.append(Row([], rest))
                used = rest
            rows[-1].pieces.append((word, font, section, text))
            used += self._width(text + " ", font)
        return rows

    def _page(self, columns, numbered=True):
        style = self.style
        page = self.pdf.new_page(width=WIDTH, height=HEIGHT)
        self.ink, self.white, self.rules = (
            pymupdf.TextWriter(page.rect),
            pymupdf.TextWriter(page.rect, color=(1, 1, 1)),
            [],
        )
        self.folio = str(len(self.pdf) - self.front) if numbered else "i"
        self.count *= style.numbering == "running"
        for column, rows in enumerate(columns):
            y = TOP
            for row in rows:
                y += self.leading * (1.6 if row.space_above else 1)
                self._row(
                    row, self.left + column * (self.measure + 25), y, self._line(y) if numbered else None
                )
        self._write(self.folio, WIDTH / 2, 800 if style.heads else 60)
        if style.heads:
            self._write("Harbours and Ferries Bill", self.left, 60, "tiit", 9)
            self._write("HB 44 as introduced", self.left, 780, size=8)
        if style.markup in LEGENDS and self.folio == "1":
            self._write(LEGENDS[style.markup], self.left, 758, size=8)
        if style.watermark:
            self._write("DRAFT", 170, 450, size=90)
        if style.hidden:
            self.white.append((40, 820), "PsN: J4471 Fmt 6652", font=FONTS["tiro"], fontsize=6)
        self.ink.write_text(page)
        self.white.write_text(page)
        for x0, x1, y in self.rules:
            page.draw_line((x0, y), (x1, y), width=0.6)

    def _write(self, text, x, y, font="tiro", size=None):
        self.ink.append((x, y), text, font=FONTS[font], fontsize=size or self.style.size)

    def _line(self, y):
        scheme = self.style.numbering
        if not scheme:
            return None
        self.count += 1
        label = f"{self.folio}.{self.count}" if scheme == "page.line" else str(self.count)
        if not scheme.startswith("fifth") or self.count % 5 == 0:
            right = scheme == "fifth" or (scheme == "fifth alternating" and len(self.pdf) % 2)
            self._write(
                label, self.left + self.measure + 8 if right else self.left - 10 - self._width(label), y
            )
        return label

    def _row(self, row, left, y, line):
        style = self.style
        pieces = [(*piece, piece[0].text)[:4] for piece in row.pieces]
        ink, space = sum(self._width(text, font) for _, font, _, text in pieces), self._width(" ")
        if style.justified and row.full and len(pieces) > 3:
            space = (self.measure - row.indent - ink) / (len(pieces) - 1)
        x = left + ((self.measure - ink - space * len(pieces)) / 2 if row.centred else row.indent)
        for word, font, section, text in pieces:
            self._write(text if style.justified else text + " ", x, y, font)
            end = x + self._width(text, font)
            if word.mark == "struck" and style.markup not in ("brackets", "bold"):
                self.rules.append((x, end, y - 0.28 * style.size))
            if word.mark == "inserted" and style.markup in ("underline", "brackets"):
                self.rules.append((x, end, y + 0.12 * style.size))
            x = end + space
            if section and word.mark:
                getattr(section, word.mark).append(word.text)
            if section and word.mark != "struck":
                section.live.append(Printed(word.text, len(self.pdf), self.folio, line))
        for n, text in enumerate(row.note.replace(" ", "\n", 1).splitlines()):
            self._write(text, self.left + self.measure + 32, y + 9 * n, size=8)
