"""Ends two ways into an account that should already have ended."""

from django.contrib.auth import SESSION_KEY
from django.contrib.sessions.backends.db import SessionStore
from django.db import migrations


def end_stale_ways_in(apps, schema_editor):
    # Such a session may be older than the second factor.
    guarded = {str(pk) for pk in apps.get_model("mfa.Authenticator").objects.values_list("user", flat=True)}
    for session in list(apps.get_model("sessions.Session").objects.all()):
        if SessionStore().decode(session.session_data).get(SESSION_KEY) in guarded:
            session.delete()

    # allauth keeps a user's address equal to the primary one on its list, so an admin has replaced this one.
    for address in list(
        apps.get_model("account.EmailAddress").objects.filter(primary=True).select_related("user")
    ):
        if address.email.lower() != address.user.email.lower():
            address.delete()


class Migration(migrations.Migration):
    dependencies = [
        ("accounts", "0003_name_earlier_entries"),
        ("account", "0001_initial"),
        ("mfa", "0001_initial"),
        ("sessions", "0001_initial"),
    ]

    operations = [migrations.RunPython(end_stale_ways_in, migrations.RunPython.noop)]
