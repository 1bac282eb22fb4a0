import pytest
from django.urls import reverse
from lxml import html

from apps.accounts.models import Role, User
from apps.llm.catalogue import choose_model
from apps.llm.credentials import key_for
from apps.llm.models import ModelProfile
from apps.personas.models import Persona, Pool
from apps.procedures.models import Preset


@pytest.fixture
def curator(office, client):
    client.force_login(office.member(Role.CURATOR))
    return client


@pytest.fixture
def site_admin(office, client):
    client.force_login(User.objects.create(username="admin", is_superuser=True))
    return client


def preset_form(office, **more):
    settings = {
        "agents": 4,
        "provisions": 2,
        "max_rounds": 3,
        "readers": 2,
        "lambda": 1,
        "confirmers": 0,
    } | more
    settings |= {"rule": "cas", "critique": "no", "summary": "yes", "bills_language": "no"}
    about = {"name": "Ours", "slug": "ours", "workspace": office.workspace.pk, "procedure": "consensus"}
    return about | {f"consensus_{name}": value for name, value in settings.items()}


@pytest.mark.slow
def test_a_preset_is_edited_in_real_fields_and_then_used(office, curator, standin):
    assert "Penalty for disagreement" in curator.get(reverse("admin:procedures_preset_add")).text
    assert (
        curator.post(
            reverse("admin:procedures_preset_add"), preset_form(office) | {"_publish": "1"}
        ).status_code
        == 302
    )
    settings = office.start(procedure="ours").settings
    assert (settings.agents, settings.penalty) == (4, 1)


def test_a_preset_out_of_bounds_is_not_saved(office, curator):
    page = curator.post(reverse("admin:procedures_preset_add"), preset_form(office, agents=1))
    assert "Enter a number from 2 to" in page.text
    assert not Preset.objects.filter(slug="ours").exists()


def test_a_short_name_is_used_once_in_a_workspace(office, curator):
    for _ in range(2):
        page = curator.post(reverse("admin:procedures_preset_add"), preset_form(office))
    assert "already has one" in page.text


def test_a_curator_reads_and_copies_a_shipped_pool_but_cannot_change_it(office, curator):
    pool, quick = Pool.objects.get(slug="general"), Preset.objects.get(slug="quick")
    for row, name in (
        (pool, "personas_pool"),
        (pool.personas.first(), "personas_persona"),
        (quick, "procedures_preset"),
    ):
        path = reverse(f"admin:{name}_change", args=[row.pk])
        assert curator.get(path).status_code == 200
        assert curator.post(path, {"name": "Mine"}).status_code == 403
    curator.post(reverse("admin:personas_pool_changelist"), {"action": "copy", "_selected_action": pool.pk})
    assert Pool.objects.get(workspace=office.workspace).personas.count() == pool.personas.count()


def test_a_curator_cannot_add_to_a_pool_that_is_not_theirs(office, curator):
    form = {
        "pool": Pool.objects.get(slug="general").pk,
        "name": "Intruder",
        "description": "You intrude.",
        "weight": 1,
    }
    assert "not on offer" in curator.post(reverse("admin:personas_persona_add"), form).text


def test_traits_are_typed_as_lines(office, curator):
    pool = Pool.objects.create(workspace=office.workspace, name="Ours", slug="ours")
    form = {"pool": pool.pk, "name": "Baker", "description": "You bake.", "weight": 1}
    add = reverse("admin:personas_persona_add")
    assert "Line 2 should read like" in curator.post(add, form | {"attributes": "age: 40\nrenter"}).text
    curator.post(add, form | {"attributes": "Age: 40\r\n\r\nhousing: renter"})
    assert Persona.objects.get(pool=pool).attributes == {"age": "40", "housing": "renter"}


def profile_form(**more):
    limits = {"window": 8000, "max_output": 0, "timeout": 60, "concurrency": 2, "typical_seconds": 3}
    about = {"name": "Ours", "slug": "ours", "active": "on", "provider": "openai", "model": "llama"}
    return about | limits | {"base_url": "http://127.0.0.1:11434/v1"} | more


def test_a_key_is_stored_sealed_and_never_follows_a_changed_address(office, site_admin):
    site_admin.post(reverse("admin:llm_modelprofile_add"), profile_form(key="sesame-123"))
    profile = ModelProfile.objects.get(slug="ours")
    change = reverse("admin:llm_modelprofile_change", args=[profile.pk])
    assert "sesame" not in profile.sealed_key + site_admin.get(change).text
    assert key_for(choose_model(office.workspace, "ours")) == "sesame-123"
    moved = site_admin.post(change, profile_form(base_url="http://127.0.0.1:9/v1"))
    assert "not sent to a new address" in moved.text


def test_a_workspace_and_its_members_are_saved_from_the_form_as_it_is_drawn(office, site_admin):
    path = reverse("admin:accounts_workspace_change", args=[office.workspace.pk])
    form = dict(html.fromstring(site_admin.get(path).text).get_element_by_id("workspace_form").form_values())
    assert site_admin.post(path, form | {"memberships-0-role": "owner"}).status_code == 302
    assert office.analyst.memberships.get().role == Role.OWNER


def test_a_committees_jury_residents_and_criteria_are_edited_in_the_admin(office, curator, standin):
    preset = Preset.objects.get(slug="chicago-committee").copy_to(office.workspace)
    path = reverse("admin:procedures_preset_change", args=[preset.pk])
    form = dict(html.fromstring(curator.get(path).text).get_element_by_id("preset_form").form_values())
    assert (form["committee_jury"], form["pool"]) == ("policy-experts", "chicago-residents")
    assert "is given twice" in curator.post(path, form | {"committee_criteria": "Cost\nCost"}).text
    curator.post(path, form | {"committee_criteria": "Cost", "pool": "general", "committee_residents": 3})
    run = office.start(procedure=preset.slug, pool="")
    assert (run.pool_name, run.settings.criteria, run.settings.residents) == ("General public", "Cost", 3)
