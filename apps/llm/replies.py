"""Turns a model's text into a checked reply, or says what is wrong with it."""

import functools
import operator
import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from textwrap import shorten
from typing import Annotated, Any, Literal, TypeVar, cast

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, ValidationError, create_model

from apps.llm.interface import Prompt, Reply
from apps.llm.salvage import AmbiguousError, salvaged

# Control characters, and the marks that reverse the direction of the text around them.
UNPRINTABLE = re.compile("[\x00-\x08\x0e-\x1f\x7f\u202a-\u202e\u2066-\u2069]")


def one_line(text: str) -> str:
    return " ".join(UNPRINTABLE.sub("", text).split())


LONGEST_PROBLEM = 300
ONE_SENTENCE, ONE_QUESTION, A_FEW_WORDS = "One sentence.", "One question.", "A few words."
Prose = Annotated[str, AfterValidator(one_line)]
Sentence = Annotated[Prose, Field(description=ONE_SENTENCE)]


class ReplyModel(BaseModel):
    """Strict, so that `true` or "0.5" is never taken for a rating."""

    model_config = ConfigDict(strict=True, allow_inf_nan=False, frozen=True)


R = TypeVar("R", bound=ReplyModel)


def words(most: int, description: str | None = ONE_SENTENCE) -> Any:
    """The type of a text of up to `most` characters, which goes into other prompts and so must be bounded."""
    return Annotated[
        str, Field(min_length=1, max_length=most, description=description), AfterValidator(one_line)
    ]


def one_of(values: Iterable[str]) -> Any:
    """The type of a reference, which a model can only fill with something it was shown."""
    return cast(Any, Literal)[tuple(values)]


def tags(letter: str, count: int) -> Any:
    return one_of(f"{letter}{number}" for number in range(1, count + 1))


def list_of(item: Any, most: int, fewest: int = 0) -> Any:
    return list[item], Field(min_length=fewest or None, max_length=most)


def either(tag: str, forms: Sequence[Any]) -> Any:
    """The field for one of several forms, which their own field `tag` tells apart."""

    def as_providers_take_it(schema: dict[str, Any]) -> None:
        schema["anyOf"] = schema.pop("oneOf")
        del schema["discriminator"]

    if not forms[1:]:
        return forms[0], ...
    return functools.reduce(operator.or_, forms), Field(
        discriminator=tag, json_schema_extra=as_providers_take_it
    )


def form(name: str, /, **fields: Any) -> Any:
    """A reply type that depends on what the prompt shows."""
    return create_model(name, __base__=ReplyModel, **fields)


class MalformedError(Exception):
    pass


@functools.lru_cache(maxsize=2048)
def schema_of(model: type[ReplyModel]) -> dict[str, Any]:
    return model.model_json_schema()


def parse(reply: Reply, model: type[R]) -> R:
    if reply.stop == "cut":
        raise MalformedError(f"it was cut off before its end ({reply.detail or 'too long'})")
    try:
        return model.model_validate_json(salvaged(reply.text))
    except AmbiguousError as error:
        raise MalformedError(str(error)) from error
    except ValidationError as error:
        problems = (
            f"{'.'.join(map(str, e['loc'])) or 'the reply'}: {e['msg'].removeprefix('Value error, ')}"
            for e in error.errors()
        )
        raise MalformedError("; ".join(problems)) from error


def repair_prompt(prompt: Prompt, problem: str) -> Prompt:
    """The bad reply is not shown again: small models copy it."""
    problem = shorten(problem, LONGEST_PROBLEM, placeholder=" …")  # the prompt must still fit
    note = f"Your last reply could not be used: {problem}. Reply again, briefly, with only the JSON object."
    return replace(prompt, task=f"{prompt.task}\n\n{note}")
