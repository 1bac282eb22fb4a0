import django.core.validators
import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models

import apps.accounts.fields
import apps.personas.models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("accounts", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="FrozenPool",
            fields=[
                ("digest", models.CharField(max_length=64, primary_key=True, serialize=False)),
                ("content", models.TextField()),
            ],
        ),
        migrations.CreateModel(
            name="Pool",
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
                    "source",
                    models.TextField(
                        blank=True,
                        help_text="Where these personas come from, and whom they do or do not represent. Printed in reports.",
                        max_length=1000,
                    ),
                ),
                ("stored_provenance", apps.accounts.fields.OrderedJSON(default=dict, editable=False)),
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
                "ordering": ["pk"],
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Persona",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "name",
                    models.CharField(
                        help_text="A label such as “Night-shift nurse”. Never a real person's name.",
                        max_length=100,
                    ),
                ),
                (
                    "description",
                    models.TextField(
                        help_text="Circumstances and interests, addressed to the persona: “You rent a flat and ...”. Facts work better than a political label.",
                        max_length=1500,
                    ),
                ),
                (
                    "weight",
                    models.FloatField(
                        default=1,
                        help_text="A persona of weight 2 is twice as likely to be drawn as one of weight 1.",
                        validators=[
                            django.core.validators.MinValueValidator(1e-06),
                            django.core.validators.MaxValueValidator(1000000000000.0),
                        ],
                    ),
                ),
                ("attributes", apps.accounts.fields.OrderedJSON(blank=True, default=dict)),
                (
                    "pool",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="personas",
                        to="personas.pool",
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.CreateModel(
            name="Upload",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("batch", models.UUIDField(db_index=True)),
                ("name", models.CharField(max_length=255)),
                ("file", models.FileField(upload_to=apps.personas.models._upload_path)),
                ("uploaded", models.DateTimeField(auto_now_add=True)),
                (
                    "pool",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="personas.pool",
                    ),
                ),
                (
                    "uploaded_by",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.AddConstraint(
            model_name="pool",
            constraint=models.UniqueConstraint(
                fields=("workspace", "slug"),
                name="pool_slug_in_workspace",
                violation_error_message="This workspace already has one with that short name.",
            ),
        ),
        migrations.AddConstraint(
            model_name="pool",
            constraint=models.UniqueConstraint(
                condition=models.Q(("workspace", None)),
                fields=("slug",),
                name="pool_slug_site_wide",
                violation_error_message="There is already a site-wide one with that short name.",
            ),
        ),
        migrations.AddConstraint(
            model_name="persona",
            constraint=models.UniqueConstraint(
                fields=("pool", "name"),
                name="one_name_per_pool",
                violation_error_message="This pool already has a persona of that name.",
            ),
        ),
    ]
