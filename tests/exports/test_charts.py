import pytest

from tests.exports.exporting import exported
from tests.procedures import scripts


@pytest.mark.slow
def test_a_control_character_pasted_into_a_chart_s_label_does_not_stop_the_memo(office, standin):
    standin.script = scripts.SCRIPTS["committee"]
    run = office.work(scripts.start(office, "committee", criteria="Im\x01pact\nCo\ufffest"))
    assert run.outcome.criteria == ["Im\x01pact", "Co\ufffest"]
    assert exported(office, run, "memo.pdf").startswith(b"%PDF")
