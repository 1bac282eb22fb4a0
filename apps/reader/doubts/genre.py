"""Says what a file seems to be, when it does not seem to be a bill."""

import re

from apps.reader.document import Doubt
from apps.reader.phrases import COMMENCES
from apps.reader.structure.candidates import Survey
from apps.reader.structure.openings import SectionOpening

_LOOKED_AT = 30_000  # characters
# What else people upload. It takes several of a kind's signs to call a file that.
_SIGNS = {
    "an amendment paper, which lists changes to a bill": (
        r"\bamendment paper\b|\bmarshalled list\b|\bnotices? of amendments\b"
        r"|^amendments? (?:no\. ?\d+ )?to\b",
        r"\bpage \d+, (?:after |before |beginning on )?lines? \d+|\bon page \d+\b",
        r"\b(?:leave out|strike|delete)\b.{0,200}\binsert\b",
        r"member['’]s explanatory statement|\boffered by\b|\bmoves? to amend\b|\bto move the following\b",
    ),
    "an invoice": (
        r"\binvoice (?:no|number|date|#)|^invoice\b", r"\b(?:amount|balance|total) due\b|\bsubtotal\b",
        r"\b(?:bill|ship|remit) to\b|\bpayment terms\b|\bdue date\b", r"\b(?:qty|quantity|unit price)\b",
    ),
    "the agenda or the minutes of a meeting": (
        r"^(?:\w+ ){0,4}(?:agenda|minutes)\b", r"\bcall(?:ed)? to order\b|\bapologies\b",
        r"\broll call\b|^(?:members )?present:", r"\badjourn(?:ed|ment)\b|\bany other business\b",
    ),
    "a letter": (r"^dear \w", r"^(?:yours )?(?:sincerely|faithfully|truly)\b|^(?:kind|best) regards"),
}  # fmt: skip


def doubt_genre(survey: Survey, chain: list[SectionOpening]) -> Doubt | None:
    paragraphs = survey.paragraphs
    kinds = {landmark.kind for landmark in survey.landmarks}
    if chain and "formula" in kinds:
        return None
    text = "\n".join(paragraph.text for paragraph in paragraphs[:600])[:_LOOKED_AT]
    named = bool(chain and (chain[0].family.noun or chain[0].family.form == "code"))
    for genre, signs in _SIGNS.items():
        seen = sum(bool(re.search(sign, text, re.I | re.M)) for sign in signs)
        if seen >= (3 if named else 2):
            return Doubt(f"This seems to be {genre}, and not a bill.")
    if not chain and kinds & {"formula", "title"}:
        return Doubt("This seems to be a bill, but no numbered sections were found in it.")
    if not chain:
        return Doubt(
            "There is no sign that this is a bill: it has no enacting words and no numbered sections."
        )
    if not (named or "title" in kinds or any(COMMENCES.search(each.text) for each in paragraphs)):
        return Doubt("There is no sign that this is a bill. Its numbered parts were taken for sections.")
    return None
