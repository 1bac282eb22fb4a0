"""Signing in ignores capitals, so two names must differ in more than those."""

import pytest
from django.core.exceptions import ValidationError
from django.core.management import CommandError, call_command
from django.urls import reverse

from apps.accounts.members import invite
from apps.accounts.models import Role, User
from apps.accounts.sign_in import AccountAdapter
from tests.accounts.visiting import ANOTHER, PASSWORD, edit, signed_in
from tests.deletion.test_races import together


@pytest.mark.parametrize(("taken", "twin"), [("grace", "Grace"), ("émile", "ÉMILE")])
def test_no_way_of_naming_someone_makes_a_twin(office, ada, as_root, client, taken, twin):
    office.member(Role.VIEWER, taken)
    new = {"username": twin, "password1": PASSWORD, "password2": PASSWORD}
    inlines = {
        f"{rows}-{count}_FORMS": 0 for rows in ("memberships", "tokens") for count in ("TOTAL", "INITIAL")
    }
    for page in (
        edit(as_root, ada, {"username": twin}),
        as_root.post(reverse("admin:accounts_user_add"), new | inlines),
        client.post(invite(ada, office.workspace, "Twin", Role.VIEWER), new),
    ):
        assert "already" in page.text
    with pytest.raises(ValidationError, match="other capitals"):
        office.member(Role.VIEWER, twin)
    with pytest.raises(ValidationError, match="other capitals"):
        AccountAdapter().clean_username(twin)  # for single sign-on
    with pytest.raises(CommandError, match="other capitals"):
        call_command("createsuperuser", username=twin, email="twin@example.org", interactive=False)
    assert not User.objects.filter(username=twin).exists()


def test_someone_may_have_their_own_name_in_other_capitals(ada, as_root):
    edit(as_root, ada, {"username": "Ada"})
    assert User.objects.get(pk=ada.pk).username == "Ada"


def test_twins_cannot_be_made_at_the_same_moment(office):
    together(lambda: User.objects.create(username="grace"), lambda: User.objects.create(username="Grace"))
    assert User.objects.filter(username__iexact="grace").count() == 1


def test_twins_that_are_stored_already_can_each_sign_in_and_be_edited(ada, as_root):
    twin = User.objects.create_user("twin", password=ANOTHER)
    User.objects.filter(pk=twin.pk).update(username="Ada")
    for user, name, password in ((ada, "ada", PASSWORD), (twin, "Ada", ANOTHER)):
        assert signed_in(name, password).session["_auth_user_id"] == str(user.pk)
        assert edit(as_root, user, {"first_name": "Augusta"}).status_code == 302
    assert "_auth_user_id" not in signed_in("ada", ANOTHER).session
