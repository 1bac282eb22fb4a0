"""Tells a speaker's own example or nickname, which claims nothing, from a figure or quotation that does."""

import re

from apps.amendments.proposing import lead_of

LONGEST_NICKNAME = 3  # words

_SOMEBODY = (
    r"(?:someone|anyone|an? (?:[\w-]+ )?(?:firm|business|company|employer|shop|office|farm|restaurant"
    r"|family|household|couple|person|worker|tenant|landlord|resident))(?: like (?:mine|ours))?"
)
# “A shop with 30 staff”, “someone earning $50,000”, “if 2,000 people sign up”.
EXAMPLE = re.compile(
    rf"(?:\b{_SOMEBODY} (?:of|with|on|earning|making|employing)|^(?:but )?(?:if|suppose|imagine)) $",
    re.IGNORECASE,
)
NICKNAMING = re.compile(
    r"(?:\b(?:is|it['’]s|make it|amounts to|call(?:s|ing)?(?: [\w-]+){1,4})(?: (?:not|just|really|simply))?)"
    r" an? $",
    re.IGNORECASE,
)
# Then the words are put in somebody's mouth, or said to be in the text.
ATTRIBUTING = re.compile(
    r"\b(?:says?|said|states?|stated|calls|called|defines?|defined|describes?|described|according to|there"
    r"|under|in the (?:bill|text|act|law)|section)\b",
    re.IGNORECASE,
)


def is_supposed(figure: re.Match[str]) -> bool:
    return bool(EXAMPLE.search(lead_of(figure)))


def is_a_nickname(quotation: re.Match[str]) -> bool:
    """As in `This is a "cash grab"`."""
    lead = lead_of(quotation)
    is_short = len(quotation[0].split()) <= LONGEST_NICKNAME
    return is_short and bool(NICKNAMING.search(lead)) and not ATTRIBUTING.search(lead)
