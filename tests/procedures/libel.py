"""A small state bill with a twin provision and a long title, and a scripted panel whose interests differ."""

import re

from tests import panel
from tests.clerks import clerical

RULE = "The court shall award the prevailing plaintiff all reasonable attorney fees and costs incurred in {}."
TITLE = (
    "A bill to be entitled An act relating to libel; requiring newspapers to publish corrections of "
    "anonymous statements within a specified period; providing for fees."
)
BILL = f"""HB 77
{TITLE}
Be It Enacted by the Legislature of the State of Florida:
Section 1. Corrections.
(1) Newspapers shall publish corrections of anonymous statements within a period of 5 days.
(2) A correction shall be as prominent as the statement.
Section 2. Libel suits.
{RULE.format("bringing a claim under this section")}
Section 3. Slander suits.
{RULE.format("bringing a claim under this chapter")}
""".encode()
GROUPS = {"Journalists": "lose", "Reporters": "lose", "People who are defamed": "gain"}
ONE_ROUND = {"agents": 3, "readers": 2, "provisions": 1, "max_rounds": 1, "confirmers": 12}


def note():
    effects = [
        {"group": group, "what": "fees", "direction": direction, "size": "large", "passage": "P1"}
        for group, direction in GROUPS.items()
    ]
    return panel.NOTE | {"effects": effects}


def rating(text):
    who = text.rpartition("<persona>")[2]
    eased = "prevailing party" in text or bool(panel.proposal(text))
    if panel.harmed(text):
        return -1
    if "Journalists" in who or "Landlords" in who:
        return (0.9 if panel.proposal(text) else 0.3) if eased else -0.8
    if "defamed" in who:
        return (-0.2 if panel.proposal(text) else 0.6) if eased else 0.8
    return 0


def answering(seen):
    fields = seen.schema["properties"]
    if "instead" in fields:
        return note()
    if "groups" in fields:
        tags = {name: tag for tag, name in re.findall(r"^\[(G\d+)\] (\w+)", seen.text, re.M)}
        return {"groups": [{"name": "Journalists", "includes": [tags["Journalists"], tags["Reporters"]]}]}
    if "needs" in fields:
        passage = seen.text.rpartition("<text>\n")[2].splitlines()[1]
        conformed = re.sub(r"requiring newspapers[^;]*; ", "", passage).replace("plaintiff", "party")
        return {"reason": "It must follow.", "needs": "rewrite", "new_text": conformed}
    if reply := clerical(seen):
        return reply
    if "rating" in fields:
        met = {"could_be_met": True, "remedy": "let either side recover"} if "remedy" in fields else {}
        return {"reason": "Fees decide it.", "rating": rating(seen.text), **met}
    if "new_text" in fields:
        text = panel.passages(seen.text)["P1"]
        action = "rewrite" if "plaintiff" in text else "strike"
        return {
            "reason": "It is one-sided.",
            "passage": "P1",
            "action": action,
            "new_text": text.replace("plaintiff", "party"),
        }
    return panel.amending(seen)


def run(office, standin, bill=None, **settings):
    """Section 2 is deliberated, unless the settings lock it."""
    standin.script = answering
    settings = ONE_ROUND | {"locked": "1"} | settings
    return office.run(bill or office.bill(BILL), procedure="consensus", pool="", settings=settings)
