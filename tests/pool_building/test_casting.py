import pytest
from django.urls import reverse
from django.utils.html import escape

from apps.accounts.models import Role
from apps.personas.models import Pool
from apps.pool_building.models import Audition, Casting
from tests.pages import press, review_and_start
from tests.procedures import chair
from tests.standin.replies import Refusal

CLAUSE = "A resident shall pay $80 a year for a parking permit."
MODEL = {"model": "openai-compatible"}


@pytest.fixture
def pool(office, client, standin):
    standin.script = chair.deliberating
    client.force_login(office.member(Role.OWNER))
    return Pool.objects.get(slug="chicago-residents").copy_to(office.workspace)


def audition(client, pool, button="Ask for a rating"):
    page = client.get(reverse("audition-new", args=[pool.personas.first().pk]))
    return press(client, page, button, text=CLAUSE, **MODEL)


def test_the_prompt_shown_for_an_audition_is_the_one_that_is_sent(office, client, pool, standin):
    before = audition(client, pool, "Show the prompt").context["prompt"]
    assert not standin.calls
    audition(client, pool)
    page = client.get(office.work(Audition.objects.get()).get_absolute_url()).text
    _, rating = standin.calls
    opening, _, note_and_task = rating.text.partition("\n\n<background>\nA neutral note")
    assert opening == f"{before.system}\n\n{before.shared}"
    assert note_and_task.endswith(f"</background>\n\n{before.task}")
    assert CLAUSE in before.shared
    assert escape(before.task) in page
    assert "Rated −0." in page


def test_a_failed_audition_gives_no_rating(office, client, pool, standin):
    standin.script = lambda seen: Refusal()
    audition(client, pool)
    page = client.get(office.work(Audition.objects.get()).get_absolute_url()).text
    assert ("The model refused" in page, "Rated" in page) == (True, False)


def test_drafted_stakeholders_wait_for_approval(office, client, pool, standin):
    given, path = {"bill": office.bill().pk, "wanted": 2} | MODEL, reverse("casting-new", args=[pool.pk])
    assert "What it costs" in client.post(path, given).text
    assert not Casting.objects.exists()
    review_and_start(client, path, given)
    address = office.work(Casting.objects.get()).get_absolute_url()
    assert "$987 [figure not found in the text]" in client.get(address).text
    assert "Pilsen resident" in standin.calls[-1].text
    assert pool.personas.count() == 8

    edited = {"number": 0, "approve": "", "0-description": "You work nights downtown."}
    assert "already has a persona" in client.post(address, edited | {"0-name": "pilsen resident"}).text
    for _ in range(2):
        client.post(address, edited | {"0-name": "Porter"})
    client.post(address, {"number": 1})
    pool.refresh_from_db()
    assert [(each.name, each.description) for each in pool.members()[8:]] == [
        ("Porter", "You work nights downtown.")
    ]
    assert "drafted by a language model" in pool.source
    assert Casting.objects.get().decisions == {"0": True, "1": False}


def test_a_curator_drafts_from_typed_text_but_never_from_a_bill(office, client, pool):
    bill, path = office.bill(title="Quillfeather"), reverse("casting-new", args=[pool.pk])
    client.force_login(office.member(Role.CURATOR))
    assert "Quillfeather" not in client.get(path).text
    review_and_start(client, path, {"bill": bill.pk, "wanted": 2} | MODEL)
    assert not Casting.objects.exists()
    review_and_start(client, path, {"text": CLAUSE, "wanted": 2} | MODEL)
    assert len(office.work(Casting.objects.get()).job.result_data["drafts"]) == 2
