"""A run that a release left paused goes on in this one, and pays for no answer twice."""

import asyncio

import pytest

from apps.journal.worker import JobHost
from apps.llm.catalogue import recipient_of
from apps.llm.models import ModelProfile
from apps.runs.models import Run
from tests.procedures import chair


def move_to(address, job):
    """The server that the backup was made with is long gone."""
    profile = ModelProfile.objects.get(slug="own-server")
    profile.base_url = address
    profile.approved_for = recipient_of(profile)
    profile.save()
    job.tiers = {tier: spec | {"base_url": address} for tier, spec in job.tiers.items()}
    job.save()


@pytest.mark.slow
def test_it_goes_on_to_its_end_as_itself_or_as_a_fork(restored, standin):
    run, api = Run.objects.get(pk=restored.names["runs"]["paused"]), restored.api()
    stored = list(run.job.calls.values_list("key", "reply"))
    standin.script = chair.deliberating
    move_to(f"{standin.url}/v1", run.job)
    api.post(f"/api/v1/runs/{run.pk}/cap/", {"settings": {"max_calls": 500}}, format="json")

    api.post(f"/api/v1/runs/{run.pk}/resume/")
    asyncio.run(JobHost().work(run.pk))
    if (state := restored.get(f"runs/{run.pk}/").json())["can_continue"]:
        state = api.post(f"/api/v1/runs/{run.pk}/continue/").json()
        asyncio.run(JobHost().work(state["id"]))

    job = Run.objects.get(pk=state["id"]).job
    assert job.status == "finished"
    assert set(stored) <= set(run.job.calls.values_list("key", "reply"))
    assert len(standin.calls) < job.calls.count()
