"""The request that is sent again after a bad reply, changed to suit what went wrong."""

from dataclasses import replace
from textwrap import shorten

from apps.llm.interface import Request
from apps.llm.replies import CUT_OFF, LONGEST_PROBLEM, RECITED, ReplyModel

MORE_ROOM = 3  # times the usual tokens and time, after a reply that was cut off


def second_request(first: Request, problem: str, reply: type[ReplyModel]) -> Request:
    """The bad reply is not shown again: small models copy it."""
    if problem == RECITED:
        note = f"Your last reply was blocked for reprinting published text. {reply.without_reprinting}"
    else:
        said = shorten(problem, LONGEST_PROBLEM, placeholder=" …")  # the prompt must still fit
        note = f"Your last reply could not be used: {said}. Reply again, briefly, with only the JSON object."
    prompt = replace(first.prompt, task=f"{first.prompt.task}\n\n{note}")
    room = MORE_ROOM if problem.startswith(CUT_OFF) else 1
    return replace(first, prompt=prompt, reply_tokens=first.reply_tokens * 3 // 2, room=room, likeliest=False)
