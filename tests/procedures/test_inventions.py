"""Every piece of a model's prose in a result is checked, in every procedure."""

import re

import pytest

from apps.llm.marks import FIGURE_MARK, MARK
from tests import panel
from tests.procedures import scripts

PROSE = {
    *("reason", "summary", "purpose", "point", "affected", "argument", "condition", "policy_question"),
    *("position", "reasoning", "objections", "red_lines", "claim", "gist", "questions", "response", "words"),
    *("terms", "issue", "first", "second", "speech", "noting", "considering", "requests", "change"),
    "interruption",
}


def saying(name, words):
    def added(value, field):
        if isinstance(value, dict):
            return {key: added(each, key) for key, each in value.items()}
        if isinstance(value, list):
            return [added(each, field) for each in value]
        return f"{value} {words}" if field in PROSE and isinstance(value, str) else value

    return lambda seen: added(scripts.SCRIPTS[name](seen), "")


@pytest.mark.parametrize("name", scripts.SCRIPTS)
def test_an_invention_is_marked_wherever_it_is_said_and_however_often(office, standin, name):
    script = saying(name, "It costs 1000 jobs, as “nobody shall ever pay” shows.")
    result = scripts.offline(scripts.start(office, name), script).model_dump_json()
    assert result.count("costs 1000") > 10
    assert not re.findall(rf".{{80}}costs 1000(?!{re.escape(FIGURE_MARK)})", result)
    assert not re.findall(rf".{{80}}ever pay”(?!{re.escape(MARK)})", result)


@pytest.mark.parametrize("name", scripts.SCRIPTS)
def test_a_speaker_may_repeat_what_staff_told_it_and_propose_a_figure(office, standin, name):
    plain, wordy = scripts.SCRIPTS[name], saying(name, "We have 7,300 nurses. It should be cut to $9.37.")
    run = scripts.start(office, name, context="The city has 7,300 nurses.")
    outcome = scripts.offline(run, lambda seen: (wordy if "<persona>\n" in seen.text else plain)(seen))
    result = outcome.model_dump_json(exclude={"theses": {"__all__": {"evidence"}}, "lookups": True})
    assert "7,300 nurses" in result
    assert f"7,300{FIGURE_MARK}" not in result
    assert f"$9.37{FIGURE_MARK}" not in result


def test_a_summary_asks_for_nothing_so_each_figure_in_it_is_checked(office, standin):
    summary = {"summary": "It says that the fee should be waived for up to 7127 days."}
    standin.script = lambda seen: summary if panel.kind(seen) == "summarise" else panel.amending(seen)
    assert f"7127{FIGURE_MARK}" in office.run(settings={"summary": True}).outcome.summary
