"""Rows as the first release stored them, put through the migrations that follow it."""

import importlib

from allauth.account.models import EmailAddress
from allauth.mfa.models import Authenticator
from django.db import connection
from django.db.migrations.loader import MigrationLoader
from django.test import Client

from apps.accounts.models import AuditEntry
from apps.chambers.models import Chamber
from apps.personas.models import Pool
from tests.accounts.visiting import inside, log, signed_in


def migrate(name):
    state = MigrationLoader(connection).project_state(("accounts", name))
    # The test database has had every migration, and a later one renames this table.
    state.models["chambers", "assembly"].options["db_table"] = Chamber._meta.db_table
    (step,) = importlib.import_module(f"apps.accounts.migrations.{name}").Migration.operations
    step.code(state.apps, None)


def test_earlier_entries_read_well_and_are_found_by_name(office, ada, as_root):
    analyst, bill = office.analyst, "bills.bill:1a2b3c4d-0000-4000-8000-000000000000"
    user, pool = f"accounts.user:{analyst.pk}", Pool.objects.get(slug="general")
    AuditEntry.objects.all().delete()
    for actor, action, subject, detail in [
        (None, "add member", f"accounts.membership:{analyst.memberships.get().pk}", ""),
        (ada, "set role", user, "viewer"),
        (None, "fail to sign in", user, "::1"),
        (ada, "set access", bill, f"private: True; confidential: False; users: {analyst.pk}, {ada.pk}"),
        (ada, "change", f"personas.pool:{pool.pk}", ""),
        (ada, "delete", "personas.pool:999", ""),
        (ada, "revoke token", "accounts.apitoken:999", ""),
        (ada, "invite", "accounts.invitation:999", "viewer"),
        (None, "delete as idle", bill, "1 print; 2 runs"),
    ]:
        AuditEntry.objects.create(actor=actor, action=action, subject=subject, detail=detail)
    migrate("0003_name_earlier_entries")
    said = [
        "Someone at the command line added analyst to the workspace.",
        "ada set analyst's role: viewer",
        "Someone failed to sign in as analyst, from ::1.",
        "ada set access to bill 1a2b3c4d: private: yes; confidential: no; named: analyst, ada",
        "ada changed the pool “General public”.",
        "ada deleted pool 999.",
        "ada revoked API token 999 of ada.",
        "ada invited someone as viewer.",
        "Plenum deleted bill 1a2b3c4d, which was idle: 1 print; 2 runs",
    ]
    assert log(as_root)[::-1] == said
    assert log(as_root, "analyst")[::-1] == said[:4]


def test_sessions_that_may_predate_a_second_factor_and_replaced_addresses_end(office, ada):
    guarded, plain = signed_in(), Client()
    plain.force_login(office.analyst)
    Authenticator.objects.create(user=ada, type="totp", data={})
    EmailAddress.objects.create(user=ada, email="replaced@example.org", primary=True, verified=True)
    EmailAddress.objects.create(user=ada, email="spare@example.org")
    office.analyst.email = "Kept@example.org"
    office.analyst.save()
    EmailAddress.objects.create(user=office.analyst, email="kept@example.org", primary=True)
    migrate("0004_end_stale_ways_in")
    assert (inside(guarded), inside(plain)) == (False, True)
    assert {each.email for each in EmailAddress.objects.all()} == {"spare@example.org", "kept@example.org"}
