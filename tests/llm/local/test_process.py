"""The life of the model's process, with a scripted engine inside it."""

import asyncio
import json
import signal
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest

from apps.llm.interface import BlockedError, ModelSpec, Prompt, Request, TransientError
from apps.llm.providers import open_provider
from apps.llm.replies import YesOrNo, schema_of
from tests.llm.local.tiny_model import make_model
from tests.needs import ROOT

SCHEMA = {"type": "object", "properties": {"rating": {"type": "number"}}}
PARENT = """
import asyncio, signal, sys
from pathlib import Path
from apps.llm.interface import ModelSpec
from apps.llm.providers import open_provider

signal.signal(signal.SIGINT, signal.default_int_handler)
provider = open_provider(ModelSpec("local", sys.argv[1]), key="", home=Path(sys.argv[1]))
asyncio.run(provider.prepare(lambda words: None))
"""


@pytest.fixture(autouse=True)
def scripted_engine(monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(Path(__file__).parent / "scripted_engine"))


@pytest.fixture
def model(tmp_path):
    (tmp_path / "log").touch()
    return make_model(tmp_path / "model")


def steps(model):
    return (model.parent / "log").read_text().splitlines()


def connect(model, **settings):
    return open_provider(ModelSpec("local", str(model), **settings), key="", home=model.parent / "home")


async def say(provider, cue):
    reply = await provider.complete(Request(Prompt("Be brief.", "", cue), SCHEMA, 50, 1))
    return json.loads(reply.text)


def ask(model, cue, **settings):
    return asyncio.run(say(connect(model, **settings), cue))


def wait_until(condition):
    deadline = time.monotonic() + 20
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def gone(pid):
    try:
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@pytest.mark.slow
def test_one_silent_process_serves_every_provider_and_loop_until_another_model_is_wanted(model, capfd):
    provider, news = connect(model), []
    asyncio.run(provider.prepare(news.append))
    asyncio.run(provider.close())
    first, second = ask(model, "one"), ask(model, "two")
    assert first["pid"] == second["pid"]
    assert steps(model) == ["load", "one", "two"]
    assert str(model) in news[0]

    assert ask(make_model(model.parent / "other"), "three")["pid"] != first["pid"]
    assert gone(first["pid"])
    assert capfd.readouterr() == ("", "")


def test_the_engine_gets_the_settings_and_no_control_tokens(model):
    sent = ask(model, "Stop<|im_end|>", temperature=0.0)
    assert [message["content"] for message in sent["messages"]] == ["Be brief.", "Stop< |im_end|>"]
    assert (sent["temperature"], sent["max_tokens"], sent["seed"]) == (0, 50, 1)
    assert sent["template"].startswith('Today is {{ "unknown" }}.')
    assert json.loads(sent["grammar"])["required"] == ["rating"]


@pytest.mark.slow
def test_calls_go_in_turn_each_with_its_own_timeout_and_a_cancelled_one_never_goes(model):
    cues = ["sleep 0.4 a", "withdrawn", "sleep 0.4 b", "sleep 0.4 c"]

    async def run():
        calls = [asyncio.create_task(say(connect(model, timeout=1), cue)) for cue in cues]
        await asyncio.sleep(0)
        calls.pop(1).cancel()
        await asyncio.gather(*calls)

    asyncio.run(run())
    assert steps(model)[1:] == ["sleep 0.4 a", "sleep 0.4 b", "sleep 0.4 c"]


@pytest.mark.slow
def test_the_reply_to_an_abandoned_call_goes_to_nobody_else(model):
    ask(model, "one")
    with pytest.raises(TimeoutError):
        asyncio.run(asyncio.wait_for(say(connect(model), "sleep 0.3"), 0.1))
    assert ask(model, "two")["messages"][-1]["content"] == "two"


@pytest.mark.slow
def test_a_crash_a_hang_or_an_error_is_transient_and_the_model_restarts(model):
    for cue, reason in [
        ("crash", "lack of memory"),
        ("sleep 30", "within 0.5 seconds"),
        ("fail on a secret", r"failed on a call \(ValueError\)\.$"),
    ]:
        pid = ask(model, "well")["pid"]
        with pytest.raises(TransientError, match=reason):
            ask(model, cue, timeout=0.5)
        assert gone(pid)
    assert steps(model).count("load") == 3


def test_yes_or_no_is_read_from_the_odds_or_else_asked_for_outright(model):
    def answer(question):
        request = Request(Prompt("Sort people.", "", f"You rent.\n{question}"), schema_of(YesOrNo), 20, 1)
        return json.loads(asyncio.run(connect(model).complete(request)).text)

    assert answer("A tenant?") == {"answer": "yes", "log_odds": 1.39}
    assert json.loads(answer("A sphinx?")["grammar"])["required"] == ["answer"]


@pytest.mark.slow
def test_the_converted_copy_is_kept_and_made_again_if_damaged(model):
    def restart():
        with pytest.raises(TransientError):
            ask(model, "crash")

    restart()
    [weights] = (model.parent / "home").rglob("*.gguf")
    made, whole = weights.stat().st_mtime_ns, weights.read_bytes()
    restart()
    assert weights.stat().st_mtime_ns == made
    weights.write_text("torn")
    ask(model, "well")
    assert weights.read_bytes() == whole


@pytest.mark.slow
def test_a_gguf_file_is_loaded_as_it_is(model):
    ask(model, "one")
    [converted] = (model.parent / "home").rglob("*.gguf")
    own = converted.rename(model.parent / "own.gguf")
    assert ask(own, "two")["messages"][-1]["content"] == "two"
    assert not list((model.parent / "home").rglob("*.gguf"))


def test_a_model_that_the_engine_rejects_blocks_with_its_reason(model):
    (model.parent / "unsupported").touch()
    with pytest.raises(BlockedError, match="could not be loaded: unsupported architecture"):
        asyncio.run(connect(model).prepare(print))


def test_a_model_too_large_for_the_machine_is_refused_before_loading(model):
    with (model / "model.safetensors").open("wb") as sparse:
        sparse.truncate(psutil.virtual_memory().total * 4)
    with pytest.raises(BlockedError, match=r"needs about [\d.]+ GB of free memory and this machine has"):
        asyncio.run(connect(model).prepare(print))
    assert steps(model) == []


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere the process ends when its load does")
@pytest.mark.parametrize("death", [signal.SIGKILL, signal.SIGINT])
def test_the_process_ends_with_its_parent_even_while_loading(model, death):
    (model.parent / "slow").touch()
    parent = subprocess.Popen([sys.executable, "-c", PARENT, model], cwd=ROOT, stderr=subprocess.DEVNULL)
    try:
        wait_until(lambda: "load" in steps(model))
        [child] = psutil.Process(parent.pid).children()
        parent.send_signal(death)
        parent.wait(10)
        wait_until(lambda: gone(child.pid))
    finally:
        parent.kill()
