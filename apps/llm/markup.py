"""The markup that models use for tool calls and turns, which some spill into the end of a text."""

import re

from apps.llm.salvage import MalformedError

TAGS = (
    "parameter|invoke|function|function_calls?|function_results|tool_calls?|tool_use|arg_key|arg_value|think"
)
MARKUP = (
    rf"</?(?:\w+:)?(?:{TAGS})(?:[\s=][^<>]{{0,200}})?(?:>|$)"  # <parameter name="x">, <function=x>
    r"|<[|｜][^<>]{1,40}>"  # <|im_end|>
    r"|\[/?TOOL_CALLS\]"
)


def without_markup(text: str, field: str) -> str:
    """The words before it. If the text goes on after the markup has closed, its end would be lost."""
    if "<" not in text and "[" not in text:
        return text
    # Some close the field's own name, as if it were a tag.
    found = list(re.finditer(f"{MARKUP}|</(?:{re.escape(field)}|answer)>", text, re.IGNORECASE))
    if not found:
        return text
    words = text[: found[0].start()].rstrip()
    last = found[-1]
    is_opening_tag = last[0][1] not in "/|｜"
    goes_on = not is_opening_tag and any(character.isalnum() for character in text[last.end() :])
    if goes_on or not words:
        raise MalformedError("a text has tool-call markup in it; write only plain words")
    return words
