import json

import pytest

from rig.processes import plenum
from tests import panel
from tests.needs import SAMPLE
from tests.standin.replies import Fault


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    return tmp_path_factory.mktemp("home")


@pytest.mark.slow
def test_deliberate_writes_the_result_and_the_report(home, tmp_path, standin):
    result, report = tmp_path / "result.json", tmp_path / "report.pdf"
    options = "--procedure", "quick", "--model", "anthropic:test", "--set", "max_rounds=1"
    done = plenum(home, "deliberate", SAMPLE, *options, "--json", result, "--report", report)
    assert (done.returncode, done.stdout) == (0, "")
    assert "round 1" in done.stderr
    assert len(json.loads(result.read_text())["amendments"]) == 1
    assert report.read_bytes().startswith(b"%PDF")


@pytest.mark.slow
def test_a_bad_key_ends_the_command_with_the_reason_and_the_run_can_go_on(home, standin):
    standin.script = lambda seen: Fault("bad_key")
    stopped = plenum(home, "deliberate", SAMPLE, "--procedure", "quick", "--model", "openai:test")
    run = json.loads(stopped.stdout)
    assert (stopped.returncode, run["status"]) == (1, "paused")
    assert f"--resume {run['id']}" in stopped.stderr
    standin.script = panel.amending
    assert json.loads(plenum(home, "deliberate", "--resume", run["id"]).stdout)["status"] == "finished"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["deliberate", "absent.pdf"], "There is no file"),
        (["deliberate", "/dev/null"], "is not a file"),
        (["deliberate", SAMPLE, "--set", "agents"], "KEY=VALUE"),
        (["deliberate", SAMPLE, "--set", "agents=one"], "whole number"),
        (["deliberate", SAMPLE, "--model", "gemini:test"], "GEMINI_API_KEY"),
        (["deliberate", SAMPLE, "--report", SAMPLE], "different files"),
        (["deliberate", "--resume", "nonsense"], "No run"),
        (["adduser", "two words", "--workspace", "office"], "cannot be a user's name"),
        (["serve", "--port", "99999"], "--port"),
    ],
)
def test_bad_input_ends_with_one_message(home, arguments, cause):
    done = plenum(home, *arguments)
    assert (done.returncode, done.stdout, len(done.stderr.splitlines())) == (1, "", 1)
    assert cause in done.stderr


def test_read_finds_a_phrase_by_page_and_line_and_stores_nothing(tmp_path):
    reading = json.loads(plenum(tmp_path, "read", SAMPLE, "--find", "RISE by 5 percent").stdout)
    assert [(place["section"], place["page"], place["line"]) for place in reading["found"]] == [("3", 2, "4")]
    assert not list(tmp_path.glob("*.sqlite3"))
