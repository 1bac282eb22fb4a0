"""OCR's CPU time and word accuracy against a release's: `.venv/bin/python benchmarks/ocr.py [COMMIT]`.

Pages of text PDFs are made into scans, so that their text layer is the truth. The real scan has no such
truth, so it is checked for its labelled phrases. Each reader's time includes loading its engine.
"""

import importlib
import json
import os
import subprocess
import sys
import tempfile
import time
import unicodedata
from collections import Counter
from pathlib import Path
from typing import NamedTuple

import pymupdf

ROOT = Path(__file__).resolve().parents[1]
BILLS = ROOT.parent / "shared" / "bills"
FIRST_RELEASE = "1c9fac1"
MOST_OF_ITS_TIME = 0.5
WHITE = 0xFFFFFF
PLAIN_MARKS = str.maketrans("‘’`“”–—", "'''\"\"--")


class Sample(NamedTuple):
    """A page, and how it is scanned."""

    name: str
    page: int  # from 1
    dots_an_inch: int = 200
    turn: float = 0  # degrees
    quality: int = 60  # of the JPEG


TUNED_ON = (
    Sample("us-hr8282-icc-sanctions-ih.pdf", 3),
    Sample("eu-gdpr-oj.pdf", 36, 150, 0.6),
    Sample("uk-sustainable-aviation-fuel-bill.pdf", 7, 300, -0.4),
    Sample("us-mn-hf1903.pdf", 1, 150, quality=35),
)
HELD_OUT = (
    Sample("us-tx-sb17-higher-education.pdf", 4, 200, 1),
    Sample("in-sakshya-bill-2023.pdf", 12, 150),
    Sample("ca-pipeda-bilingual.pdf", 14, 300, 0.3),
    Sample("us-plaw-118-47-approps.pdf", 20, 200, -0.7, quality=35),
    Sample("eu-ai-act-council-compromise.pdf", 120, 200, 90),
)
REAL_SCAN, REAL_PAGES = "za-cape-town-tariff-bylaw-scan.pdf", (4, 5)


class PageRead(NamedTuple):
    """What one reader made of one page."""

    seconds: float  # of CPU time, in all threads
    text: str


def visible_text(page: pymupdf.Page) -> str:
    """Some printers put a job's name on each page in white, or spaces of no width between its words."""
    lines = [line for block in page.get_text("dict")["blocks"] for line in block.get("lines", ())]
    shown = ("".join(span["text"] for span in line["spans"] if span["color"] != WHITE) for line in lines)
    return "\n".join(shown).replace("\u200b", "")


def add_scan(scans: pymupdf.Document, sample: Sample) -> str:
    """Returns the page's true words."""
    with pymupdf.open(BILLS / sample.name) as source:
        page, scale = source[sample.page - 1], sample.dots_an_inch / 72
        matrix = pymupdf.Matrix(scale, scale).prerotate(sample.turn)
        picture = page.get_pixmap(matrix=matrix, colorspace=pymupdf.csGRAY)
        scan = scans.new_page(width=picture.width / scale, height=picture.height / scale)
        scan.insert_image(scan.rect, stream=picture.tobytes("jpeg", jpg_quality=sample.quality))
        return visible_text(page)


def make_scans(path: Path) -> list[str]:
    """The samples and then the real scan's pages, in one PDF. Returns the samples' true words."""
    with pymupdf.open() as scans, pymupdf.open(BILLS / REAL_SCAN) as real:
        truths = [add_scan(scans, sample) for sample in (*TUNED_ON, *HELD_OUT)]
        for page in REAL_PAGES:
            scans.insert_pdf(real, from_page=page - 1, to_page=page - 1)
        scans.save(path)
    return truths


def read_with(checkout: Path, scans: Path) -> list[PageRead]:
    """In a process that imports the reader from that checkout, wherever it keeps its OCR."""
    (source,) = checkout.glob("apps/**/ocr.py")
    module = ".".join(source.relative_to(checkout).with_suffix("").parts)
    command = [sys.executable, "-P", __file__, "--read", module, str(scans)]
    printed = subprocess.check_output(command, env=os.environ | {"PYTHONPATH": str(checkout)})
    return [PageRead(*json.loads(line)) for line in printed.splitlines()]


def print_pages(module: str, scans: str) -> None:
    scan_page = importlib.import_module(module).scan_page
    with pymupdf.open(scans) as document:
        for page in document.pages():
            began = time.process_time()
            text = "".join(run.text for run in scan_page(page).runs)
            print(json.dumps(PageRead(time.process_time() - began, text)))


def words_of(text: str) -> list[str]:
    """With their case and punctuation, but in one style of quotation marks and dashes."""
    return unicodedata.normalize("NFKC", text).translate(PLAIN_MARKS).replace("''", '"').split()


def accuracy(truths: list[str], pages: list[PageRead]) -> float:
    """The share of words that are exactly right. A word too many counts as a missing one does."""
    right = total = 0
    for truth, page in zip(truths, pages, strict=True):
        wanted, found = Counter(words_of(truth)), Counter(words_of(page.text))
        right += (wanted & found).total()
        total += max(wanted.total(), found.total())
    return right / total


def phrases_found(pages: list[PageRead]) -> tuple[int, int]:
    entries = json.loads((BILLS / "truth.json").read_text())
    truth = next(entry["truth"] for entry in entries if entry["name"] == REAL_SCAN)
    phrases = [probe["text"] for probe in truth["probes"]] + [heading for _, heading in truth["headings"]]
    text = " ".join(word for page in pages for word in words_of(page.text))
    return sum(" ".join(words_of(phrase)) in text for phrase in phrases), len(phrases)


def report(name: str, truths: list[str], pages: list[PageRead]) -> tuple[float, float, int]:
    """Returns its CPU time a page, its accuracy over all the samples, and the phrases that it found."""
    tuned, made = len(TUNED_ON), len(truths)
    print(name)
    for title, part in (("tuned on", slice(tuned)), ("held out", slice(tuned, made))):
        right = accuracy(truths[part], pages[part])
        print(f"  {len(pages[part])} pages {title}: {seconds_a_page(pages[part]):.1f} s a page, {right:.2%}")
    found, phrases = phrases_found(pages[made:])
    print(f"  The real scan: {seconds_a_page(pages[made:]):.1f} s a page, {found} of {phrases} phrases")
    return seconds_a_page(pages), accuracy(truths, pages[:made]), found


def seconds_a_page(pages: list[PageRead]) -> float:
    return sum(page.seconds for page in pages) / len(pages)


def main(commit: str) -> bool:
    with tempfile.TemporaryDirectory() as folder:
        released, scans = Path(folder), Path(folder) / "scans.pdf"
        archive = subprocess.check_output(["git", "archive", commit, "apps"], cwd=ROOT)
        subprocess.run(["tar", "-x"], input=archive, cwd=released, check=True)
        truths = make_scans(scans)
        time_then, right_then, found_then = report(commit, truths, read_with(released, scans))
        time_now, right_now, found_now = report("This one", truths, read_with(ROOT, scans))
    print(
        f"{time_now / time_then:.2f} of the CPU time a page ({time_now:.1f} s against {time_then:.1f}), "
        f"with {right_now:.2%} of words right against {right_then:.2%}"
    )
    return time_now <= MOST_OF_ITS_TIME * time_then and right_now >= right_then and found_now >= found_then


if __name__ == "__main__":
    if sys.argv[1:2] == ["--read"]:
        print_pages(*sys.argv[2:])
    elif not BILLS.is_dir():
        sys.exit(f"There is no folder {BILLS}, which should hold the published bills.")
    else:
        sys.exit(0 if main(sys.argv[1] if len(sys.argv) > 1 else FIRST_RELEASE) else "A target was missed.")
