"""The admin keeps presets and arms able to run, and naming what they named."""

import pytest
from django.urls import reverse
from lxml import html

from apps.accounts.models import Role
from apps.chambers.models import Chamber
from apps.experiments.models import Arm
from apps.personas.models import Pool
from apps.procedures.models import Preset
from apps.procedures.shared.section_names import in_both
from tests.pages import fields_on


@pytest.fixture
def admin(office, standin, client):
    client.force_login(office.member(Role.OWNER))
    return client


def address(row, page="change"):
    return reverse(f"admin:{row._meta.app_label}_{row._meta.model_name}_{page}", args=[row.pk])


def save(client, row, **changes):
    """Its form as it is drawn, with these changes. Returns what the page objects to."""
    form = html.fromstring(client.get(address(row)).text).get_element_by_id(f"{row._meta.model_name}_form")
    response = client.post(address(row), dict(form.form_values()) | changes)
    row.refresh_from_db()
    if response.status_code == 302:
        return ""
    return " ".join(html.fromstring(response.text).xpath("//ul[contains(@class, 'errorlist')]//text()"))


def own(office, model, slug, **fields):
    row = model.objects.get(workspace=None, slug=slug).copy_to(office.workspace)
    model.objects.filter(pk=row.pk).update(**fields)
    row.refresh_from_db()
    return row


@pytest.mark.slow
@pytest.mark.parametrize(
    ("preset", "changes", "cause"),
    [
        ("chicago-committee", {"committee_jury": "", "committee_residents": 0}, "needs 3 members"),
        ("chicago-committee", {"committee_jury": "us-adults"}, "A jury has at most"),
        ("quick", {"pool": "opposed-pair", "consensus_agents": 50}, "this pool has only 2"),
        ("quick", {"consensus_locked": "2-5", "consensus_pinned": "Sec. 3"}, "3 is both locked and pinned"),
        ("quick", {"consensus_group_by": "shoe size"}, "no groups by"),
        ("quick", {"consensus_collections": "nothing"}, "no collection called"),
        ("quick", {"pool": "nobody"}, "no pool called"),
        ("debate", {"debate_first": "Nobody"}, "nobody called"),
        ("council", {"plenary_chamber": "nowhere"}, "no chamber called"),
    ],
)
def test_a_preset_that_could_never_run_is_not_saved(office, admin, preset, changes, cause):
    row = own(office, Preset, preset)
    assert cause in save(admin, row, **changes)
    assert save(admin, row) == ""


def test_a_threshold_needs_a_chamber_with_votes(office, admin):
    (chamber := own(office, Chamber, "sample-council")).parties.update(votes=0)
    changes = {"plenary_chamber": chamber.slug, "plenary_threshold": 5}
    assert "needs every party's votes" in save(admin, own(office, Preset, "council"), **changes)


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"settings": "jury = nobody"}, "no jury called"),
        ({"settings": "locked = 4\npinned = 4"}, "both locked and pinned"),
        ({"settings": "agents = 4", "chamber": "sample-council"}, "No one procedure"),
        ({"chamber": "nowhere"}, "no chamber called"),
    ],
)
def test_an_arm_that_could_never_run_is_not_saved(office, admin, changes, cause):
    assert cause in save(admin, own(office, Arm, "no-cameras"), **changes)


@pytest.mark.parametrize(
    ("one", "other", "both"),
    [("2, 5-9", "10; 9", "9"), ("§ 4a", "Section 4A.", "4a"), ("1 to 3", "3-4", "3"), ("1-3", "4, 12", "")],
)
def test_sections_that_two_lists_share_are_found_with_no_bill(one, other, both):
    assert in_both(one, other) == both


@pytest.mark.slow
def test_presets_and_arms_follow_a_change_of_short_name(office, admin):
    chamber, pool = own(office, Chamber, "sample-council"), own(office, Pool, "policy-experts")
    council = own(office, Preset, "council", settings={"chamber": chamber.slug})
    jury = own(office, Preset, "jury", pool=pool.slug, settings={"jury": pool.slug, "residents": 0})
    moved = own(office, Arm, "threshold", chamber=chamber.slug)
    swapped = own(office, Arm, "no-cameras", settings=f"waves = 1\njury = {pool.slug}")
    assert save(admin, chamber, slug="town") == save(admin, pool, slug="sages") == ""
    assert [save(admin, row) for row in (council, jury, moved, swapped)] == [""] * 4
    bill = office.bill()
    assert office.start(bill, procedure=council.slug).pool_name == chamber.name
    assert office.start(bill, procedure=jury.slug, pool="").pool_name == pool.name
    assert moved.mechanics == {"threshold": "5", "chamber": "town"}
    assert swapped.mechanics == {"waves": "1", "jury": "sages"}


def test_a_change_of_short_name_leaves_alone_those_that_meant_a_namesake(office):
    site_wide = Pool.objects.create(slug="town", name="Everyone's")
    Pool.objects.create(slug="town", name="Ours", workspace=office.workspace)
    ours = own(office, Preset, "quick", pool="town")
    everyones = Preset.objects.create(slug="all", name="All", procedure="consensus", pool="town")
    site_wide.slug = "city"
    site_wide.save()
    assert [Preset.objects.get(pk=row.pk).pool for row in (ours, everyones)] == ["town", "city"]


@pytest.mark.slow
@pytest.mark.parametrize(("model", "slug"), [(Pool, "general"), (Chamber, "sample-council")])
def test_what_a_preset_names_cannot_be_retired_or_deleted_until_that_is(office, admin, model, slug):
    row = own(office, model, slug)
    names = {"pool": row.slug} if model is Pool else {"settings": {"chamber": row.slug}}
    preset = own(office, Preset, "council", **names)
    assert preset.name in save(admin, row, active="")
    assert preset.name in admin.post(address(row, "delete"), {"post": "yes"}).text
    assert save(admin, preset, active="") == ""
    assert admin.post(address(row, "delete"), {"post": "yes"}).status_code == 302
    assert "There is no" in save(admin, preset, active="on")


def test_a_chamber_that_is_gone_is_never_swapped_for_the_first_on_the_list(office, admin):
    preset = own(office, Preset, "council", settings={"chamber": "gone"})
    assert "no chamber called “gone”" in save(admin, preset)
    assert "no chamber called “gone”" in save(admin, own(office, Arm, "no-cameras", chamber="gone"))
    choices = {"procedure": preset.slug, "model": "claude-haiku"}
    assert fields_on(admin.get(reverse("review", args=[office.bill().pk]), choices))["chamber"] == ["gone"]
