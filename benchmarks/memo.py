"""A long memo against bare WeasyPrint on as many plain pages: `.venv/bin/python -m benchmarks.memo`.

It is timed from order to stored file, with no chart or print in memory, as in the export worker.
"""

import sys
import time
from statistics import median

import pymupdf
import weasyprint

from apps.desk.reading_cache import text_of
from apps.exports.actions import order_export
from apps.exports.kinds import ExportKind
from apps.exports.tasks import make_export
from apps.render.charts import drawn
from apps.runs.models import Run
from benchmarks.loopback import REASON, loopback
from benchmarks.runs import planned, started, worked_apart
from portal.prepare import prepare

REPEATS, FEWEST_PAGES, MOST_SECONDS = 5, 30, 5


def memo(run: Run) -> tuple[float, int]:
    drawn.cache_clear()
    text_of.cache_clear()
    run.exports.all().delete()
    began = time.perf_counter()
    export = order_export(run.job.started_by, run, ExportKind.MEMO, queue=False)
    make_export(str(export.pk))
    seconds = time.perf_counter() - began
    export.refresh_from_db()
    return seconds, len(pymupdf.open(export.file.path))


def bare(pages: int) -> float:
    began = time.perf_counter()
    page = f"<div style='break-before: page; font-size: 9.5pt'>{f'<p>{REASON * 3}</p>' * 12}</div>"
    weasyprint.HTML(string=f"<html lang=en><title>Prose</title>{page * pages}").write_pdf(
        pdf_variant="pdf/ua-1"
    )
    return time.perf_counter() - began


def main() -> bool:
    prepare()
    with loopback(0) as _:
        worked_apart(run := started(planned(provisions=12, max_rounds=4, concurrency=50)))
    first, pages = memo(run)
    ours, plain = map(median, zip(*((memo(run)[0], bare(pages)) for _ in range(REPEATS)), strict=True))
    print(f"{pages} pages in {ours:.1f} s, which is {ours / plain:.2f} times bare WeasyPrint")
    print(f"  The first in its process took {first:.1f} s")
    return pages >= FEWEST_PAGES and ours < MOST_SECONDS


if __name__ == "__main__":
    sys.exit(0 if main() else "A target was missed.")
