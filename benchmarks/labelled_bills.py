"""Scores the reader on a folder of labelled bills: `.venv/bin/python -m benchmarks.labelled_bills FOLDER`.

FOLDER/truth.json lists each file's `name` and its `truth`: the numbers of its `sections`, strings that are
`not_in_sections`, and `probes`, which are phrases with the section that holds each.
"""

import json
import re
import sys
import unicodedata
from collections import Counter
from pathlib import Path
from typing import Any

from apps.reader.document import Reading, UnreadableError
from apps.reader.reading import read_file


def plain(text: str) -> str:
    return " ".join(re.findall(r"\w+", unicodedata.normalize("NFKC", text.replace("°", "º")).lower()))


def faults(reading: Reading, truth: dict[str, Any]) -> list[str]:
    """A reading is right if it has exactly the labelled sections, and no stray text in them."""
    numbered = [section for section in reading.sections if section.number]
    found, wanted = [plain(each.number or "") for each in numbered], list(map(plain, truth["sections"]))
    problems = []
    if found != wanted:
        missed, extra = Counter(wanted) - Counter(found), Counter(found) - Counter(wanted)
        problems.append(f"missed {list(missed)[:8]}, extra {list(extra)[:8]}")
    live = " ".join(" ".join(section.text.split()) for section in numbered)
    return problems + [f"stray “{stray}”" for stray in truth["not_in_sections"] if stray in live]


def missing_phrases(reading: Reading, truth: dict[str, Any]) -> list[str]:
    held = [(plain(each.number or ""), plain(f"{each.heading} {each.text}")) for each in reading.sections]
    return [
        probe["text"]
        for probe in truth["probes"]
        if not any(n == plain(probe["section"] or "") and plain(probe["text"]) in text for n, text in held)
    ]


def main(folder: Path) -> None:
    outcomes: Counter[tuple[bool, bool]] = Counter()  # by whether it is right, and whether it is doubted
    probes = missing = 0
    for entry in json.loads((folder / "truth.json").read_text()):
        try:
            reading = read_file(folder / entry["name"])
        except UnreadableError as error:
            print(f"{entry['name']}: refused. {error}")
            outcomes[False, True] += 1
            continue
        problems, lost = faults(reading, entry["truth"]), missing_phrases(reading, entry["truth"])
        outcomes[not problems, bool(reading.doubts)] += 1
        probes += len(entry["truth"]["probes"])
        missing += len(lost)
        remarks = [
            *problems,
            *(f"no “{text}”" for text in lost),
            *(f"? {d.text}" for d in reading.doubts[:2]),
        ]
        if remarks:
            print(f"{entry['name']}: {'WRONG' if problems else 'right'}; {'; '.join(remarks)}")
    right = outcomes[True, True] + outcomes[True, False]
    print(
        f"Right: {right} of {outcomes.total()}. Wrong with no doubt: {outcomes[False, False]}. "
        f"Right with a doubt: {outcomes[True, True]}. Phrases found: {probes - missing} of {probes}."
    )


if __name__ == "__main__":
    main(Path(sys.argv[1]))
