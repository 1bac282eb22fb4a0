"""Pools, presets and chambers that are made on the site wait as drafts."""

import pytest
from django.core.exceptions import ValidationError
from django.urls import reverse
from lxml import html

from apps.accounts.models import AuditEntry, Role
from apps.chambers.models import Chamber
from apps.personas.models import Pool
from apps.procedures.models import Preset
from tests.pages import words_on


@pytest.fixture
def curator(office, client):
    client.force_login(office.member(Role.CURATOR))
    return client


def admin_page(model, page, *args):
    return reverse(f"admin:{model._meta.app_label}_{model._meta.model_name}_{page}", args=args)


def save(client, row, **changes):
    path = admin_page(type(row), "change", row.pk)
    form = html.fromstring(client.get(path).text).get_element_by_id(f"{row._meta.model_name}_form")
    page = client.post(path, dict(form.form_values()) | changes, follow=True)
    row.refresh_from_db()
    return words_on(page)


def copied(client, model, slug):
    original = model.objects.get(slug=slug)
    client.post(admin_page(model, "changelist"), {"action": "copy", "_selected_action": original.pk})
    return model.objects.last()


@pytest.mark.slow
@pytest.mark.parametrize(
    ("model", "slug"), [(Pool, "general"), (Preset, "quick"), (Chamber, "sample-council")]
)
def test_a_copy_is_offered_only_once_it_is_published(office, curator, model, slug):
    row = copied(curator, model, slug)
    save(curator, row, active="on")
    with pytest.raises(ValidationError, match="is a draft"):
        model.named(office.workspace, row.slug, "it")
    for _ in range(2):
        assert "is published" in save(curator, row, _publish="1")
    assert model.named(office.workspace, row.slug, "it") == row
    assert AuditEntry.objects.filter(action="publish").count() == 1
    save(curator, row, active="")
    assert row.standing == "retired"


def test_an_empty_pool_and_a_preset_that_names_it_wait_for_its_personas(office, curator):
    new = {"name": "Ours", "slug": "ours", "workspace": office.workspace.pk, "_publish": "1"}
    assert "Nobody is in it" in curator.post(admin_page(Pool, "add"), new, follow=True).text
    pool, preset = Pool.objects.get(slug="ours"), copied(curator, Preset, "quick")
    assert "“Ours” is a draft" in save(curator, preset, pool="ours", _publish="1")
    assert (preset.standing, preset.pool) == ("draft", "ours")

    pool.add(Pool.objects.get(slug="general").members())
    assert "is published" in curator.post(reverse("pool-publish", args=[pool.pk]), follow=True).text
    assert "is published" in save(curator, preset, _publish="1")


def test_traits_typed_in_other_capitals_make_one_group(office):
    pool = Pool.objects.create(name="Ours", slug="ours")
    for number, housing in enumerate(["renter", "Renter", "renter", "Owner"]):
        pool.personas.create(name=f"P{number}", description="You live here.", attributes={"housing": housing})
    assert [each.attributes["housing"] for each in pool.members()] == ["renter"] * 3 + ["Owner"]
