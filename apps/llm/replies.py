"""Turns a model's text into a checked reply, or says what is wrong with it."""

import functools
import json
import operator
import re
from collections.abc import Iterable, Sequence
from typing import Annotated, Any, ClassVar, Generic, Literal, NamedTuple, TypeVar, cast

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, ValidationError, create_model
from pydantic.json_schema import SkipJsonSchema

from apps.llm.conforming import Conformer
from apps.llm.interface import Reply
from apps.llm.lengths import LengthLimits, fitted_list, fitted_text
from apps.llm.salvage import MalformedError, json_in

# Control characters, and the marks that reverse the direction of the text around them.
UNPRINTABLE = re.compile("[\x00-\x08\x0e-\x1f\x7f\u202a-\u202e\u2066-\u2069]")


def one_line(text: str) -> str:
    return " ".join(UNPRINTABLE.sub("", text).split())


LONGEST_PROBLEM = 300
CUT_OFF = "it was cut off before its end"
RECITED = "the provider blocked it for reprinting published text"
ONE_SENTENCE, ONE_QUESTION, A_FEW_WORDS = "One sentence.", "One question.", "A few words."
TWO_SENTENCES = "One or two sentences."
Prose = Annotated[str, AfterValidator(one_line)]
Sentence = Annotated[Prose, Field(description=ONE_SENTENCE)]


class ReplyModel(BaseModel):
    """Strict, so that `true` or "0.5" is never taken for a rating."""

    model_config = ConfigDict(strict=True, allow_inf_nan=False, frozen=True)

    # How to answer, after a provider has blocked a reply for reprinting published text.
    without_reprinting: ClassVar[str] = "Use your own words, and quote at most eight words in a row."
    # A form that takes in this one and others like it, for a provider that limits new schemas.
    wider: ClassVar["type[ReplyModel] | None"] = None
    # It states facts, so a model that could vary its words is told not to.
    factual: ClassVar[bool] = False


# The answer to a question that is the last line of its prompt. A docstring would be sent to the model.
class YesOrNo(ReplyModel):  # noqa: D101
    answer: Literal["yes", "no"]
    # No model is asked for this. The local engine reads it from the model's own odds on the two words.
    log_odds: SkipJsonSchema[float | None] = None

    factual = True


R = TypeVar("R", bound=ReplyModel)


def words(most: int, description: str | None = ONE_SENTENCE, *, binding: bool = False) -> Any:
    """The type of a text that is asked to stay within `most` characters. A `binding` one is never cut."""
    asked = Field(min_length=1, description=description, json_schema_extra={"maxLength": most})
    fitted = functools.partial(fitted_text, asked=most, binding=binding)
    return Annotated[str, asked, AfterValidator(one_line), AfterValidator(fitted)]


def one_of(values: Iterable[str]) -> Any:
    """The type of a reference, which a model can only fill with something it was shown."""
    return cast(Any, Literal)[tuple(values)]


def tags(letter: str, count: int) -> Any:
    return one_of(f"{letter}{number}" for number in range(1, count + 1))


def list_of(item: Any, most: int, fewest: int = 0, *, binding: bool = False) -> Any:
    """The field for a list. Items past `most` are left out, unless they are `binding`, like terms."""
    fitted = functools.partial(fitted_list, asked=most, binding=binding)
    asked = Field(min_length=fewest or None, json_schema_extra={"maxItems": most})
    return Annotated[list[item], asked, AfterValidator(fitted)], ...


def either(tag: str, forms: Sequence[Any]) -> Any:
    """The field for one of several forms, which their own field `tag` tells apart."""

    def as_providers_take_it(schema: dict[str, Any]) -> None:
        schema["anyOf"] = schema.pop("oneOf")
        del schema["discriminator"]

    if len(forms) == 1:
        return forms[0], ...
    return functools.reduce(operator.or_, forms), Field(
        discriminator=tag, json_schema_extra=as_providers_take_it
    )


def form(name: str, /, **fields: Any) -> Any:
    """A reply type that depends on what the prompt shows."""
    return create_model(name, __base__=ReplyModel, **fields)


@functools.lru_cache(maxsize=2048)
def schema_of(model: type[ReplyModel]) -> dict[str, Any]:
    return model.model_json_schema()


class Parsed(NamedTuple, Generic[R]):
    """A checked reply, and what had to be left out of it, which is nearly always nothing."""

    answer: R
    losses: list[str]


def parse(reply: Reply, model: type[R], window: int = 0) -> Parsed[R]:
    """Texts go on into other prompts, so the larger the model's `window`, the longer they may run."""
    if reply.stop == "recited":
        raise MalformedError(RECITED)
    try:
        found = json_in(reply.text)
    except MalformedError:
        if reply.stop == "cut":
            raise MalformedError(f"{CUT_OFF} ({reply.detail or 'too long'})") from None
        raise
    limits = LengthLimits(window)
    conformed = Conformer(schema_of(model), limits.losses).conform(found)
    try:
        return Parsed(model.model_validate_json(json.dumps(conformed), context=limits), limits.losses)
    except ValidationError as error:
        problems = (
            f"{'.'.join(map(str, e['loc'])) or 'the reply'}: {e['msg'].removeprefix('Value error, ')}"
            for e in error.errors()
        )
        raise MalformedError("; ".join(problems)) from error
