"""The strong model summarises the bill in layers: its provisions, then those summaries, down to one.

It opens every rater's prompt, thousands of times, so it is a paragraph where a briefing is a page.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from apps.amendments.quotations import QuotationChecker
from apps.bills.provisions import Provision
from apps.journal.interface import Journal, together
from apps.llm.replies import form, words
from apps.procedures.shared.opinion import PROMPTS
from apps.procedures.shared.room import pieces

LONGEST_SUMMARY = 1_500  # characters
DIGEST = form("Digest", summary=(words(LONGEST_SUMMARY, None), ...))


class PlainSummary(NamedTuple):
    text: str
    missing: int  # pieces that got no answer, and so are not in it


def layers(provisions: Sequence[Provision], window: int) -> list[int]:
    """About how many calls each layer takes."""
    counts = [len(list(_pieces([each.whole for each in provisions], window)))] if provisions[1:] else []
    while counts and counts[-1] > 1:
        counts.append(len(list(_pieces(["x" * (LONGEST_SUMMARY // 2)] * counts[-1], window))))
    return counts


async def summarise(
    journal: Journal, title: str, provisions: Sequence[Provision], window: int
) -> PlainSummary:
    texts, missing, layer = [each.whole for each in provisions], 0, 0
    if not texts[1:]:
        return PlainSummary("", 0)  # every reader sees all of it
    journal.emit("summarising", "stage", {"headline": "Summarising the bill."})
    while texts[1:]:
        digests = await together(
            journal.ask(
                f"summary/{layer}/{number}",
                PROMPTS.render("summary", title=title, text=piece, layer=layer),
                DIGEST,
                tier="strong",
                tokens=500,
            )
            for number, piece in enumerate(_pieces(texts, window, merging=layer > 0))
        )
        texts, layer = [digest.summary for digest in digests if digest], layer + 1
        missing += len(digests) - len(texts)
    bill = QuotationChecker([title, *(each.whole for each in provisions)])
    return PlainSummary(bill.check_figures("".join(texts)), missing)


def _pieces(texts: Sequence[str], window: int, merging: bool = False) -> Iterator[str]:
    lines = [f"{text}\n" for text in texts]
    return map("".join, pieces(lines, len, window, 2 * LONGEST_SUMMARY + 3, merging))
