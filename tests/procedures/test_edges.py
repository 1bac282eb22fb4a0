"""Panels and briefs at their limits."""

import pytest
from django.core.exceptions import ValidationError

from apps.journal import history
from apps.llm.models import ModelProfile
from apps.runs.actions import adjust_run, fork_run
from tests import panel

ONE = {"provisions": 1, "max_rounds": 1}


@pytest.mark.slow
def test_a_unanimous_panel_with_nobody_spare_has_a_winner_and_says_how(office, standin):
    same = {"reason": "Too dear.", "passage": "P2", "action": "strike", "new_text": ""}
    standin.script = lambda seen: same if panel.kind(seen) == "propose" else panel.amending(seen)
    outcome = office.run(settings=ONE | {"agents": 64}).outcome
    assert len(outcome.amendments) == 1
    assert "63 personas rated a change that they had also proposed" in " ".join(outcome.notices)


def test_strong_objections_count_though_most_readers_cannot_tell(office, standin):
    views = [-1, -1, None, None, None]

    def script(seen):
        if "worst for you" not in seen.text:
            return panel.amending(seen)
        return {"reason": "So.", "rating": views.pop() if "EMPLOYER" in seen.text else 1}

    standin.script = script
    assert office.run(settings=ONE | {"readers": 5}).outcome.deliberations[0].provision == "s3"


@pytest.mark.parametrize("locked", ["Sec. 1, § 2.", "1-2", "sections 1 to 2"])
def test_sections_are_named_as_staff_would_type_them(office, standin, locked):
    outcome = office.run(settings={"provisions": 3, "max_rounds": 1, "locked": locked}).outcome
    assert [each.provision for each in outcome.deliberations] == ["s3"]


def test_a_fork_shows_its_own_penalty_and_needs_its_model_still_on_offer(
    office, standin, client, monkeypatch
):
    monkeypatch.setattr(history, "BLOCK", 4)
    run = office.run(settings=ONE)
    point = run.outcome.rounds[0].source
    fork = office.work(fork_run(office.analyst, run, point, {"lambda": 3}))
    assert (fork.job.answered, fork.job.sent) == (run.job.answered, 0)
    client.force_login(office.analyst)
    page = client.get(fork.get_absolute_url()).text
    assert "less 3 times" in page
    assert "Penalty for disagreement: 3" in page
    ModelProfile.objects.update(active=False)
    with pytest.raises(ValidationError, match="no longer offered"):
        fork_run(office.analyst, run, point, {"lambda": 1})


def test_a_group_rule_has_no_penalty_to_change(office, standin):
    with pytest.raises(ValidationError, match="no setting that can be changed"):
        adjust_run(office.analyst, office.start(settings={"rule": "worst_group"}), {"lambda": 1})
