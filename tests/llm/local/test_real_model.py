"""The whole local provider on a real small model. It shows that replies have the shape, not any sense."""

import asyncio
from typing import Literal

import pytest
from pydantic import BaseModel, Field

from apps.llm.interface import BlockedError, ModelSpec, Prompt, Request, TransientError, WindowError
from apps.llm.providers import open_provider
from apps.llm.replies import YesOrNo, schema_of
from apps.procedures.shared.impact.stepwise import RULE
from tests.needs import unavailable

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
BILL = "Section 1. The city shall charge a fee of six dollars a day for parking in the town centre."


class Verdict(BaseModel):
    stance: Literal["for", "against"]
    rating: float | None = Field(ge=-1, le=1)


class Against(BaseModel):
    rating: float = Field(ge=-1, le=-0.5)


@pytest.mark.full
def test_a_real_model_answers_within_the_schema_and_the_limits(tmp_path):
    provider = open_provider(ModelSpec("local", MODEL, temperature=0), key="", home=tmp_path)

    def ask(task, reply_tokens=40):
        prompt = Prompt("Reply in JSON.", BILL, task)
        return asyncio.run(provider.complete(Request(prompt, Verdict.model_json_schema(), reply_tokens, 1)))

    try:
        asyncio.run(provider.prepare(print))  # the model's own process does the download
    except (BlockedError, TransientError) as error:
        if "Hugging Face" not in str(error) and "downloaded" not in str(error):
            raise
        unavailable(str(error))

    first, second = ask("You are a nurse. Rate it."), ask("You own a shop. Rate it.")
    for reply in (first, second):
        assert reply.stop == "done"
        assert reply.text.startswith(f'{{"stance": "{Verdict.model_validate_json(reply.text).stance}", ')
    assert 0 < second.cached_tokens < second.input_tokens

    against = Request(Prompt("", "", "Rate it."), Against.model_json_schema(), 20, 1)
    assert Against.model_validate_json(asyncio.run(provider.complete(against)).text).rating < 0

    # The engine ignores a grammar that it cannot read, so each kind of constraint is tried.
    rule = Request(Prompt("", "", "Who pays the fee?"), schema_of(RULE), 600, 1)
    assert asyncio.run(provider.complete(rule)).text.startswith('{"change": "')

    question = Prompt("Answer yes or no.\nIs ice hot? no\nIs fire hot? yes", "", "Go on.\nIs the sun hot?")
    weighed = asyncio.run(provider.complete(Request(question, schema_of(YesOrNo), 20, 1)))
    assert YesOrNo.model_validate_json(weighed.text).log_odds is not None

    lively = open_provider(ModelSpec("local", MODEL, temperature=1.5), key="", home=tmp_path)
    story = Prompt("", "", "Tell a story.")
    told = [
        asyncio.run(lively.complete(Request(story, schema_of(RULE), 30, seed))).text for seed in (1, 1, 2)
    ]
    assert told[0] == told[1] != told[2]

    short = ask("Rate it.", reply_tokens=3)
    assert (short.stop, short.output_tokens) == ("cut", 3)
    with pytest.raises(WindowError, match="too long"):
        ask("word " * 9000)
