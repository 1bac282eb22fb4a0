"""A scripted committee for the stand-in. Experts are keen and residents wary, and the argument moves one."""

import re
import zlib

from tests import panel
from tests.clerks import clerical

KINDS = {
    "measures": "briefing",
    "search": "look-up",
    "verdict": "final",
    "scores": "first",
    "answers": "reply",
    "argument": "speech",
    "consensus": "synthesis",
    "stakeholders": "stakeholders",
    "answer": "follow-up",
}
MOVER = "Austin resident"


def kind(seen):
    return next((name for field, name in KINDS.items() if field in seen.schema["properties"]), None)


def tags(letter, text):
    return list(dict.fromkeys(re.findall(rf"^\[({letter}\d+)\] ", text, re.M)))


def ballot(seen, score, **more):
    who, passages = panel.persona(seen.text), tags("P", seen.text)
    keys = re.findall(r'^- "(\w+)": ', seen.text, re.M)
    marks = {
        key: {
            "passage": passages[zlib.crc32(f"{who}{key}".encode()) % len(passages)],
            "reason": f"The {key.replace('_', ' ')} of this passage weighs on people like me ({len(who)}).",
            "score": score and max(1, min(10, score + (n == 1) * (score - 5))),
        }
        for n, key in enumerate(keys)
    }
    return {"scores": marks, **more}


def deliberating(seen):
    if reply := clerical(seen):
        return reply
    text, fields = seen.text, seen.schema["properties"]
    provisions, who = tags("S", text), "<persona>\n" in text and panel.persona(text)
    score = who and (4 if "resident" in who else 7) - len(who) % 2
    match kind(seen):
        case "briefing":
            measures = [
                {"provision": tag, "point": "It sets a duty."} for tag in (provisions[0], provisions[-1])
            ]
            return {"purpose": "It makes rules.", "measures": measures, "money": [], "affected": "Residents."}
        case "look-up":
            return {"provisions": [provisions[len(who) % len(provisions)]], "search": None}
        case "first":
            return ballot(seen, score)
        case "speech" | "reply":
            said = (
                f"I hold to my view, as the text leaves the cost with others ({zlib.crc32(text.encode())})."
            )
            return {"passage": "P1", "argument": said} | ({"answers": "R1"} if "answers" in fields else {})
        case "final":
            moved, verdict = (
                who == MOVER,
                "support" if score > 5 else "support with conditions" if score == 4 else "oppose",
            )
            more = {"persuaded_by": "R1" if moved else None} if "persuaded_by" in fields else {}
            return ballot(
                seen,
                score + 2 * moved,
                reason="That is where I end.",
                verdict=verdict,
                condition="Give notice.",
                **more,
            )
        case "synthesis":
            members = re.findall(r"^(Member \d+): ", text, re.M)
            listed = tags("S", text.partition("The provisions in question")[2])
            return {
                "consensus": [{"point": "The aim is sound.", "members": members[:9]}],
                "tensions": [{"point": "Who should pay divides them.", "members": members[:2]}],
                "conditions": [
                    {"point": "Give public notice first.", "members": members[:3], "provision": listed[0]},
                    {"point": "Allow for hardship.", "members": members[:1], "provision": listed[-1]},
                    {"point": "Hold a referendum.", "members": members[:1], "provision": None},
                ],
            }
        case "follow-up":
            return {"answer": "Because it says “nobody shall ever pay”."}
        case "stakeholders":
            people = {"Night porter": "You work nights.", "Shop owner": "You run a shop."}
            about = {"provision": provisions[0], "stake": "They would pay $987 more."}
            return {"stakeholders": [about | {"name": n, "description": d} for n, d in people.items()]}
    return drafted(seen) if "new_text" in fields and not who else panel.amending(seen)


def drafted(seen):
    tag, text = max(panel.passages(seen.text).items(), key=lambda each: len(each[1]))
    words = text.split()
    words.insert(len(words) // 2, f"{panel.PHRASES[len(panel.proposal(seen.text)) % 4]}")
    return {"reason": "It adds a proviso.", "passage": tag, "action": "rewrite", "new_text": " ".join(words)}
