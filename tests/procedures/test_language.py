import pytest
from django.urls import reverse

from apps.desk.models import Retest
from tests import panel
from tests.pages import review_and_start
from tests.procedures import chair, debaters, members

FRENCH = """Article 1
Les autobus de la ville sont gratuits le dernier jour de chaque mois pour tous les habitants de la commune.
Article 2
Le conseil municipal publie chaque année un rapport sur le coût de cette mesure et sur la fréquentation.
""".encode()
SCRIPTS = {
    "quick": panel.amending,
    "jury": chair.deliberating,
    "short-debate": debaters.debating,
    "council": members.debating,
}


@pytest.mark.slow
@pytest.mark.parametrize("preset", SCRIPTS)
def test_every_call_is_told_the_bills_language_and_no_other(office, standin, preset):
    standin.script = SCRIPTS[preset]
    run = office.run(office.bill(FRENCH), procedure=preset, settings={"bills_language": "yes"})
    assert run.job.status == "finished"
    assert all("your answer in French" in seen.text for seen in standin.calls)
    assert not any("in English" in seen.text for seen in standin.calls)


def test_no_language_is_named_unless_it_is_asked_for(office, standin):
    office.run(office.bill(FRENCH))
    assert not any("in French" in seen.text for seen in standin.calls)


@pytest.mark.slow
def test_a_retest_is_told_what_the_runs_own_panel_was(office, standin, client):
    settings = {"bills_language": "yes", "context": "An election is a week away."}
    run = office.run(office.bill(FRENCH), settings=settings)
    client.force_login(office.analyst)
    client.post(reverse("to-desk", args=[run.pk]))
    standin.calls.clear()
    order = {"pool": "us-adults", "size": 2, "model": "claude-haiku"}
    review_and_start(client, reverse("item-retest", args=[run.items.first().pk]), order)
    assert office.work(Retest.objects.get()).job.status == "finished"
    assert all("in French" in seen.text for seen in standin.calls)
    assert {"An election" in seen.text for seen in standin.calls if "<persona>\n" in seen.text} == {True}
