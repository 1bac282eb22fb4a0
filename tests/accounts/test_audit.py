"""The log says in words who changed what from what to what, and is found by a person's name."""

import pytest
from django.core.management import call_command
from django.urls import reverse

from apps.accounts import audit, changes
from apps.accounts.actions import issue_token
from apps.accounts.members import invite, set_role
from apps.accounts.models import AuditEntry, Role, User
from apps.chambers.models import Chamber
from apps.llm.models import ModelProfile
from apps.personas.models import Pool
from apps.procedures.models import Preset
from tests.accounts.test_admin import profile_form
from tests.accounts.visiting import ANOTHER, edit, log, page_of, set_in_admin


def stored():
    return str(list(AuditEntry.objects.values()))


def test_a_password_set_or_turned_off_in_the_admin_is_logged(ada, as_root):
    set_in_admin(as_root, ada)
    set_in_admin(as_root, ada, None)
    assert log(as_root)[:2] == ["root turned off ada's password.", "root set ada's password."]
    assert ANOTHER not in stored()


def test_a_change_to_a_user_gives_from_and_to(ada, as_root):
    edit(as_root, ada, {"username": "augusta", "email": "new@example.org", "is_superuser": "on"})
    said = (
        "root changed the account of augusta: username from “ada” to “augusta” "
        "email address from “ada@example.org” to “new@example.org” superuser status from no to yes"
    )
    assert log(as_root)[0] == log(as_root, "ada")[0] == said


def test_a_new_users_password_is_only_named(as_root):
    inlines = {
        f"{rows}-{count}_FORMS": 0 for rows in ("memberships", "tokens") for count in ("TOTAL", "INITIAL")
    }
    as_root.post(
        reverse("admin:accounts_user_add"),
        {"username": "eve", "password1": ANOTHER, "password2": ANOTHER} | inlines,
    )
    assert log(as_root)[0] == "root added the account of eve: username set to “eve” password set"


def test_roles_and_tokens_on_a_users_page_are_logged(office, as_root):
    issue_token(office.analyst)
    token = office.analyst.tokens.get()
    edit(as_root, office.analyst, {"memberships-0-role": "viewer", "tokens-0-DELETE": "on"})
    edit(as_root, office.analyst, {"memberships-0-DELETE": "on"})
    added = {
        "memberships-TOTAL_FORMS": 1,
        "memberships-0-user": office.analyst.pk,
        "memberships-0-role": "owner",
    }
    edit(as_root, office.workspace, added | {"budget": "1200.50"})
    assert log(as_root)[:5] == [
        "root added analyst to the workspace: as owner",
        "root changed the workspace “Office”: monthly budget from nothing to 1,200.5",
        "root removed analyst from the workspace: their role was viewer",
        f"root revoked API token {token.pk} of analyst.",
        "root set analyst's role: from analyst to viewer",
    ]
    assert AuditEntry.objects.get(action="change").workspace == office.workspace


def test_an_entry_is_found_by_any_name_of_who_did_it_and_to_whom(office, ada, as_root):
    User.objects.filter(pk=ada.pk).update(first_name="Augusta", last_name="King")
    User.objects.filter(pk=office.analyst.pk).update(username="gh", first_name="Grace", last_name="Hopper")
    set_role(ada, office.analyst.memberships.get(), Role.VIEWER)
    invite(ada, office.workspace, "Alan Turing", Role.CURATOR)
    for name in ("ada", "Augusta King", "GH", "grace hopper"):
        assert "ada set gh's role: from analyst to viewer" in log(as_root, name)
    assert log(as_root, "turing") == ["ada invited “Alan Turing” as curator."]


def test_a_profiles_changes_are_given_but_never_its_key(as_root):
    as_root.post(reverse("admin:llm_modelprofile_add"), profile_form(key="sesame-1"))
    profile = ModelProfile.objects.get(slug="ours")
    edit(as_root, profile, {"base_url": "http://127.0.0.1:9/v1", "key": "sesame-2", "window": 9000})
    assert log(as_root)[0] == (
        "root changed the model profile “Ours”: address from “http://127.0.0.1:11434/v1” to "
        "“http://127.0.0.1:9/v1” API key set context window from 8,000 to 9,000"
    )
    assert "sesame" not in stored()
    assert ModelProfile.objects.get(slug="ours").sealed_key not in stored()


@pytest.mark.slow
def test_what_is_curated_gives_from_and_to(office, as_root):
    preset = Preset.objects.get(slug="quick").copy_to(office.workspace)
    edit(as_root, preset, {"consensus_lambda": "0.75"})
    assert log(as_root)[0].endswith("(copy)”: penalty for disagreement from 0.5 to 0.75")

    chamber = Chamber.objects.first().copy_to(office.workspace)
    party = chamber.parties.first()
    edit(as_root, chamber, {"parties-0-seats": party.seats + 1})
    assert log(as_root)[0] == (
        f"root changed the chamber “{chamber}”: "
        f"party “{party}”: seats from {party.seats} to {party.seats + 1}"
    )

    pool = Pool.objects.create(workspace=office.workspace, name="<b>Ours</b>", slug="ours")
    edit(as_root, pool, {"workspace": "", "active": None})
    as_root.post(page_of(pool, "delete"), {"post": "yes"})
    assert log(as_root, "ours")[:2] == [
        "root deleted the pool “<b>Ours</b>”.",
        "root changed the pool “<b>Ours</b>”: "
        "workspace from “Office” to “Every workspace” offered from yes to no",
    ]


@pytest.mark.slow
def test_a_form_saved_as_it_was_logs_no_change(office, ada, as_root):
    rows = [
        ada,
        office.workspace,
        Chamber.objects.first(),
        Pool.objects.get(slug="general").personas.first(),
    ]
    for row in (*rows, *Preset.objects.all(), *ModelProfile.objects.all()):
        assert edit(as_root, row, {}).status_code == 302
    assert log(as_root, "change") == []


def test_an_admin_made_by_a_command_is_logged(as_root):
    call_command("createsuperuser", username="eve", email="eve@example.org", interactive=False)
    assert log(as_root)[0] == "Someone at the command line added the account of eve: as a site admin"


@pytest.mark.parametrize(
    ("action", "said"),
    [
        ("withdraw", "withdrew {}"),
        ("continue", "continued {}"),
        ("stop", "stopped {}"),
        ("retry", "retried {}"),
        ("accepted", "accepted {}"),
        ("confirm terms", "confirmed terms ({})"),
    ],
)
def test_any_verb_reads_as_a_sentence_that_has_no_title(office, as_root, action, said):
    bill = office.bill(b"SEC. 1. FEES.\nThe fee is $5.\n", title="Quillfeather", private=True)
    audit.record(office.analyst, action, bill, bill.workspace_id)
    assert log(as_root, str(bill.pk))[0] == f"analyst {said.format(f'bill {str(bill.pk)[:8]}')}."
    assert "Quillfeather" not in stored()


def test_text_is_kept_out_of_a_change_unless_it_is_asked_for():
    before, after = (
        {"max_calls": 50, "brief": "Old", "seed": 1},
        {"max_calls": None, "brief": "Secret", "seed": 1},
    )
    assert changes.between(before, after) == "max calls from 50 to nothing\nbrief changed"
