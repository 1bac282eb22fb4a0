import django.db.models.deletion
from django.db import migrations, models

import apps.accounts.fields
import apps.procedures.models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("accounts", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Preset",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=100)),
                (
                    "slug",
                    models.SlugField(
                        help_text="Used in commands and the API. A workspace's own hides a site-wide one of the same name.",
                        verbose_name="short name",
                    ),
                ),
                (
                    "description",
                    models.TextField(
                        blank=True, help_text="Shown to analysts as they choose.", max_length=1000
                    ),
                ),
                (
                    "active",
                    models.BooleanField(
                        default=True, help_text="Clear this to retire it.", verbose_name="offered"
                    ),
                ),
                ("shipped", models.BooleanField(default=False, editable=False)),
                (
                    "procedure",
                    models.CharField(choices=apps.procedures.models.procedure_choices, max_length=30),
                ),
                (
                    "pool",
                    models.SlugField(
                        blank=True,
                        help_text="Who deliberates, unless the analyst chooses others.",
                        verbose_name="usual pool",
                    ),
                ),
                ("settings", apps.accounts.fields.OrderedJSON(default=dict, editable=False)),
                (
                    "workspace",
                    models.ForeignKey(
                        blank=True,
                        help_text="Who is offered it.",
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        to="accounts.workspace",
                    ),
                ),
            ],
            options={
                "verbose_name": "procedure preset",
                "ordering": ["pk"],
                "abstract": False,
                "constraints": [
                    models.UniqueConstraint(
                        fields=("workspace", "slug"),
                        name="preset_slug_in_workspace",
                        violation_error_message="This workspace already has one with that short name.",
                    ),
                    models.UniqueConstraint(
                        condition=models.Q(("workspace", None)),
                        fields=("slug",),
                        name="preset_slug_site_wide",
                        violation_error_message="There is already a site-wide one with that short name.",
                    ),
                ],
            },
        ),
    ]
