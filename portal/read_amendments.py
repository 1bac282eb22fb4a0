"""`plenum read_amendments`. It stores nothing, so it starts without Django or a data folder."""

import json
import sys
from argparse import ArgumentParser
from pathlib import Path

from apps.amendments.anchors import PrintText
from apps.amendments.filed.judging import Placement, place_papers
from apps.amendments.filed.naming import names_of
from apps.amendments.filed.paper import Paper, split_paper
from apps.reader.document import Reading, UnreadableError
from apps.reader.identity import identity_of
from apps.reader.sandbox import read_in_sandbox, read_papers_in_sandbox
from portal.management.pages import showing_pages


def print_placements(arguments: list[str]) -> None:
    parser = ArgumentParser(
        "plenum read_amendments",
        description="Prints where filed amendments fall in a bill, as JSON, and stores nothing.",
    )
    parser.add_argument("files", nargs="+", type=Path, metavar="FILE", help="an amendment paper")
    parser.add_argument("--bill", required=True, type=Path, help="the print that the amendments cite")
    given = parser.parse_args(arguments)
    for path in (*given.files, given.bill):
        if not path.is_file():
            sys.exit(f"There is no file {path}.")
    try:
        papers, reading = _papers(given.files), _bill(given.bill)
    except KeyboardInterrupt:
        sys.exit(130)
    number = identity_of(reading.sections, reading.masthead).number
    names = names_of(reading.title, number, reading.sections)
    placements, warnings = place_papers(papers, PrintText(reading.sections), names)
    warnings += [f"{given.bill.name}: {each}" for each in reading.warnings]
    warnings += [f"{given.bill.name} may be misread: {each.text}" for each in reading.doubts]
    result = {"amendments": [_as_json(each) for each in placements], "warnings": warnings}
    print(json.dumps(result, ensure_ascii=False, indent=1))


def _papers(paths: list[Path]) -> list[Paper]:
    try:
        texts = read_papers_in_sandbox(paths)
    except UnreadableError as error:
        sys.exit(str(error))
    papers = []
    for path, text in zip(paths, texts, strict=True):
        paper = split_paper(path.name, text.lines, text.warnings)
        if problem := text.refusal or paper.problem:
            sys.exit(f"{path.name}: {problem}")
        papers.append(paper)
    return papers


def _bill(path: Path) -> Reading:
    try:
        with showing_pages() as progress:
            return read_in_sandbox(path, progress=progress)
    except UnreadableError as error:
        sys.exit(f"{path.name}: {error}")


def _as_json(placement: Placement) -> dict[str, object]:
    filed = placement.filed
    return {
        "number": filed.number,
        "sponsor": filed.sponsor,
        "status": "placed" if placement.alterations else "unplaced",
        "reason": placement.reason,
        "changes": [each._asdict() for each in placement.changes],
        "statement": filed.statement,
    }
