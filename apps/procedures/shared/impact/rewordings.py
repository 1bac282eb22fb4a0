"""The kinds of rewording that a small model must be asked about in different ways."""

import re
from difflib import SequenceMatcher

# What closes a passage: a full stop, “; or”, or the end of a quoted rule such as `.”.`
ENDING = re.compile(r'(?:[.;,:](?:["”]+[.;]?)?(?: and| or)?)?$')
SHARED_BY_A_REWORDING = 0.4  # of the words, below which it is another rule altogether


def with_added_words(passage: str, added: str) -> str:
    rule, ending = _without_ending(passage)
    return f"{rule}, {added.strip(' ,.;')}{ending}"


def added_words(before: str, after: str) -> str:
    """What was put at the end of the passage, such as an exception. Empty if anything else changed."""
    rule, _ = _without_ending(before)
    longer, _ = _without_ending(after)
    rest = longer.removeprefix(rule)
    # With no mark between, “$50” would seem to be extended by “,000”, and “a fee” by “of $9”.
    if not rule or rest == longer or not rest.startswith((", ", "; ", ". ")):
        return ""
    return rest[2:]


def is_another_rule(before: str, after: str) -> bool:
    alike = SequenceMatcher(None, before.split(), after.split(), autojunk=False)
    return alike.ratio() < SHARED_BY_A_REWORDING


def _without_ending(passage: str) -> tuple[str, str]:
    rule = ENDING.sub("", passage, count=1)
    return rule, passage[len(rule) :]
