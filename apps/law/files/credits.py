"""A source credit in the US Code, which names the Act that a section comes from."""

import re

from apps.law.citations import DASHES, SECTION_NUMBER
from apps.law.text import Origin

_ACT = r"Pub\. ?L\. \d+[-–]\d+|[A-Z][a-z]+\.? \d+, \d{4}, ch\. \d+"
CREDIT = re.compile(rf"\((?:Added |R\.S\. |{_ACT}).*(?:Stat\.|R\.S\.).*\)\.?")
# In “§ 2[18]”, section 2 of a later Act restates section 18 of the one that bills cite.
_FIRST_ACT = re.compile(rf"\(({_ACT}),[^;§]*§ ?(?:\d+ ?\[)?({SECTION_NUMBER})(?![\w(\[–-])")


def origin_in(credit: str) -> Origin:
    """None is given for a section that was renumbered, or that is only a part of one in its Act."""
    found = _FIRST_ACT.match(credit)
    if not found or re.search("formerly|renumbered §", credit):
        return Origin()
    return Origin(found[1].translate(DASHES), found[2].translate(DASHES))
