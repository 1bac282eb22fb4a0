"""A summary of the bill in one paragraph, by the strong model.

It opens every rater's prompt, thousands of times, so it is far shorter than the `structured_summary`.
"""

from collections.abc import Sequence
from typing import NamedTuple

from apps.amendments.print_marks import whole_with_marks
from apps.amendments.quotations import QuotationChecker
from apps.bills.provisions import Provision
from apps.journal.interface import Journal
from apps.llm.replies import form, words
from apps.procedures.shared.prompting import PROMPTS
from apps.procedures.shared.summary_layers import SummaryLayers

LONGEST_SUMMARY = 1_500  # characters
DIGEST = form("Digest", summary=(words(LONGEST_SUMMARY, None), ...))


class ParagraphSummary(NamedTuple):
    """The paragraph, with a count of what it lacks."""

    text: str
    missing: int  # pieces that got no answer, and so are not in it


def calls_by_layer(provisions: Sequence[Provision], window: int) -> list[int]:
    """About how many calls each layer takes."""
    if len(provisions) < 2:
        return []
    sizes = [_size(whole_with_marks(each)) for each in provisions]
    usual_summary = LONGEST_SUMMARY // 2 + 1
    return [layer.calls for layer in _layers(window).plan(sizes, usual_summary)]


async def summarise_in_a_paragraph(
    journal: Journal, title: str, provisions: Sequence[Provision], window: int
) -> ParagraphSummary:
    if len(provisions) < 2:
        return ParagraphSummary("", 0)  # every reader sees all of it
    journal.emit("summarising", "stage", {"headline": "Summarising the bill."})

    async def summarise_piece(layer: int, number: int, piece: Sequence[str]) -> str | None:
        text = "".join(f"{each}\n" for each in piece)
        prompt = PROMPTS.render("summary", title=title, text=text, layer=layer)
        digest = await journal.ask(f"summary/{layer}/{number}", prompt, DIGEST, tier="strong", tokens=500)
        return digest.summary if digest else None

    texts = [whole_with_marks(each) for each in provisions]
    summary, missing = await _layers(window).summarise(texts, _size, summarise_piece)
    return ParagraphSummary(QuotationChecker([title, *texts]).check_figures(summary or ""), missing)


def _layers(window: int) -> SummaryLayers:
    return SummaryLayers(window, two_summaries=2 * LONGEST_SUMMARY + 3)


def _size(text: str) -> int:
    return len(text) + 1  # with its line break
