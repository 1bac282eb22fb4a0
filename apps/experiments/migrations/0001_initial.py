import uuid

import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models

import apps.accounts.fields


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("accounts", "0001_initial"),
        ("bills", "0001_initial"),
        ("runs", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Ensemble",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                ("created", models.DateTimeField(auto_now_add=True)),
                (
                    "print",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="ensembles",
                        to="bills.print",
                    ),
                ),
                (
                    "started_by",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "ordering": ["-created"],
            },
        ),
        migrations.CreateModel(
            name="Cell",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("arm", models.TextField(blank=True)),
                (
                    "run",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE, related_name="cell", to="runs.run"
                    ),
                ),
                (
                    "ensemble",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="cells",
                        to="experiments.ensemble",
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.CreateModel(
            name="Experiment",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                ("name", models.CharField(max_length=150)),
                ("stored_arms", apps.accounts.fields.OrderedJSON()),
                ("repeats", models.PositiveSmallIntegerField()),
                ("max_cost", models.FloatField(null=True)),
                ("max_calls", models.PositiveIntegerField(null=True)),
                ("usual", apps.accounts.fields.OrderedJSON()),
                ("paused", models.BooleanField(default=False)),
                ("extended", models.BooleanField(default=False)),
                ("settled", models.BooleanField(db_index=True, default=False)),
                ("created", models.DateTimeField(auto_now_add=True)),
                (
                    "started_by",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "workspace",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="experiments",
                        to="accounts.workspace",
                    ),
                ),
            ],
            options={
                "ordering": ["-created"],
            },
        ),
        migrations.CreateModel(
            name="Observation",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("arm", models.PositiveSmallIntegerField()),
                ("repeat", models.PositiveSmallIntegerField()),
                ("reruns", models.PositiveSmallIntegerField(default=0)),
                ("replaced", models.BooleanField(default=False)),
                (
                    "experiment",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="observations",
                        to="experiments.experiment",
                    ),
                ),
                (
                    "run",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE, related_name="observation", to="runs.run"
                    ),
                ),
            ],
            options={
                "ordering": ["repeat", "pk"],
            },
        ),
        migrations.CreateModel(
            name="Arm",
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
                    "settings",
                    models.TextField(
                        blank=True,
                        help_text="These change the mechanics. One to a line, like “threshold = 5”.",
                        max_length=3000,
                    ),
                ),
                (
                    "chamber",
                    models.SlugField(
                        blank=True,
                        help_text="Another chamber for a plenary, which changes the mechanics too.",
                    ),
                ),
                (
                    "context",
                    models.TextField(
                        blank=True, help_text="This changes only what the personas are told.", max_length=400
                    ),
                ),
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
                "constraints": [
                    models.UniqueConstraint(
                        fields=("workspace", "slug"),
                        name="arm_slug_in_workspace",
                        violation_error_message="This workspace already has one with that short name.",
                    ),
                    models.UniqueConstraint(
                        condition=models.Q(("workspace", None)),
                        fields=("slug",),
                        name="arm_slug_site_wide",
                        violation_error_message="There is already a site-wide one with that short name.",
                    ),
                ],
            },
        ),
    ]
