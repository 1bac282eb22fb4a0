"""Compares a reading with a legislature's own XML of the same print."""

import re
from difflib import SequenceMatcher

from lxml import etree

WORD = re.compile(r"[^\W_]+(?:['’-][^\W_]+)*")


def read_words(reading):
    """Every word that was read, headings included, with its place."""
    return [
        (word[0].lower().replace("’", "'"), passage.span_at(word.start()))
        for section in reading.sections
        for passage in (*section.head, *section.passages)
        for word in WORD.finditer(passage.text)
    ]


def official_words(path, body):
    """The words under the elements named in `body`, each with the line mark just before it, if any."""
    root = etree.parse(path, etree.XMLParser(resolve_entities=False, no_network=True)).getroot()
    words, mark = [], None
    for part in root.iter(*(f"{{*}}{name}" for name in body)):
        for event, node in etree.iterwalk(part, events=("start", "end", "pi")):
            if event == "pi" and node.target == "L":
                mark = node.text
            for word in WORD.findall((node.text if event == "start" else node.tail) or ""):
                words.append((word.lower().replace("’", "'"), mark))
                mark = None
    return words


def aligned(official, read):
    """For each official word, the place where it was read, or None."""
    matcher = SequenceMatcher(
        None, [word for word, _ in official], [word for word, _ in read], autojunk=False
    )
    places = [None] * len(official)
    for start, at, size in matcher.get_matching_blocks():
        places[start : start + size] = [span for _, span in read[at : at + size]]
    return places
