"""The grammar of a list of labels, such as “(1)(A), (3) through (5), and (7)”."""

import re
from typing import NamedTuple

from apps.law.citations import DASHES
from apps.law.enumerators import count_near, counts_of, labels_through
from apps.law.instructions import Part, Path
from apps.law.styles.federal.cursor import Cursor
from apps.law.styles.federal.vocabulary import AND, UNIT
from apps.law.text import LABEL

LABELS = rf"(?-i:(?:{LABEL} ?)*{LABEL})"


class LabelList(NamedTuple):
    """The units that a list names, with each range spelled out."""

    paths: list[Path]
    is_one_range: bool


def label_lists(cursor: Cursor, rank: int) -> LabelList | None:
    """`rank` is that of the kind of unit that the bill calls them."""
    first = cursor.take(LABELS)
    if not first:
        return None
    paths, joins = [path_of(first[0], rank)], []
    while found := cursor.take(rf"(?:({AND})|(?:through|to)(?: (?:{UNIT}))?) ?({LABELS})"):
        path = path_of(found[2], rank)
        if path[0].rank != paths[0][0].rank:  # “(a)(1) and (2)”
            path = (*(part for part in paths[-1] if part.rank < path[0].rank), *path)
        joins.append("and" if found[1] else "through")
        if found[1]:
            paths.append(path)
            continue
        labels = labels_through(paths[-1][-1].value, path[-1].value, path[-1].rank)
        if not labels or path[:-1] != paths[-1][:-1]:
            return None
        paths += [(*path[:-1], path[-1]._replace(value=label)) for label in labels[1:]]
    return LabelList(paths, joins == ["through"])


def path_of(labels: str, rank: int) -> Path:
    """`rank` is that of the first label, or 0 if it follows a section's number."""
    parts: list[Part] = []
    for label in re.findall(r"\(([^()]+)\)", labels):
        expected = parts[-1].rank + 1 if parts else rank or min(counts_of(label), default=(1,))[0]
        parts.append(
            Part("unit", label.translate(DASHES), count_near(label, expected).rank, is_cited=not rank)
        )
    return tuple(parts)
