"""Notices a prompt that did not fit the model's context window. Some servers cut it and say nothing."""

import re

from apps.llm.interface import ModelSpec, Prompt, Reply, WindowError

WORD = re.compile(r"\w+")
LONGEST_TOKEN = 5.5  # characters, on average over a prompt; legal English has about 4.5
SLACK = 100  # tokens
SURELY_WHOLE = 4  # characters a token, up to which there is no need to count words


def fewest_tokens(prompt: Prompt) -> int:
    """No tokeniser makes fewer tokens than there are words."""
    words = sum(len(WORD.findall(part)) for part in (prompt.system, prompt.shared, prompt.task))
    return min(words, int(prompt.length / LONGEST_TOKEN))


def cut_prompt(spec: ModelSpec, prompt: Prompt, reply: Reply, served: int | None) -> WindowError | None:
    """The error to raise, if the server read only part of the prompt. `served` is its window, if it said."""
    read = reply.input_tokens
    if not read or spec.is_local:
        return None
    filled_the_window = served is not None and read >= served - 1
    too_few = prompt.length > read * SURELY_WHOLE and read + SLACK < fewest_tokens(prompt)
    if not (filled_the_window or too_few):
        return None
    return WindowError(
        f"The server of {spec.name} cut a prompt short: it read {read:,} tokens of {prompt.length:,} "
        "characters. Its answer was not used. The server needs a longer context window.",
        window=served or read,
    )
