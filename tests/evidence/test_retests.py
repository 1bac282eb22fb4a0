import pytest
from django.urls import reverse

from apps.desk.models import Retest
from tests import panel
from tests.evidence import papers
from tests.pages import review_and_start


@pytest.mark.slow
def test_a_retest_has_the_evidence_of_the_run_behind_it(office, standin, client):
    papers.transport(office)
    run = office.run(settings={"collections": "transport", "max_rounds": 1})
    client.force_login(office.analyst)
    client.post(reverse("to-desk", args=[run.pk]))
    standin.calls.clear()
    order = {"pool": "general", "size": 2, "model": "claude-haiku"}
    review_and_start(client, reverse("item-retest", args=[run.items.first().pk]), order)
    assert office.work(Retest.objects.get()).job.status == "finished"
    ratings = [seen.text for seen in standin.calls if panel.kind(seen) == "rate"]
    assert len(ratings) == 8
    assert all("Budget Office" in text and papers.SECRET not in text for text in ratings)
