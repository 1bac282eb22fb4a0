"""Turns a model's text into a checked reply, or says what is wrong with it."""

import functools
import re
from dataclasses import replace
from typing import Annotated, Any, TypeVar

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, ValidationError

from apps.llm.interface import Prompt, Reply

FENCED = re.compile(r"\s*```(?:json)?\s*(.*?)\s*```\s*", re.DOTALL | re.IGNORECASE)
# Control characters, and the marks that reverse the direction of the text around them.
UNPRINTABLE = re.compile("[\x00-\x08\x0e-\x1f\x7f\u202a-\u202e\u2066-\u2069]")


def one_line(text: str) -> str:
    return " ".join(UNPRINTABLE.sub("", text).split())


ONE_SENTENCE = "One sentence."
Prose = Annotated[str, AfterValidator(one_line)]
Sentence = Annotated[Prose, Field(description=ONE_SENTENCE)]


class ReplyModel(BaseModel):
    """Strict, so that `true` or "0.5" is never taken for a rating."""

    model_config = ConfigDict(strict=True, allow_inf_nan=False, frozen=True)


R = TypeVar("R", bound=ReplyModel)


class MalformedError(Exception):
    pass


@functools.lru_cache(maxsize=2048)
def schema_of(model: type[ReplyModel]) -> dict[str, Any]:
    return model.model_json_schema()


def parse(reply: Reply, model: type[R]) -> R:
    if reply.stop == "cut":
        raise MalformedError(f"it was cut off before its end ({reply.detail or 'too long'})")
    fenced = FENCED.fullmatch(reply.text)
    try:
        return model.model_validate_json(fenced[1] if fenced else reply.text)
    except ValidationError as error:
        problems = (
            f"{'.'.join(map(str, e['loc'])) or 'the reply'}: {e['msg'].removeprefix('Value error, ')}"
            for e in error.errors()
        )
        raise MalformedError("; ".join(problems)) from error


def repair_prompt(prompt: Prompt, problem: str) -> Prompt:
    """The bad reply is not shown again: small models copy it."""
    note = f"Your last reply could not be used: {problem}. Reply again, briefly, with only the JSON object."
    return replace(prompt, task=f"{prompt.task}\n\n{note}")
