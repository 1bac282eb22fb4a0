"""Searches 10,000 pages: `.venv/bin/python -m benchmarks.library FOLDER`, where FOLDER has real documents.

They are read once and copied until there are enough. Copies add no new words, but each word's list of
passages is as long as in a real library of that size, which is what a search spends its time on.
For search by meaning, every passage is given the same vector, which takes as long to compare as its own.
"""

import asyncio
import sys
import time
from pathlib import Path
from random import Random
from statistics import median

from django.conf import settings

from apps.accounts.actions import command_line_actor
from apps.encoder import process
from apps.evidence import tasks
from apps.evidence.actions import add_collection
from apps.evidence.models import Document, Excerpt, holdings_of
from apps.evidence.retrieval import StoredLibrary
from apps.evidence.vectors import packed
from apps.reader.reading import read_file
from portal.prepare import prepare

PAGES, QUERIES, TARGET = 10_000, 200, 0.1
READER = "A party"


def shelved(folder: Path) -> StoredLibrary:
    actor, workspace = command_line_actor("benchmark")
    collection = add_collection(actor, workspace, "Heap")
    readings = [read_file(path) for path in sorted(folder.glob("*.pdf")) if "scan" not in path.name]
    pages = count = 0
    while pages < PAGES:
        reading, count = readings[count % len(readings)], count + 1
        document = collection.documents.create(
            title=f"Document {count}", readers=[READER] if count % 3 == 0 else []
        )
        tasks.store(document, Document.objects.filter(pk=document.pk), reading)
        pages += reading.pages or 0
    print(f"{pages:,} pages in {count} documents, a third restricted: {Excerpt.objects.count():,} passages")
    return StoredLibrary(holdings_of(workspace, [collection]))


async def timed(shelf: StoredLibrary, query: str) -> float:
    began = time.perf_counter()
    await shelf.search(query, ["Someone else"], 10)
    return time.perf_counter() - began


def time_with_meaning(shelf: StoredLibrary, few: list[str], long: list[str], scan: float) -> None:
    model = settings.EMBEDDING_MODEL
    Excerpt.objects.update(vector=packed(process.encode(model, ["budget"])[0]), embedded_by=model)
    Document.objects.update(embedded_by=model)
    process.stop()
    print(
        f"With meaning, the first loads the encoder and vectors, in {asyncio.run(timed(shelf, 'fee')):.1f} s"
    )
    for name, queries in (("Six words", few), ("Four passages' worth", long)):
        middle = median(asyncio.run(timed(shelf, query)) for query in queries)
        print(f"{name}: median {1000 * middle:.0f} ms, {middle / scan:.2f} of the scan")


def main(folder: Path) -> bool:
    prepare()
    shelf, dice = shelved(folder), Random(1)
    texts = dice.sample(list(Excerpt.objects.values_list("text", flat=True)), QUERIES)
    print(f"A process's first search builds the index, in {asyncio.run(timed(shelf, 'budget')):.1f} s")
    began = time.perf_counter()
    Excerpt.objects.filter(text__icontains="no such words").count()
    scan, met = time.perf_counter() - began, True
    few = [" ".join(dice.choices(text.split(), k=6)) for text in texts]
    whole = [" ".join(dice.choices(texts, k=10)) for _ in texts]
    for name, queries in (("Six words", few), ("A provision's worth", whole)):
        times = [asyncio.run(timed(shelf, query)) for query in queries]
        middle = median(times)
        print(f"{name}: median {1000 * middle:.0f} ms, slowest of {QUERIES} {1000 * max(times):.0f} ms")
        print(f"  {middle / scan:.2f} of the time of one unranked scan by the database")
        met &= max(times) < TARGET
    time_with_meaning(shelf, few, [" ".join(dice.choices(texts, k=4)) for _ in range(20)], scan)
    return met


if __name__ == "__main__":
    sys.exit(0 if main(Path(sys.argv[1])) else "A target was missed.")
