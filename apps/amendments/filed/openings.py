"""Tells a paragraph that opens an instruction from one of the text that an instruction inserts.

It is wider than the grammar on purpose. An instruction that was taken for inserted text would be lost
without a word, while one that the grammar cannot follow leaves its amendment unplaced.
"""

import re

_PART = r"(?:sub-?)?(?:section|sec\.|clause|article|paragraph|schedule|title|division|part|chapter)s?"
_VERB = r"\b(?:strike|insert|add|delete|leave out|redesignate|amend|substitute|replace)\b"
_PAGE = r"(?:(?:beginning|starting) )?(?:(?:on|at) )?(?:page|pg?\.) ?\d"
_OPENINGS = (
    rf"(?:\(?\d{{1,3}}[.)] )?(?:{_PAGE}|(?:strike|delete) page \d|(?:on )?lines? \d+.{{0,40}}{_VERB})",
    r"[^“\"\n]{1,200}, page \d+,? (?:lines?|leave) ",
    rf"(?:\(\d{{1,3}}\) )?(?-i:Strike|Delete|Remove|Leave out) (?:{_PART}|lines?|all|everything|the|[“\"])",
    r"(?-i:Strike|Delete|Leave out|Insert|Add|Redesignate|Renumber|Reletter|Amend|Conform|Reorder)\b",
    r"(?-i:Correct|Adjust) (?:the|amounts)\b.{0,60}accordingly",
    r"to move the following\b|between lines \d|in the title\b|title, line \d",
    rf"(?-i:At|After|Before|In|On|Within|Following|Under|Immediately|Beginning|Starting)\b[^“\"\n]{{0,250}}{_VERB}",
    rf"{_PART} [\w.()]{{1,30}}(?:, paragraph [\w.()]+)?(?: \([^)]*\))?, (?:{_VERB}|after|before|at end)",
    r"(?:in|na) .{0,300}\b(?:wordt|vervalt)\b|artikel .{0,200}\b(?:vervalt\.|komt te luiden)",
    r"amendm\w* (?:no\.|number|en bloc)|={5}",  # a misprinted heading, or an editor's note
)
OPENING = re.compile("|".join(f"(?:{each})" for each in _OPENINGS), re.IGNORECASE)
# Those that no sentence of a law or of a member's statement starts with.
SURE_OPENING = re.compile(
    rf"{_PAGE}+,? (?:after |strike |delete |beginning )?(?:on )?lines? \d|{_PART} ?\w*, page \d"
    r"|to move the following|at the end of the bill\b",
    re.IGNORECASE,
)
