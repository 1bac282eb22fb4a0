from django.db import migrations, models
from django.db.models import Value
from django.db.models.functions import Replace


def rename_audit_subjects(apps, schema_editor):
    """The audit log names a row by its model, so earlier entries must follow the new name."""
    entries = apps.get_model("accounts.AuditEntry").objects.filter(subject__startswith="chambers.assembly:")
    entries.update(subject=Replace("subject", Value("chambers.assembly:"), Value("chambers.chamber:")))


def restore_audit_subjects(apps, schema_editor):
    entries = apps.get_model("accounts.AuditEntry").objects.filter(subject__startswith="chambers.chamber:")
    entries.update(subject=Replace("subject", Value("chambers.chamber:"), Value("chambers.assembly:")))


class Migration(migrations.Migration):
    dependencies = [
        ("accounts", "0004_end_stale_ways_in"),
        ("chambers", "0001_initial"),
    ]

    operations = [
        migrations.RenameModel(
            old_name="Assembly",
            new_name="Chamber",
        ),
        migrations.RemoveConstraint(
            model_name="chamber",
            name="assembly_slug_in_workspace",
        ),
        migrations.RemoveConstraint(
            model_name="chamber",
            name="assembly_slug_site_wide",
        ),
        migrations.RenameField(
            model_name="party",
            old_name="assembly",
            new_name="chamber",
        ),
        migrations.AddConstraint(
            model_name="chamber",
            constraint=models.UniqueConstraint(
                fields=("workspace", "slug"),
                name="chamber_slug_in_workspace",
                violation_error_message="This workspace already has one with that short name.",
            ),
        ),
        migrations.AddConstraint(
            model_name="chamber",
            constraint=models.UniqueConstraint(
                condition=models.Q(("workspace", None)),
                fields=("slug",),
                name="chamber_slug_site_wide",
                violation_error_message="There is already a site-wide one with that short name.",
            ),
        ),
        migrations.RunPython(rename_audit_subjects, restore_audit_subjects),
    ]
