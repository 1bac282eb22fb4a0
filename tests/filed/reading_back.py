"""Words seeded alterations as a paper, and reads that paper back."""

from random import Random

from apps.amendments.amendment import amendment_of
from apps.amendments.anchors import PrintText
from apps.amendments.filed.judging import place_papers
from apps.amendments.filed.paper import split_paper
from apps.amendments.marking import marked
from apps.amendments.wording import WORDING_STYLES
from apps.amendments.words import spaced
from tests.amendments.altering import any_alteration


def placed(paper, sections, names=""):
    """The judgement on one paper's text."""
    return place_papers([split_paper("paper.txt", paper.splitlines())], PrintText(sections), names)


def amended(text, alterations):
    """The words of each section that changes."""
    found = {}
    for key in {each.section for each in alterations}:
        rows = list(marked(text.sections[key], alterations))
        found[key] = spaced(" ".join(row.after for row in rows).replace(" ’", "’"))
    return found


def as_filed(text, alteration, style):
    lines = amendment_of(text.locator(alteration.section), alteration, style).instructions
    if style.in_columns:
        rows = [row for row in marked(text.sections[alteration.section], [alteration]) if row.changed]
        lines += ["Text proposed | Amendment", *(f"{row.before} | {row.after}" for row in rows)]
    return "\n\n".join("\n".join(lines).splitlines())


def read_back(sections, chamber, count, seed):
    """Those that came back with other words, and those that were not placed."""
    text, dice = PrintText(sections), Random(seed)
    meant = [any_alteration(sections, dice) for _ in range(count)]
    paper = "\n\n".join(
        f"Amendment No. {number} offered by Ms. Doe\n\n{as_filed(text, each, WORDING_STYLES[chamber])}"
        for number, each in enumerate(meant, 1)
    )
    wrong, unplaced = [], []
    for alteration, found in zip(meant, placed(paper, sections).placements, strict=True):
        if not found.alterations:
            unplaced.append(found)
        elif amended(text, found.alterations) != amended(text, [alteration]):
            wrong.append(found)
    return wrong, unplaced
