"""A new model profile is tested and checked, and is the default only once a site admin says so."""

import pytest
from django.urls import reverse

from apps.accounts.models import User
from apps.llm.catalogue import choose_model
from apps.llm.models import ModelProfile
from rig.servers import free_port
from tests.accounts.test_admin import profile_form
from tests.accuracy import measuring, models


@pytest.fixture
def root(office, client):
    client.force_login(User.objects.create(username="root", is_superuser=True))
    return client


def test_a_connection_is_tested_as_the_profile_is_saved(root, standin):
    standin.script = lambda seen: {"ready": True}
    nowhere = profile_form(base_url=f"http://127.0.0.1:{free_port()}/v1", _test="1")
    page = root.post(reverse("admin:llm_modelprofile_add"), nowhere, follow=True)
    assert "nothing is running at that address" in page.text
    page = root.post(page.request["PATH_INFO"], nowhere | {"base_url": ""}, follow=True)
    assert "is saved, and answered" in page.text
    assert len(standin.calls) == 1


@pytest.mark.slow
def test_a_profile_is_the_default_from_when_it_is_chosen_until_it_fails_its_check(office, root, standin):
    usual = choose_model(office.workspace, "")
    profile = ModelProfile.objects.create(name="Test", slug="test", provider="openai", model="test")
    choose = reverse("model-default", args=[profile.pk])
    assert choose_model(office.workspace, "") == usual
    root.post(choose)
    assert choose_model(office.workspace, "").profile == profile.pk

    standin.script = models.agreeable
    assert measuring.measure(short=True).failed
    assert "failed its fitness check" in root.post(choose, follow=True).text
    assert choose_model(office.workspace, "") == usual
