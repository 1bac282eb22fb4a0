"""How much of the Congressional Record's amendments the grammar follows, and whether any is placed wrongly.

    python -m benchmarks.filed FOLDER BILL

FOLDER holds the Record's items as text, in `house` and `senate` folders at any depth. None of their
amendments was written for the print BILL, so any that is placed by its page and line is placed wrongly.
"""

import re
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from apps.amendments.anchors import PrintText
from apps.amendments.filed.grammar import parse
from apps.amendments.filed.instruction import UnplacedError
from apps.amendments.filed.judging import Placement, place_papers
from apps.amendments.filed.paper import Paper, split_paper
from apps.reader.reading import read_file

HOUSE_HEADING = re.compile(r"^ *amendment no\. \d+ offered by .*\n", re.IGNORECASE | re.MULTILINE)
# The Record indents an amendment's text further than the debate around it.
HOUSE_TEXT = re.compile(
    r"(?:\s*\n|(?s:.{0,1500}?)amendment is as follows:\s*\n)"
    r"( {7}\S.*\n(?:(?: {4}.*|\[\[Page.*| *(?:``)?SEC\..*| *)\n)*)"
)
SENATE_HEADING = re.compile(r"^\s*SA \d+\.", re.MULTILINE)


def papers(folder: Path, chamber: str) -> Iterator[Paper]:
    """One for each item of the Record that sets out amendments."""
    for path in sorted(folder.glob(f"**/{chamber}/*.md")):
        text = path.read_text().replace("```", "")
        if chamber == "senate":
            start = SENATE_HEADING.search(text)
            parts = [text[start.start() :]] if start else []
        else:
            pairs = zip(HOUSE_HEADING.findall(text), HOUSE_HEADING.split(text)[1:], strict=True)
            parts = [f"{heading}\n{found[1]}" for heading, rest in pairs if (found := HOUSE_TEXT.match(rest))]
        if parts:
            yield split_paper(path.name, "\n".join(parts).splitlines())


def outcome(text: str) -> str:
    try:
        parse(text)
    except UnplacedError as error:
        return str(error).partition("“")[0][:40] if "cannot follow" in str(error) else str(error)[:60]
    return "Followed"


def by_its_lines(placements: list[Placement]) -> int:
    cited = (each for each in placements if re.search(r"(?im)^(?:on )?page \d", each.filed.text))
    return sum(bool(each.alterations) for each in cited)


def main() -> None:
    folder, text = Path(sys.argv[1]), PrintText(read_file(Path(sys.argv[2])).sections)
    for chamber in ("house", "senate"):
        found = list(papers(folder, chamber))
        amendments = [each for paper in found for each in paper.amendments]
        print(f"{chamber}: {len(amendments)} amendments in {len(found)} papers")
        for said, count in Counter(outcome(each.text) for each in amendments).most_common():
            print(f"  {count:5} {said}")
        # With no names given, a paper that says which bill it amends gets no help from that.
        whole = sum(by_its_lines(place_papers([paper], text).placements) for paper in found)
        alone = sum(
            by_its_lines(place_papers([Paper("", "", [each])], text).placements) for each in amendments
        )
        citing = sum(bool(re.search(r"(?im)^(?:on )?page \d", each.text)) for each in amendments)
        print(f"  Of {citing} that cite a page, wrongly placed: {whole} in their papers, {alone} alone")


if __name__ == "__main__":
    main()
