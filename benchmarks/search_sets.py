"""The libraries and labelled queries that `benchmarks.search` scores, made from the real files in `shared`.

Some labels are in the data: a motion's official subject, and the statement that a party's explanation
answers. Those in `search_queries.toml` are model-labelled. Every other query of each set is held out.
"""

import json
import re
import tomllib
from collections.abc import Iterator
from pathlib import Path
from random import Random
from typing import Any, NamedTuple

from apps.evidence.excerpts import excerpts_of
from apps.reader.reading import read_file

WRITTEN = tomllib.loads(Path(__file__).with_name("search_queries.toml").read_text())
# A sum of money, a cited number such as 114–4 or 2016/679, or a name of several words in mid-sentence.
EXACT = re.compile(
    r"\$[\d,]{5,}\d|\b\d{2,}[–/-]\d+\b|(?<=[a-z] )[A-Z][a-z]+(?: [A-Z][a-z]+)+|(?<=[a-z] )[A-Z]{3,}\b"
)
EXACT_QUERIES = 80  # from each of two libraries


class Passage(NamedTuple):
    """A text that search may return, and the name of the motion, explanation or section that it is from."""

    text: str
    label: str


class Library(NamedTuple):
    """The passages that are searched together."""

    language: str
    passages: list[Passage]


class Query(NamedTuple):
    """A search of one library, with the labels that it should find. It has none if it is off the subject."""

    library: str
    text: str
    wanted: frozenset[str] = frozenset()


class Sets:
    """Three libraries, and the sets of queries on them."""

    def __init__(self, shared: Path) -> None:
        folder = shared / "parliament"
        certain, by_order = (
            [json.loads(line) for line in (folder / name).read_text().splitlines()]
            for name in ("motions-2023-2025.jsonl", "motions-2023-2025-matched-by-order.jsonl")
        )
        self._motions = certain + by_order[::3]
        self._statements = json.loads((folder / "stemwijzer-2025.json").read_text())
        explanations = [
            Passage(each["explanation"], f"{number}/{each['party']}")
            for number, statement in enumerate(self._statements)
            for each in statement["positions"]
            if each["explanation"]
        ]
        # Whole, as a voting record keeps them, but without the subject, which is the query.
        motions = [Passage(" ".join(each["text"].split()), each["zaak"]) for each in self._motions]
        bills = [passage for name in WRITTEN["bills"] for passage in _sections(shared / "bills" / name)]
        self.libraries = {
            "motions": Library("nl", motions),
            "explanations": Library("nl", explanations),
            "bills": Library("en", bills),
        }

    def queries(self) -> dict[str, list[Query]]:
        themes = [f"{each['title']} {each['info']}" for each in self._statements]
        return {
            "Motions by their subject": [_by_subject(each) for each in self._motions],
            "Explanations by their statement": self._on_statements([s["title"] for s in self._statements]),
            "The same, with its background": self._on_statements(themes),
            "Explanations, asked in English": self._on_statements(WRITTEN["statements"]),
            "Motions, asked in English": [
                Query("motions", text, frozenset([zaak])) for zaak, text in WRITTEN["motions"].items()
            ],
            "Bills, in lay words": [
                Query("bills", text, frozenset(f"{name}/{each}" for each in sections.split("+")))
                for name, written in WRITTEN["bills"].items()
                for sections, text in written.items()
            ],
            "Exact names and numbers": [*self._exact("bills"), *self._exact("motions")],
        }

    def off_the_subject(self) -> dict[str, list[Query]]:
        """The articles on the regulation's own machinery stand for a provision that is used as a query."""
        articles = [f"eu-gdpr-oj.pdf/Article {number}" for number in range(51, 77)]
        bills = self.libraries["bills"].passages
        provisions = [" ".join(each.text for each in bills if each.label == label) for label in articles]
        return {
            "A few words": [Query(name, text) for name in self.libraries for text in WRITTEN["unrelated"]],
            "A whole provision": [
                Query(name, text) for name in ("motions", "explanations") for text in provisions
            ],
        }

    def _on_statements(self, texts: list[str]) -> list[Query]:
        labels = [each.label for each in self.libraries["explanations"].passages]
        return [
            Query("explanations", text, frozenset(each for each in labels if each.startswith(f"{number}/")))
            for number, text in enumerate(texts)
        ]

    def _exact(self, library: str) -> Iterator[Query]:
        passages = self.libraries[library].passages
        terms = sorted({term for each in passages for term in EXACT.findall(each.text)})
        for term in Random(1).sample(terms, EXACT_QUERIES):
            yield Query(library, term, frozenset(each.label for each in passages if term in each.text))


def _by_subject(motion: dict[str, Any]) -> Query:
    """Without its movers' names and the number that it replaces, which would give it away."""
    subject = motion["subject"].split(" over ", 1)[-1].split("(t.v.v.")[0]
    return Query("motions", subject, frozenset([motion["zaak"]]))


def _sections(path: Path) -> Iterator[Passage]:
    for excerpt in excerpts_of(read_file(path).sections):
        yield Passage(excerpt.text, f"{path.name}/{excerpt.heading.partition(':')[0]}")
