"""How long a speech may be, as a reply's type and in the words of its prompt."""

from typing import Any

from apps.llm.replies import ONE_SENTENCE, words


def speech_type(longest: int, terse: bool) -> Any:
    return words(longest, ONE_SENTENCE if terse else None)


def speech_asked(longest: int, terse: bool) -> str:
    return "one short sentence" if terse else f"up to {longest // 10} words"
