"""A scripted parliament. The coalition backs the bill, and motions pass if cameras are off."""

import re
import zlib

from tests import panel
from tests.clerks import clerical
from tests.procedures import chair

CONCERNS = ("the cost to households", "who will enforce it", "the effect on small firms", "night workers")


def kind(seen):
    fields = list(seen.schema["properties"])
    return "vote" if fields[0] == "item1" else "speech" if fields[0] == "speech" else fields[-1]


def vote_on(item, seen):
    who, dice = panel.persona(seen.text), zlib.crc32(f"{item}{panel.persona(seen.text)}".encode())
    coalition = "in the coalition" in seen.text
    if item.startswith("The bill"):
        return coalition or len(who) % 2 == 0
    if item.startswith("Motion"):
        return "no cameras" in seen.text or f"moved by {who}:" in item or dice % 7 == 0
    return f"moved by {who}:" in item or dice % 2 == 0


def debating(seen):
    if reply := clerical(seen):
        return reply
    text, fields, dice = seen.text, seen.schema["properties"], zlib.crc32(seen.text.encode())
    concern = CONCERNS[dice % 4]
    match name := kind(seen):
        case "search_bill" | "search_library" | "search_votes":
            wishes = dict.fromkeys(fields, "minimumloon employer fee")
            return wishes | ({"provisions": chair.tags("S", text)[:1]} if "provisions" in fields else {})
        case "speech":
            who = panel.persona(text)
            stance = (
                "for"
                if "in the coalition" in text
                else "undecided"
                if "first term" in text
                else "leaning against"
            )
            tags = re.findall(r"(S\d+) \(", text.rpartition('its "provision"')[2])
            reply = {
                "speech": f"We have read this bill with care, and what we want to raise today is {concern}.",
                "position": f"It turns on {concern}.",
                "stance": stance,
                "motions": [
                    {
                        "noting": f"{who} has heard many worries",
                        "considering": f"{concern} matters",
                        "requests": f"report to {who} on {concern}",
                    }
                ],
                "amendments": [
                    {"provision": tag, "change": f"Add a proviso for {who}."} for tag in tags[dice % 3 :][:1]
                ],
            }
            return {field: reply[field] for field in fields}
        case "urgency":
            return {"point": f"They skipped {concern}.", name: dice % 6}
        case "grant":
            return {
                "reason": "They are the most urgent.",
                name: re.findall(r"^(.*) \(urgency", text, re.M)[:3],
            }
        case "interruption":
            return {name: f"But what does the speaker say about {concern}?"}
        case "response":
            return {name: f"On {concern}, we think that the bill can be made to work."}
        case "so_far":
            return {name: f"The debate has turned on {concern}."}
        case "advice":
            return {
                "reason": "That is the government's view.",
                name: ("leave to the House", "advise against")[dice % 2],
            }
        case "hold":
            return {"reason": "We can wait.", name: True}
        case "vote":
            items = re.findall(r"^\[(item\d)\] (.*)$", text, re.M)
            return {
                tag: {"reason": "It is our line.", "vote": "for" if vote_on(item, seen) else "against"}
                for tag, item in items
            }
    return chair.deliberating(seen)
