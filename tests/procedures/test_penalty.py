"""Trying another λ: on stored ratings, on a running run, and in a fork."""

import pytest
from django.db import connection
from hypothesis import given
from hypothesis import strategies as st

from apps.journal.actions import pause_job, resume_job
from apps.procedures.consensus.penalty import ScoreLine, leads
from apps.runs.actions import adjust_run
from apps.runs.models import Run
from tests import panel

tenths = st.integers(0, 10).map(lambda n: n / 10)


@given(st.lists(st.tuples(tenths, tenths), min_size=1, max_size=8), st.integers(0, 500))
def test_the_marked_values_tell_the_winner_at_any_penalty(points, hundredths):
    lines, penalty = [ScoreLine(str(n), *point) for n, point in enumerate(points)], hundredths / 100
    scores = {line.id: line.mean - penalty * line.deviation for line in lines}
    leader = [lead for lead in leads(lines) if lead.start <= penalty][-1]
    assert scores[leader.id] == pytest.approx(max(scores.values()))


def test_a_new_value_applies_from_the_next_round_and_a_replay_keeps_the_old_one(office, standin):
    run = office.start(settings={"concurrency": 1})

    def script(seen):
        if len(standin.calls) == 10:  # in the first round
            adjust_run(office.analyst, run, {"lambda": "2"})
            pause_job(office.analyst, run.job)
            connection.close()
        return panel.amending(seen)

    standin.script = script
    resume_job(office.analyst, office.work(run).job)
    outcome = office.work(run).outcome
    assert [round_.penalty for round_ in outcome.rounds] == [0.5, 2]
    assert "changed to 2 in round 2" in outcome.notices[0]


def divisive_or_dull(seen):
    """A change is liked more on average, but by some much more than by others."""
    if panel.kind(seen) != "rate":
        return panel.amending(seen)
    return {
        "reason": "It matters.",
        "rating": len(panel.persona(seen.text)) % 10 / 10 if panel.proposal(seen.text) else 0.2,
    }


@pytest.mark.slow
def test_a_fork_reuses_every_earlier_call_and_follows_the_new_winner(office, standin):
    standin.script = divisive_or_dull
    parent = office.run(settings={"agents": 8, "max_rounds": 3, "lambda": 0})
    point, asked = parent.outcome.rounds[1].source, {seen.text for seen in standin.calls}
    standin.calls.clear()
    path = f"/api/v1/runs/{parent.pk}/fork/"
    made = office.api().post(path, {"point": point, "settings": {"lambda": 10}}, format="json").json()
    fork = office.work(Run.objects.get(pk=made["id"]))

    first, second, *_ = fork.outcome.rounds
    assert first == parent.outcome.rounds[0]
    assert (second.penalty, second.winner) == (10, "c0")
    assert parent.outcome.rounds[1].winner != "c0"
    assert standin.calls
    assert not asked & {seen.text for seen in standin.calls}
    new = fork.job.calls.filter(attempts__gt=0).exclude(key__regex="^(note|counsel|a[0-9]+)/")
    assert all("round3" in call.key for call in new)
    assert Run.objects.get(pk=parent.pk).outcome == parent.outcome


@pytest.mark.parametrize(
    ("verb", "body", "cause"),
    [
        ("adjust", {"settings": {"lambda": 1}}, "is finished"),
        ("fork", {"point": "s9/round1", "settings": {"lambda": 1}}, "no point"),
        ("adjust", {"settings": {"agents": 9}}, "new value for: lambda"),
        ("adjust", {"settings": {"lambda": -1}}, "from 0 to 10"),
    ],
)
def test_a_change_that_cannot_be_made_is_refused_with_the_cause(office, standin, verb, body, cause):
    response = office.api().post(f"/api/v1/runs/{office.run().pk}/{verb}/", body, format="json")
    assert cause in response.json()["detail"]
    assert Run.objects.count() == 1
