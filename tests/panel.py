"""A scripted panel for the stand-in. It reads the real prompts, and answers alike each time it is asked."""

import re
import zlib

PHRASES = ("within 90 days", "subject to public notice", "unless hardship is shown", "after consultation")


def kind(seen):
    fields = seen.schema["properties"]
    return "propose" if "new_text" in fields else "rate" if "rating" in fields else "draft"


def persona(text):
    return re.search(r"<persona>\n(.*?)\. ", text)[1]


def passages(text):
    return dict(re.findall(r"^\[(P\d+)\] (.*)$", text.rpartition("<text>")[2], re.MULTILINE))


def proposal(text):
    found = re.search(r"<proposal>\n(.*)\n</proposal>", text)
    return found and found[1]


def amending(seen):
    """Each rewords the middle of some passage, and everyone likes a change better than none."""
    dice = zlib.crc32(seen.text.encode())
    match kind(seen):
        case "draft":
            return {
                "clauses": ["The city shall open every library on Sundays.", "Staff may decline the shift."]
            }
        case "rate":
            rating = (0.1 if proposal(seen.text) else -0.6) + dice % 5 / 10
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
