"""Scripted debaters for the stand-in. They research, quote truly, and agree on the second proposal."""

import re

from tests import panel
from tests.clerks import clerical
from tests.procedures import chair

QUESTION = "Should the city fund night buses with parking permits and an employer fee?"
LIBERAL, DEMOCRAT = "Market liberal", "Social democrat"
SAYS = {
    LIBERAL: {
        "query": "employer fee small shops",
        "position": "The employer fee should be cut and its yearly rise dropped.",
        "reasoning": "A fee on every job falls hardest on small firms, so it should be kept low.",
        "objections": ["They will say that the buses cannot then be paid for."],
        "red_lines": ["I will not accept a fee that rises every year."],
        "terms": ["Halve the employer fee.", "Let the employer fee stop rising each year."],
    },
    DEMOCRAT: {
        "query": "night buses cost fare",
        "position": "The night buses should run, at a lower fare.",
        "reasoning": "Night workers have no car, so a cheap bus is their only safe way home.",
        "objections": ["They will say that few people ride at night."],
        "red_lines": ["I will not accept a higher fare."],
        "terms": ["Cut the late-night bus fare.", "End the yearly rise in the employer fee."],
    },
}


def kind(seen):
    fields = list(seen.schema["properties"])
    if "step" in fields:
        return "turn" if "You are negotiating" in seen.text else "research"
    return fields[-1]


def who(seen):
    return panel.persona(seen.text)


def offered(seen):
    return re.findall(r'^- "(\w+)": ', seen.text, re.M)


def passages(seen):
    return dict(re.findall(r"^\[(E\d+)\] .*?: (.*)$", seen.text, re.M))


def listed(seen):
    store = seen.text.partition("Your store:")[2].partition("</background>")[0]
    return re.findall(r"^\[(\w+)\] ", store, re.M)


def step(do, **fields):
    return {"reason": "It comes next.", "step": {"do": do, **fields}}


def research(seen, says):
    tools, used = offered(seen), sum(each.startswith("R") for each in listed(seen))
    if "read_page" in tools and used < 4:
        return step("read_page", passage=next(iter(re.findall(r"^\[(E\d+)\]", seen.text, re.M))))
    plan = [each for each in ("search_library", "search_bill", "search_web") if each in tools]
    return step(plan[used], query=says["query"]) if used < len(plan) else step("write")


def turn(seen, says):
    moves = offered(seen)
    if "T2" in listed(seen) and "<evidence>\n[" not in seen.text:
        return step("fetch", id="T2")
    if "confirm" in moves and ("So far" in seen.text or "confirmed by the other" in seen.text):
        return step("confirm", words="I can live with that.")
    if "propose" in moves:
        return step("propose", terms=says["terms"], words="Here is what I can offer.")
    return step("message", words="I have no more to offer.")


def debating(seen):
    if reply := clerical(seen):
        return reply
    says = SAYS.get(who(seen) if "<persona>\n" in seen.text else "", SAYS[DEMOCRAT])
    match name := kind(seen):
        case "policy_question":
            return {name: QUESTION}
        case "research":
            return research(seen, says)
        case "turn":
            return turn(seen, says)
        case "gist":
            return {name: "They give costs and who would pay."}
        case "evidence":
            quoted = [(tag, " ".join(text.split()[-9:])) for tag, text in passages(seen).items()][:2]
            claims = [
                {"passage": tag, "quotation": words, "claim": f"Source {tag} bears me out."}
                for tag, words in quoted
            ]
            return {name: claims or [{"claim": "Everyone knows that I am right."}]}
        case "position" | "reasoning" | "objections" | "red_lines":
            return {name: says[name]}
        case "borne_out" | "crossed":
            return {"reason": "I compared them.", name: name == "borne_out"}
        case "questions":
            return {name: ["Why do you assume that the money will be there?"]}
        case "response":
            return {name: "Because the figures that I read say so."}
        case "so_far":
            return {name: "Terms were offered."}
        case "provision":
            return {
                "reason": "It belongs there.",
                name: chair.tags("S", seen.text.partition("provisions begin")[2])[0],
            }
        case "differences":
            return {name: [{"issue": "The fee", "first": "It must fall.", "second": "It must stay."}]}
    return chair.deliberating(seen)
