"""Tells a figure or a wording that a speaker asks for from one that they state as a fact.

“Cap the fee at $10” invents nothing, and “it will cost 1000 jobs” may. The words around it decide, in
English and a little Dutch. Where they do not, a demand is taken to ask and any other prose to state.
"""

import re

REACH = 200  # characters


def _pattern(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern, re.IGNORECASE)


# What follows these is told as a fact, even after “we should” or “I want to”.
_REPORTING = (
    r"(?:(?:note|remember|recall|stress|know|point out) that|found|showed|shows|no mistake|in mind"
    r"|(?:(?<=, )|(?<=and ))(?:it|they|this) (?:will|would|has|have|costs?))"
)
CLAUSE_BREAK = _pattern(
    r"[.;!?] |(?=\b(?:because|since|given that|otherwise|but|while|although|omdat|aangezien)\b)"
    rf"|(?<=, )(?=(?:as|which|so)\b)|(?=\b{_REPORTING}\b)"
)
GIVING_A_REASON = _pattern(rf"(?:because|since|given that|otherwise|as|which|omdat|aangezien|{_REPORTING})\b")
_ROUGHLY = r"(?:(?:about|around|some|nearly|over|up to|more than|at least|an estimated|estimated) )?"
# It is said to be there already, or to follow from the bill.
STATED = _pattern(
    r"\b(?:the|this|these|those|its|their|our|current|existing|present|instead of|rather than"
    r"|(?<!should )cost|costs|costing|los(?:e|es|ing|s of)|sav(?:e|es|ing)|creat(?:e|es|ing)"
    rf"|(?:destroy|kill|protect|threaten|affect|hurt|harm|risk)(?:s|ing)?) {_ROUGHLY}$"
)
AT_STAKE = _pattern(
    r"(?: [\w-]+){0,2} (?:(?:will|would|could|are|were) (?:be )?lost|(?:are )?at (?:risk|stake))\b"
)
_CHANGE = (
    r"(?:cap|cut|lower|raise|reduce|limit|extend|shorten|delay|exempt|set|make|add|insert|replace|change"
    r"|allow|require|halve|double|freeze|sunset|phase|strike|give|offer|charge|fund|start|keep|drop)"
)
ASKING = _pattern(
    r"\b(?:should|ought|only if|unless|provided|on condition|what if|how about|let us|let['’]s"
    r"|stel(?:len)? voor|(?:I|we)(?:['’]d)? (?:\w+ ){0,2}"
    r"(?:propose|suggest|recommend|urge|want|prefer|ask|offer|accept|insist))\b"
    rf"|\b(?:I|we)(?:['’]d| would| could| can) (?:\w+ )?(?:{_CHANGE}|support|live with|open to|settle for)\b"
    rf"|^(?:please |then |instead,? )?{_CHANGE} (?!(?:of|is|was|has|will|would|costs)\b)"
)
# The last word before a new term.
SETTING = _pattern(
    r"\b(?:be|an?|to|at|by|with|within|than|least|most|of|for|after|until|above|below|under|over"
    r"|every|it|propose|suggest|recommend|prefer|offer|accept|tot|op|naar) $"
)
# A measure that nobody says exists yet: “a 30% rebate would help”, “we need a 25-employee floor”.
_MEASURE = (
    r"(?:-[a-z]+)*(?: [\w-]+){0,2} (?:discount|rebate|credit|voucher|cap|ceiling|floor|threshold|exemption"
    r"|freeze|sunset|phase-in|grace period|delay|pilot)\b"
)
A_MEASURE = _pattern(_MEASURE)
WOULD_DO = _pattern(rf"{_MEASURE} (?:would|could|might)\b")
INDEFINITE = _pattern(r"\ban? $")
NEEDING = _pattern(r"\b(?:I|we) need an? $")
NEW_WORDING = _pattern(
    r"(?:\b(?:insert(?:ing)?|add(?:ing)?|substitute|to (?:read|say|state)|should (?:read|say|state))"
    r"(?:(?: (?:the|a|an|new|words?|phrase|sentence|clause|term|following|saying|stating|that))*"
    r"| an?(?: [\w-]+){1,4} (?:saying|stating|reading|that (?:says|states|reads)))"
    r"|\b(?:replac|substitut|chang|amend|reword|renam|vervang)\w* .* (?:with|by|to|as|door))[:,]? $"
)


def proposes_figure(found: re.Match[str], demand: bool) -> bool:
    lead, after = lead_of(found), found.string[found.end() : found.end() + REACH]
    changed_from = lead.lower().endswith("from ") and re.match(r"(?: [\w-]+){0,3} to\b", after)
    if changed_from or STATED.search(lead) or AT_STAKE.match(after):
        return False
    if ASKING.search(lead) and SETTING.search(lead):
        return True
    if (INDEFINITE.search(lead) and WOULD_DO.match(after)) or (
        NEEDING.search(lead) and A_MEASURE.match(after)
    ):
        return True
    return demand and not GIVING_A_REASON.match(lead)


def proposes_wording(found: re.Match[str], demand: bool) -> bool:
    """In `Replace "a" with "b"`, only the second is new."""
    lead = lead_of(found)
    asks = (demand and not GIVING_A_REASON.match(lead)) or ASKING.search(lead)
    return bool(asks and NEW_WORDING.search(lead))


def lead_of(found: re.Match[str]) -> str:
    """Its clause, up to where it starts."""
    return CLAUSE_BREAK.split(found.string[max(found.start() - REACH, 0) : found.start()])[-1]
