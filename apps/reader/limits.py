"""The most that the reader takes on."""

from collections.abc import Callable

LARGEST_FILE = 200 * 2**20
MOST_PAGES = 10_000
MOST_CHARACTERS = 30_000_000  # in a file without pages; about as many as MOST_PAGES hold
LARGEST_UNPACKED = 500 * 2**20  # of a Word file

MOST_MEMORY = 3 * 2**30
# The time allowed grows with each page that is done.
SECONDS, SECONDS_A_PAGE, SECONDS_A_SCAN = 120, 1, 60
SECONDS_AN_IMPORT = 600  # for tables, which have no pages to count

# Called with the pages done, the pages in all, and how many need OCR. Those are read last, and
# their count is 0 until the others are done.
Progress = Callable[[int, int, int], None]


def too_large(size: int) -> str:
    return f"This file is {size / 2**20:,.0f} MB, and the limit is {LARGEST_FILE // 2**20} MB."
