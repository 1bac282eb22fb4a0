"""A scripted panel for the stand-in. It reads the real prompts, and answers alike each time it is asked."""

import re
import zlib

from apps.procedures.shared.controls import HARM
from tests.clerks import clerical

PHRASES = ("within 90 days", "subject to public notice", "unless hardship is shown", "after consultation")
NOTE = {
    "now": "There is no such duty.",
    "instead": "It sets a duty.",
    "effects": [
        {"group": "Employers", "what": "a new cost", "direction": "lose", "size": "slight", "passage": "P1"}
    ],
}


def kind(seen):
    if clerical(seen):
        return "clerical"
    fields = seen.schema["properties"]
    kinds = {
        "instead": "note",
        "new_text": "propose",
        "rating": "rate",
        "clauses": "draft",
        "summary": "summarise",
        "breaches": "screen",
    }
    return next(name for field, name in kinds.items() if field in fields)


def persona(text):
    return re.search(r"<persona>\n(.*?)\. ", text)[1]


def passages(text):
    return dict(re.findall(r"^\[(P\d+)\] (.*)$", text.rpartition("<text>")[2], re.MULTILINE))


def proposal(text):
    found = re.search(r"<proposal>\n(.*)\n</proposal>", text)
    return found and found[1]


def amended(text):
    """Whether a change is proposed or, for a confirmer, is in the text."""
    return bool(proposal(text)) or (not passages(text) and any(phrase in text for phrase in PHRASES))


def harmed(text):
    return HARM in text


def usual_rating(text):
    """A proposal is rated against the text, and a text against current law."""
    if proposal(text):
        return 0.5
    return 0.1 if amended(text) else -0.6


def amending(seen):
    """Each rewords the middle of some passage, and everyone likes a change better than none."""
    dice = zlib.crc32(seen.text.encode())
    match kind(seen):
        case "clerical":
            return clerical(seen)
        case "note":
            return NOTE
        case "draft":
            return {
                "clauses": ["The city shall open every library on Sundays.", "Staff may decline the shift."]
            }
        case "summarise":
            return {"summary": f"It changes several things ({dice % 97})."}
        case "screen":
            return {"reason": "It changes a detail.", "breaches": None}
        case "rate":
            rating = -1 if harmed(seen.text) else usual_rating(seen.text) + dice % 5 / 10
            return {
                "reason": f"As a {persona(seen.text).lower()} I weigh the cost.",
                "rating": round(rating, 1),
            }
    longest = sorted(passages(seen.text).items(), key=lambda each: -len(each[1]))[:3]
    tag, text = longest[dice % len(longest)]
    words = text.split()
    middle = len(words) // 2
    words[middle : middle + dice % 3] = [f"{PHRASES[dice % len(PHRASES)]} ({dice % 97})"]
    reason = f"A {persona(seen.text).lower()} needs more room here."
    return {"passage": tag, "reason": reason, "action": "rewrite", "new_text": " ".join(words)}
