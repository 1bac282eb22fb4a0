"""Each hosted provider, through its real SDK, against the stand-in."""

import asyncio
import copy
import dataclasses
import json
import threading
import traceback
from pathlib import Path
from typing import Literal

import pytest
from pydantic import BaseModel, Field

from apps.llm.interface import BlockedError, ModelSpec, Prompt, Reply, Request, TransientError, WindowError
from apps.llm.providers import open_provider
from tests.standin import anthropic, gemini, openai
from tests.standin.replies import Cut, Fault, Http, Raw, Refusal
from tests.standin.server import StandIn

KEY = "sk-secret-0123456789"
ANSWER = {"reason": "It costs €5 a day.", "rating": -0.5, "cites": []}
every_api = pytest.mark.parametrize("api", ["anthropic", "gemini", "openai"])


class Cite(BaseModel):
    why: str
    passage: Literal["p1"]


class Rating(BaseModel):
    reason: str = Field(max_length=200)
    rating: float | None = Field(default=None, ge=-1, le=1)
    cites: list[Cite]


REQUEST = Request(Prompt("Be brief.", "The bill.", "Rate it."), Rating.model_json_schema(), 100, 2**40 + 7)


@pytest.fixture
def server():
    with StandIn(lambda seen: ANSWER) as stand_in:
        yield stand_in


def connect(server, api, key=KEY, **settings):
    address = f"{server.url}/v1" if api == "openai" else server.url
    return open_provider(ModelSpec(api, "model-1", **{"base_url": address} | settings), key=key, home=Path())


def ask(server, api, reply=None, *, request=REQUEST, times=1, **settings):
    if reply is not None:
        server.script = lambda seen: reply
    provider = connect(server, api, **settings)

    async def call():
        try:
            await provider.prepare(print)
            return await asyncio.gather(*(provider.complete(request) for _ in range(times)))
        finally:
            await provider.close()

    return asyncio.run(call())[-1]


@every_api
def test_an_answer_comes_back_with_its_usage(server, api):
    reply = ask(server, api)
    assert json.loads(reply.text) == ANSWER
    assert reply == Reply(reply.text, "done", "", len(server.calls[0].text) // 4, 0, len(reply.text) // 4)


@every_api
def test_a_malformed_answer_is_handed_on_untouched(server, api):
    assert ask(server, api, Raw(' {"reason": \n')).text == ' {"reason": \n'


@every_api
def test_the_prompt_and_the_schema_keep_their_order(server, api):
    before = copy.deepcopy(REQUEST.schema)
    ask(server, api)
    [seen] = server.calls
    assert (seen.api, seen.model, seen.text) == (api, "model-1", "Be brief.\n\nThe bill.\n\nRate it.")
    assert list(seen.schema["properties"]) == ["reason", "rating", "cites"]
    assert any(KEY in value for value in seen.headers.values())
    assert before == REQUEST.schema


@every_api
def test_empty_parts_of_a_prompt_are_left_out(server, api):
    ask(server, api, request=Request(Prompt("", "", "Rate it."), REQUEST.schema, 100, 1))
    assert server.calls[0].text == "Rate it."
    assert '""' not in json.dumps(server.calls[0].body)


def test_anthropic_marks_the_shared_part_for_caching(server):
    ask(server, "anthropic", temperature=0.3)
    body = server.calls[0].body
    shared, task = body["messages"][0]["content"]
    assert shared["cache_control"] == {"type": "ephemeral"}
    assert "cache_control" not in task
    assert "temperature" not in body
    assert body["max_tokens"] == 4100


def test_gemini_gets_sampling_settings_and_a_schema_it_supports(server):
    ask(server, "gemini", temperature=0.0)
    [seen] = server.calls
    config = seen.body["generationConfig"]
    assert (config["temperature"], config["seed"], config["maxOutputTokens"]) == (0, 7, 4100)
    assert seen.schema["propertyOrdering"] == ["reason", "rating", "cites"]
    assert seen.schema["properties"]["cites"]["items"]["properties"]["passage"]["enum"] == ["p1"]
    assert "maxLength" not in seen.schema["properties"]["reason"]


def test_openai_gets_a_strict_schema(server):
    ask(server, "openai", temperature=0.0)
    [seen] = server.calls
    assert (seen.body["temperature"], seen.body["seed"], seen.body["max_tokens"]) == (0, 7, 4100)
    assert seen.body["response_format"]["json_schema"]["strict"] is True
    for node in (seen.schema, seen.schema["properties"]["cites"]["items"]):
        assert (node["required"], node["additionalProperties"]) == (list(node["properties"]), False)
    assert "default" not in seen.schema["properties"]["rating"]


def test_openai_asks_for_no_more_than_fits_a_small_window(server):
    ask(server, "openai", window=2048)
    assert 100 <= server.calls[0].body["max_tokens"] < 2048


def test_openai_switches_the_name_of_its_limit_when_told_to(server):
    message = "'max_tokens' is not supported with this model. Use 'max_completion_tokens' instead."
    rejection = Http(400, {"error": {"message": message, "code": "unsupported_parameter"}})
    server.script = lambda seen: rejection if "max_tokens" in seen.body else ANSWER
    assert ask(server, "openai").stop == "done"
    assert server.calls[1].body["max_completion_tokens"] == 4100


def test_openai_is_asked_not_to_store_the_prompt_unless_the_server_knows_no_such_setting(server):
    rejection = Http(422, {"message": {"detail": [{"type": "extra_forbidden", "loc": ["body", "store"]}]}})
    server.script = lambda seen: rejection if "store" in seen.body else ANSWER
    assert ask(server, "openai").stop == "done"
    assert [seen.body.get("store") for seen in server.calls] == [False, None]


def thinking_in(seen):
    config = seen.body.get("generationConfig", {}).get("thinkingConfig", {})
    return (
        seen.body.get("reasoning_effort")
        or seen.body.get("output_config", {}).get("effort")
        or seen.body.get("thinking", {}).get("type")
        or next(iter(config.values()), None)
    )


@pytest.mark.parametrize(
    ("api", "sent"),
    [
        ("anthropic", [None, "disabled", "low", "high"]),
        ("gemini", [None, "MINIMAL", "LOW", "HIGH"]),
        ("openai", [None, "none", "low", "high"]),
    ],
)
def test_each_provider_is_told_how_much_to_think(server, api, sent):
    for thinking in ("", "none", "low", "high"):
        ask(server, api, request=dataclasses.replace(REQUEST, thinking=thinking))
    assert list(map(thinking_in, server.calls)) == sent


@pytest.mark.parametrize(
    ("api", "message"),
    [
        ("anthropic", "This model does not support the effort parameter."),
        ("gemini", "Thinking level is not supported for this model."),
        ("openai", "Unrecognized request argument supplied: reasoning_effort"),
        ("openai", '"llama3.2" does not support thinking'),
    ],
)
def test_a_model_that_cannot_think_is_asked_without(server, api, message):
    server.script = lambda seen: Http(400, {"error": {"message": message}}) if thinking_in(seen) else ANSWER
    assert ask(server, api, request=dataclasses.replace(REQUEST, thinking="low"), times=3).stop == "done"


def test_one_refused_level_of_thinking_leaves_the_others(server):
    refusal = Http(400, {"error": {"message": "'reasoning_effort' does not support 'medium'."}})
    server.script = lambda seen: refusal if thinking_in(seen) == "medium" else ANSWER
    provider = connect(server, "openai")

    async def call():
        for thinking in ("medium", "low", "medium"):
            await provider.complete(dataclasses.replace(REQUEST, thinking=thinking))
        await provider.close()

    asyncio.run(call())
    assert list(map(thinking_in, server.calls)) == ["medium", None, "low", None]


def test_a_second_asking_gets_as_much_room_as_the_model_allows(server):
    refusal = Http(400, {"error": {"message": "max_tokens is too large. This model supports at most 9000."}})
    server.script = lambda seen: refusal if seen.body["max_tokens"] > 9_000 else ANSWER
    assert ask(server, "openai", request=dataclasses.replace(REQUEST, room=3)).stop == "done"
    assert [seen.body["max_tokens"] for seen in server.calls] == [12_300, 8_200]


def test_a_limit_on_new_schemas_is_throttling(server):
    with pytest.raises(TransientError) as caught:
        ask(server, "anthropic", Fault("grammars"))
    assert caught.value.throttled


@pytest.mark.parametrize(
    ("api", "window"), [("anthropic", 200_000), ("gemini", 1_048_576), ("openai", 8_192)]
)
def test_an_overflow_is_named_with_the_window_that_the_server_states(server, api, window):
    with pytest.raises(WindowError, match="too long for the context window") as caught:
        ask(server, api, Fault("too_long"))
    assert caught.value.window == window


def test_a_compatible_server_needs_no_key(server, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "ambient")
    assert ask(server, "openai", key="").stop == "done"
    assert "authorization" not in server.calls[0].headers


@every_api
def test_cached_and_thinking_tokens_are_counted_and_thoughts_left_out(server, api):
    body = {"anthropic": anthropic, "gemini": gemini, "openai": openai}[api].answer(
        "m", "{}", "done", 100, 30
    )
    if api == "anthropic":
        body["content"].insert(0, {"type": "thinking", "thinking": "Hmm.", "signature": "x"})
        body["usage"] |= {
            "input_tokens": 15,
            "cache_read_input_tokens": 60,
            "cache_creation_input_tokens": 25,
        }
    elif api == "gemini":
        body["candidates"][0]["content"]["parts"].insert(0, {"text": "Hmm.", "thought": True})
        body["usageMetadata"] |= {
            "cachedContentTokenCount": 60,
            "candidatesTokenCount": 10,
            "thoughtsTokenCount": 20,
        }
    else:
        body["usage"]["prompt_tokens_details"] = {"cached_tokens": 60, "cache_write_tokens": 25}
    assert ask(server, api, Http(200, body)) == Reply("{}", "done", "", 100, 60, 30, 25 * (api != "gemini"))


def test_a_limited_gemini_account_pauses_the_run_instead_of_passing_for_a_refusal(server):
    body = gemini.answer("m", "", "done", 100, 0)
    body["candidates"][0]["finishReason"] = "PUP_LIMITED_DISABLED"
    with pytest.raises(BlockedError, match="limited this account"):
        ask(server, "gemini", Http(200, body))


@every_api
@pytest.mark.parametrize(
    ("scripted", "stop"),
    [(Refusal(), "refused"), (Cut('{"rea'), "cut"), (Cut(""), "cut")],
    ids=repr,
)
def test_a_non_answer_is_a_reply_that_says_why(server, api, scripted, stop):
    reply = ask(server, api, scripted)
    assert reply.stop == stop
    assert reply.detail
    if isinstance(scripted, Cut):
        assert reply.text == scripted.text


@every_api
@pytest.mark.parametrize(
    ("fault", "throttled"),
    [
        (Fault("throttled", 2.5), True),
        (Fault("throttled"), True),
        (Fault("overloaded"), True),
        (Fault("server_error"), False),
        (Fault("drop"), False),
    ],
    ids=repr,
)
def test_a_passing_fault_is_transient_and_not_retried(server, api, fault, throttled):
    with pytest.raises(TransientError) as caught:
        ask(server, api, fault)
    assert (caught.value.throttled, caught.value.retry_after) == (throttled, fault.retry_after)
    assert len(server.calls) == 1


@every_api
@pytest.mark.parametrize(
    "garbage",
    [
        Http(200, "<html>Sign in</html>", {"content-type": "text/html"}),
        Http(200, '{"id": '),
        Http(200, ""),
        Http(200, {}),
        Http(200, [1]),
        Http(200, "not gzip", {"content-encoding": "gzip"}),
        Http(502, "<html>Bad gateway</html>", {"content-type": "text/html"}),
    ],
    ids=lambda garbage: str(garbage.body),
)
def test_a_garbage_body_is_transient(server, api, garbage):
    with pytest.raises(TransientError, match=r"127\.0\.0\.1"):
        ask(server, api, garbage)


@every_api
def test_a_slow_call_times_out(server, api):
    server.latency = 30
    with pytest.raises(TransientError, match=r"within 0\.1 seconds"):
        ask(server, api, timeout=0.1)


@every_api
@pytest.mark.parametrize(
    ("fault", "advice"),
    [
        (Fault("bad_key"), "did not accept the API key"),
        (Fault("quota"), "quota or credit"),
        (Fault("unknown_model"), "does not know the model “model-1”"),
        (Http(400, {"error": {"message": "No schemas here."}}), "rejected the request.*No schemas here"),
        (Http(403, {"error": "Not in your region."}), "denied access.*Not in your region"),
        (Http(307, "", {"location": "/elsewhere"}), "redirected"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_lasting_fault_blocks_with_advice(server, api, fault, advice):
    with pytest.raises(BlockedError, match=advice):
        ask(server, api, fault)


@every_api
@pytest.mark.parametrize("status", [400, 401, 500])
def test_a_key_repeated_by_the_server_is_never_shown(server, api, status):
    with pytest.raises((BlockedError, TransientError)) as caught:
        ask(server, api, Http(status, {"error": {"message": f"Trouble with {KEY}"}}))
    assert KEY not in "".join(traceback.format_exception(caught.value))


@every_api
@pytest.mark.parametrize(
    ("settings", "advice"),
    [
        ({"key": "", "base_url": ""}, "No API key"),
        ({"key": "sk-1\n23"}, "stray characters"),
        ({"key": "“sk-123”"}, "stray characters"),
        ({"base_url": "localhost:11434"}, "address"),
    ],
)
def test_an_unusable_key_or_address_blocks_before_any_call(server, api, settings, advice):
    with pytest.raises(BlockedError, match=advice):
        connect(server, api, **settings)


@every_api
def test_credentials_addresses_and_modes_in_the_environment_are_ignored(server, api, monkeypatch):
    names = (
        "ANTHROPIC_AUTH_TOKEN ANTHROPIC_PROFILE GOOGLE_API_KEY GOOGLE_CLOUD_PROJECT GOOGLE_GENAI_API_VERSION "
        "OPENAI_ADMIN_KEY OPENAI_ORG_ID OPENAI_PROJECT_ID ANTHROPIC_API_KEY GEMINI_API_KEY OPENAI_API_KEY"
    )
    with StandIn(lambda seen: ANSWER) as other:
        ambient = other.environ() | dict.fromkeys(names.split(), "ambient")
        ambient |= {
            "ANTHROPIC_CUSTOM_HEADERS": "Authorization: Bearer ambient\nX-Team: ambient",
            "OPENAI_CUSTOM_HEADERS": "Authorization: Bearer ambient\nX-Team: ambient",
            "GOOGLE_GENAI_USE_VERTEXAI": "true",
            "GOOGLE_GENAI_USE_ENTERPRISE": "true",
            "GOOGLE_GENAI_CLIENT_MODE": "replay",
            "GOOGLE_GENAI_HTTP_CLIENT": "aiohttp",
            "HTTP_PROXY": other.url,
        }
        for name, value in ambient.items():
            monkeypatch.setenv(name, value)
        assert ask(server, api).stop == "done"
    assert other.calls == []
    assert "ambient" not in str(server.calls[0].headers)


@every_api
def test_no_connection_pool_caps_the_calls_in_flight(server, api):
    together = threading.Barrier(120, timeout=20)

    def script(seen):
        together.wait()
        return ANSWER

    server.script = script
    ask(server, api, times=together.parties)
    assert server.peak == together.parties
