"""Reads a file of current law: the US Code in USLM, one section as text, or a document like a bill."""

import re
import zipfile
import zlib
from collections.abc import Callable, Iterator
from pathlib import Path

from apps.law.citations import Citation, read_citation, title_of_the_code
from apps.law.files.one_section import read_one_section
from apps.law.files.uslm import IS_THE_CODE, read_the_code
from apps.law.paragraphs import section_line, structured, tidy
from apps.law.text import LawSection
from apps.reader.document import Reading, Section, UnreadableError
from apps.reader.sandbox import OnPages, read_in_sandbox
from apps.text.decoding import decode

LARGEST_LAW = 1024 * 2**20  # unpacked; the whole Code is about two thirds of this
LARGEST_ONE_SECTION = 2 * 2**20

_OPENING = 4096  # bytes, which are enough to tell the Code by
_SHORT_TITLE = re.compile(
    r"may be cited as (?:the )?[“\"‘]?([A-Z][^”\"’]{2,150}?(?:Act|Code)(?:,? (?:of )?\d{4})?)\b"
)
_CODE_TITLE = re.compile(r"(?:Title (\d+)\b.*United States Code|(\d+) U\.?S\.?C\b)", re.IGNORECASE)


Warn = Callable[[str], None]


def read_law(
    path: Path, name: str = "", progress: OnPages = lambda *_: None, warn: Warn = lambda _: None
) -> Iterator[LawSection]:
    """`name` is what bills call the law, if the file does not say. `warn` is given the reader's doubts."""
    found = False
    try:
        for section in _sections_in(path, name, progress, warn):
            found = True
            yield section
    except OSError as error:
        raise UnreadableError(f"The file cannot be opened: {error.strerror}.") from error
    except (zipfile.BadZipFile, zlib.error, EOFError) as error:
        raise UnreadableError("The ZIP file is damaged or truncated. Download it again.") from error
    if not found:
        raise UnreadableError(
            "The file has no numbered sections. If it is one section, put its citation on the first line, "
            "such as “44 U.S.C. 2107” or “Housing Act 2004, section 5”."
        )


def too_large(size: int) -> str:
    return f"This law is {size / 2**20:,.0f} MB, and the limit is {LARGEST_LAW // 2**20:,} MB."


def _sections_in(path: Path, name: str, progress: OnPages, warn: Warn) -> Iterator[LawSection]:
    if (size := path.stat().st_size) > LARGEST_LAW:
        raise UnreadableError(too_large(size))
    with path.open("rb") as file:
        opening = file.read(_OPENING)
        file.seek(0)
        if IS_THE_CODE.search(opening):
            yield from read_the_code(file)
        elif opening.startswith(b"PK") and (titles := _titles_in(archive := zipfile.ZipFile(file))):
            for title in titles:
                with archive.open(title) as unpacked:
                    yield from read_the_code(unpacked)
        elif size <= LARGEST_ONE_SECTION and (section := _one_section(path)):
            yield section
        else:
            reading = read_in_sandbox(path, progress=progress)
            for words in (*reading.warnings, *(doubt.text for doubt in reading.doubts)):
                warn(words)
            if any(each.kind == "schedule" for each in reading.sections):
                warn("Only its numbered sections are kept, and not its schedules.")
            yield from _sections_of(reading, name)


def _titles_in(archive: zipfile.ZipFile) -> list[zipfile.ZipInfo]:
    """The Code is downloaded as a ZIP file of one title, or of all."""
    titles = [each for each in archive.infolist() if re.search(r"(?:^|/)usc\w+\.xml$", each.filename)]
    if (size := sum(each.file_size for each in titles)) > LARGEST_LAW:
        raise UnreadableError(too_large(size))
    return titles


def _one_section(path: Path) -> LawSection | None:
    first, *lines = (decode(path.read_bytes()) or "").lstrip("\ufeff \t\r\n").splitlines() or [""]
    citation = read_citation(tidy(first))
    return read_one_section(citation, lines) if citation else None


def _sections_of(reading: Reading, name: str) -> Iterator[LawSection]:
    law = name.strip() or _name_of(reading)
    if not law:
        raise UnreadableError("The file does not say which law it is. Give its name as bills cite it.")
    if found := _CODE_TITLE.match(law):
        law = title_of_the_code(found[1] or found[2])
    for section in reading.sections:
        if section.number and section.is_law:
            divisions = tuple(" ".join(re.split(r"[\s—:.]+", each)[:2]) for each in section.within)
            named = tuple(
                f"{kind.lower()} {number}" for kind, _, number in (d.partition(" ") for d in divisions)
            )
            yield LawSection(Citation(law, section.number), _text_of(section), named)


def _name_of(reading: Reading) -> str:
    """An Act's own short title, rather than one that it quotes."""
    own = (each.text for section in reading.sections for each in section.passages if not each.quoted)
    cited = next(filter(None, (_SHORT_TITLE.search(text) for text in own if "This Act" in text)), None)
    return cited[1] if cited else reading.title


def _text_of(section: Section) -> str:
    head = section_line(f"Sec. {section.number}.", tidy(section.heading or ""))
    return head + structured([tidy(each.text) for each in section.passages if each.text], dashed=True)
