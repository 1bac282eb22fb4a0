"""Gives earlier audit entries the person and the name that they now read by and are found by."""

import re

from django.db import migrations

NAMES = {
    "accounts.invitation": "guest",
    "accounts.workspace": "name",
    "accuracy.benchmark": "name",
    "chambers.assembly": "name",
    "experiments.arm": "name",
    "library.standard": "name",
    "llm.modelprofile": "name",
    "personas.persona": "name",
    "personas.pool": "name",
    "procedures.preset": "name",
}
PEOPLE = {"accounts.user": "pk", "accounts.membership": "user", "accounts.apitoken": "user"}
ACCESS = re.compile(r"private: (True|False); confidential: (True|False); users: ([\d, ]*)")


def name_entries(apps, schema_editor):
    entries = apps.get_model("accounts.AuditEntry").objects
    for column, sources in (("name", NAMES), ("person_id", PEOPLE)):
        for kind, field in sources.items():
            values = {
                f"{kind}:{pk}": value for pk, value in apps.get_model(kind).objects.values_list("pk", field)
            }
            rows = [each for each in entries.filter(subject__startswith=f"{kind}:") if each.subject in values]
            for each in rows:
                setattr(each, column, values[each.subject])
            entries.bulk_update(rows, [column], batch_size=500)

    # Only its holder could revoke a token, and its row went with it.
    for each in list(
        entries.filter(subject__startswith="accounts.apitoken:", person=None).exclude(actor=None)
    ):
        entries.filter(pk=each.pk).update(person=each.actor_id)

    usernames = {
        str(pk): name for pk, name in apps.get_model("accounts.User").objects.values_list("pk", "username")
    }
    for each in list(entries.filter(action="set access")):
        if found := ACCESS.fullmatch(each.detail):
            private, confidential = ("yes" if word == "True" else "no" for word in found.group(1, 2))
            named = ", ".join(usernames.get(pk, f"user {pk}") for pk in found[3].split(", "))
            entries.filter(pk=each.pk).update(
                detail=f"private: {private}; confidential: {confidential}; named: {named}"
            )


class Migration(migrations.Migration):
    dependencies = [
        ("accounts", "0002_audit_names"),
        *((app, "0001_initial") for app in sorted({kind.partition(".")[0] for kind in NAMES} - {"accounts"})),
    ]

    operations = [migrations.RunPython(name_entries, migrations.RunPython.noop)]
