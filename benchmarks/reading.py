"""The reader against PyMuPDF's bare styled extraction: `.venv/bin/python benchmarks/reading.py [PDF]`.

The reader is timed as a worker runs it: in a new process, with its result handed back.
"""

import resource
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median

import pymupdf

from apps.reader.sandbox import read_in_sandbox

LONG_BILL = Path(__file__).resolve().parents[2] / "shared" / "bills" / "us-hr1-reconciliation-eh.pdf"
REPEATS = 5
MOST_RATIO, MOST_MEGABYTES, MOST_GROWTH = 2.5, 600, 1.25


def extract_barely(path: Path) -> None:
    with pymupdf.open(path) as document:
        for page in document.pages():
            page.get_text("dict", flags=pymupdf.TEXTFLAGS_DICT | pymupdf.TEXT_COLLECT_STYLES)


def seconds(work: Callable[[Path], object], path: Path) -> float:
    began = time.perf_counter()
    work(path)
    return time.perf_counter() - began


def repeated(path: Path, times: int, folder: str) -> Path:
    copy = Path(folder) / f"{times}.pdf"
    with pymupdf.open(path) as source, pymupdf.open() as longer:
        for _ in range(times):
            longer.insert_pdf(source)
        longer.save(copy)
    return copy


def main(path: Path) -> bool:
    pairs = [(seconds(extract_barely, path), seconds(read_in_sandbox, path)) for _ in range(REPEATS)]
    ratio = median(read / bare for bare, read in pairs)
    peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / (
        2**20 if sys.platform == "darwin" else 2**10
    )
    bare, read = map(median, zip(*pairs, strict=True))
    print(f"Bare extraction {bare:.2f} s, reader {read:.2f} s: {ratio:.2f} times, at a peak of {peak:.0f} MB")
    with tempfile.TemporaryDirectory() as folder:
        once, twice, five = (
            seconds(read_in_sandbox, repeated(path, times, folder)) / times for times in (1, 2, 5)
        )
    print(
        f"Time a page at twice the length: {twice / once:.2f} times; at five times: {five / once:.2f} times"
    )
    return ratio <= MOST_RATIO and peak < MOST_MEGABYTES and five / once <= MOST_GROWTH


if __name__ == "__main__":
    bill = Path(sys.argv[1]) if len(sys.argv) > 1 else LONG_BILL
    if not bill.is_file():
        sys.exit(f"There is no file {bill}. Name a long PDF.")
    sys.exit(0 if main(bill) else "A target was missed.")
