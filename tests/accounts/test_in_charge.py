"""Nothing leaves the site without an admin, or a workspace without an owner."""

import pytest
from django.core.exceptions import ValidationError
from django.test import Client
from django.urls import reverse

from apps.accounts.actions import add_member, command_line_actor
from apps.accounts.members import set_role
from apps.accounts.models import AuditEntry, Membership, Role, User
from apps.accounts.setup import setup_path
from tests.accounts.visiting import PASSWORD, edit, page_of, set_in_admin
from tests.deletion.test_races import together

ADMINS = User.objects.filter(is_superuser=True, is_active=True)
OWNERS = Membership.objects.filter(role=Role.OWNER, user__is_active=True)


@pytest.mark.parametrize("box", ["is_active", "is_superuser"])
def test_the_last_site_admin_stays_until_there_is_another(root, as_root, box):
    User.objects.create_superuser("gone", password=PASSWORD, is_active=False)
    User.objects.create_superuser("passwordless")
    entries = AuditEntry.objects.count()
    page = edit(as_root, root, {box: None, "first_name": "Typed"})
    assert ("needs an admin" in page.text, "Typed" in page.text, "successfully" in page.text) == (
        True,
        True,
        False,
    )
    assert (root in ADMINS.all(), AuditEntry.objects.count()) == (True, entries)
    User.objects.create_superuser("next", password=PASSWORD)
    edit(as_root, root, {box: None})
    assert root not in ADMINS.all()


def test_the_last_site_admin_keeps_a_password(root, as_root):
    page = set_in_admin(as_root, root, None)
    assert ("needs an admin" in page.text, "was disabled" in page.text) == (True, False)
    assert User.objects.get(pk=root.pk).check_password(PASSWORD)


@pytest.mark.parametrize(
    ("page", "changes"),
    [
        ("user", {"memberships-0-role": "viewer"}),
        ("user", {"memberships-0-DELETE": "on"}),
        ("user", {"is_active": None}),
        ("workspace", {"memberships-0-role": "viewer"}),
        ("workspace", {"memberships-0-DELETE": "on"}),
    ],
)
def test_the_admin_keeps_the_last_owner(office, ada, as_root, page, changes):
    office.analyst.memberships.all().delete()
    row = ada if page == "user" else office.workspace
    assert "The workspace Office needs an owner" in edit(as_root, row, changes).text
    assert OWNERS.get().user == ada
    office.member(Role.OWNER, "grace")
    assert edit(as_root, row, changes).status_code == 302
    assert OWNERS.get().user.username == "grace"


def test_a_workspace_is_handed_over_in_one_save(office, ada, as_root):
    edit(as_root, office.workspace, {"memberships-0-role": "owner", "memberships-1-role": "viewer"})
    assert OWNERS.get().user == office.analyst


def test_a_membership_cannot_be_moved_from_under_its_workspace(office, ada, as_root):
    elsewhere = office.member(Role.VIEWER, "eve", "elsewhere").memberships.get().workspace
    edit(as_root, ada, {"memberships-0-workspace": elsewhere.pk})
    assert OWNERS.get().workspace == office.workspace


def test_no_page_deletes_a_user_or_a_workspace(office, ada, as_root):
    for row in (ada, office.workspace):
        listing = reverse(f"admin:accounts_{row._meta.model_name}_changelist")
        as_root.post(listing, {"action": "delete_selected", "_selected_action": row.pk, "post": "yes"})
        assert as_root.post(page_of(row, "delete"), {"post": "yes"}).status_code == 403
    assert OWNERS.exists()


def test_adduser_keeps_the_last_owner(ada):
    with pytest.raises(ValidationError, match="needs an owner"):
        add_member("ada", "office", Role.VIEWER)
    assert OWNERS.exists()


def test_the_command_line_is_no_owner_and_gets_no_password(ada, as_root):
    commands, _ = command_line_actor("office")
    commands.memberships.update(role=Role.OWNER)
    with pytest.raises(ValidationError, match="needs an owner"):
        set_role(ada, ada.memberships.get(), None)
    assert set_in_admin(as_root, commands).status_code == 403


def test_two_admins_cannot_both_step_down_at_once(root, as_root):
    other, as_other = User.objects.create_superuser("other", password=PASSWORD), Client()
    as_other.force_login(other)
    together(
        lambda: edit(as_root, root, {"is_active": None}), lambda: edit(as_other, other, {"is_active": None})
    )
    assert ADMINS.count() == 1


def test_one_owner_cannot_leave_while_the_other_is_deactivated(office, ada, as_root):
    grace = office.member(Role.OWNER, "grace")
    together(
        lambda: set_role(grace, grace.memberships.get(), None),
        lambda: edit(as_root, ada, {"is_active": None}),
    )
    assert OWNERS.count() == 1


def test_a_site_that_has_no_active_admin_offers_its_setup_link(root, client):
    ADMINS.update(is_active=False)
    form = {"username": "new", "password1": PASSWORD, "password2": PASSWORD, "workspace": "Office"}
    client.post(setup_path(), form)
    assert ADMINS.get().username == "new"
