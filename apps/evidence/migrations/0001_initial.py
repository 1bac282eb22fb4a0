import uuid

import django.core.validators
import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models

import apps.accounts.fields
import apps.bills.models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("accounts", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Collection",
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
                        help_text="Such as “Fiscal notes” or “Party programmes”.", max_length=100
                    ),
                ),
                ("slug", models.SlugField()),
                (
                    "workspace",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="collections",
                        to="accounts.workspace",
                    ),
                ),
            ],
            options={
                "ordering": ["name"],
            },
        ),
        migrations.CreateModel(
            name="Document",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                ("file", models.FileField(upload_to=apps.bills.models.stored_name)),
                ("file_name", models.CharField(max_length=255)),
                ("sha256", models.CharField(db_index=True, max_length=64)),
                ("created", models.DateTimeField(auto_now_add=True)),
                (
                    "status",
                    models.CharField(
                        choices=[("reading", "Reading"), ("ready", "Ready"), ("failed", "Failed")],
                        db_index=True,
                        default="reading",
                        max_length=10,
                    ),
                ),
                ("error", models.TextField(blank=True)),
                ("attempts", models.PositiveSmallIntegerField(default=0)),
                ("lease_until", models.DateTimeField(default=django.utils.timezone.now)),
                ("pages", models.PositiveIntegerField(null=True)),
                ("pages_read", models.PositiveIntegerField(default=0)),
                ("warnings", apps.accounts.fields.OrderedJSON(default=list)),
                ("reader_version", models.PositiveSmallIntegerField(null=True)),
                ("wanted_language", models.CharField(blank=True, max_length=2)),
                ("language", models.CharField(blank=True, max_length=2)),
                ("title", models.CharField(max_length=150)),
                ("publisher", models.CharField(blank=True, max_length=100)),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("official", "Government or legislature"),
                            ("research", "Research body or journal"),
                            ("news", "News outlet"),
                            ("advocacy", "Interested party"),
                            ("party", "Political party"),
                            ("unknown", "Unknown kind of publisher"),
                        ],
                        default="unknown",
                        max_length=10,
                        verbose_name="kind of publisher",
                    ),
                ),
                ("published", models.DateField(blank=True, null=True)),
                ("readers", apps.accounts.fields.OrderedJSON(default=list)),
                ("voters", apps.accounts.fields.OrderedJSON(default=list)),
                ("withdrawn", models.BooleanField(default=False)),
                (
                    "collection",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="documents",
                        to="library.collection",
                    ),
                ),
            ],
            options={
                "ordering": ["title", "created"],
            },
        ),
        migrations.CreateModel(
            name="Excerpt",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("position", models.PositiveIntegerField()),
                ("page", models.PositiveIntegerField(null=True)),
                ("heading", models.TextField(blank=True)),
                ("text", models.TextField()),
                ("stems", models.TextField()),
                ("votes", apps.accounts.fields.OrderedJSON(null=True)),
                (
                    "document",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="excerpts",
                        to="library.document",
                    ),
                ),
            ],
            options={
                "ordering": ["position"],
            },
        ),
        migrations.CreateModel(
            name="FrozenHoldings",
            fields=[
                ("digest", models.CharField(max_length=64, primary_key=True, serialize=False)),
                ("content", models.TextField()),
                ("documents", models.ManyToManyField(related_name="frozen_in", to="library.document")),
            ],
        ),
        migrations.CreateModel(
            name="Standard",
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
                    "official",
                    models.IntegerField(
                        default=65,
                        validators=[
                            django.core.validators.MinValueValidator(-100),
                            django.core.validators.MaxValueValidator(100),
                        ],
                        verbose_name="government or legislature",
                    ),
                ),
                (
                    "research",
                    models.IntegerField(
                        default=60,
                        validators=[
                            django.core.validators.MinValueValidator(-100),
                            django.core.validators.MaxValueValidator(100),
                        ],
                        verbose_name="research body or journal",
                    ),
                ),
                (
                    "news",
                    models.IntegerField(
                        default=45,
                        validators=[
                            django.core.validators.MinValueValidator(-100),
                            django.core.validators.MaxValueValidator(100),
                        ],
                        verbose_name="news outlet",
                    ),
                ),
                (
                    "advocacy",
                    models.IntegerField(
                        default=30,
                        validators=[
                            django.core.validators.MinValueValidator(-100),
                            django.core.validators.MaxValueValidator(100),
                        ],
                        verbose_name="interested party",
                    ),
                ),
                (
                    "party",
                    models.IntegerField(
                        default=30,
                        validators=[
                            django.core.validators.MinValueValidator(-100),
                            django.core.validators.MaxValueValidator(100),
                        ],
                        verbose_name="political party",
                    ),
                ),
                (
                    "unknown",
                    models.IntegerField(
                        default=20,
                        validators=[
                            django.core.validators.MinValueValidator(-100),
                            django.core.validators.MaxValueValidator(100),
                        ],
                        verbose_name="unknown kind of publisher",
                    ),
                ),
                (
                    "official_domains",
                    models.TextField(
                        blank=True,
                        help_text="With spaces between. Each covers those under it.",
                        max_length=20000,
                        verbose_name="governments and legislatures",
                    ),
                ),
                (
                    "research_domains",
                    models.TextField(
                        blank=True,
                        help_text="With spaces between. Each covers those under it.",
                        max_length=20000,
                        verbose_name="research bodies and journals",
                    ),
                ),
                (
                    "news_domains",
                    models.TextField(
                        blank=True,
                        help_text="With spaces between. Each covers those under it.",
                        max_length=20000,
                        verbose_name="news outlets",
                    ),
                ),
                (
                    "advocacy_domains",
                    models.TextField(
                        blank=True,
                        help_text="With spaces between. Each covers those under it.",
                        max_length=20000,
                        verbose_name="interested parties",
                    ),
                ),
                (
                    "party_domains",
                    models.TextField(
                        blank=True,
                        help_text="With spaces between. Each covers those under it.",
                        max_length=20000,
                        verbose_name="political parties",
                    ),
                ),
                (
                    "recent_years",
                    models.PositiveSmallIntegerField(default=3, verbose_name="recent means within, in years"),
                ),
                (
                    "recent",
                    models.IntegerField(
                        default=15,
                        validators=[
                            django.core.validators.MinValueValidator(-100),
                            django.core.validators.MaxValueValidator(100),
                        ],
                        verbose_name="if recent",
                    ),
                ),
                (
                    "old_years",
                    models.PositiveSmallIntegerField(default=10, verbose_name="old means over, in years"),
                ),
                (
                    "old",
                    models.IntegerField(
                        default=-10,
                        validators=[
                            django.core.validators.MinValueValidator(-100),
                            django.core.validators.MaxValueValidator(100),
                        ],
                        verbose_name="if old",
                    ),
                ),
                (
                    "undated",
                    models.IntegerField(
                        default=-5,
                        validators=[
                            django.core.validators.MinValueValidator(-100),
                            django.core.validators.MaxValueValidator(100),
                        ],
                        verbose_name="if undated",
                    ),
                ),
                (
                    "corroboration",
                    models.IntegerField(
                        default=10,
                        validators=[
                            django.core.validators.MinValueValidator(-100),
                            django.core.validators.MaxValueValidator(100),
                        ],
                        verbose_name="for each other publisher",
                    ),
                ),
                (
                    "most_corroboration",
                    models.IntegerField(
                        default=20,
                        validators=[
                            django.core.validators.MinValueValidator(-100),
                            django.core.validators.MaxValueValidator(100),
                        ],
                        verbose_name="for them all, at most",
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
                "verbose_name": "credibility standard",
                "ordering": ["pk"],
                "abstract": False,
            },
        ),
        migrations.AddConstraint(
            model_name="collection",
            constraint=models.UniqueConstraint(fields=("workspace", "slug"), name="one_collection_per_slug"),
        ),
        migrations.AddConstraint(
            model_name="excerpt",
            constraint=models.UniqueConstraint(fields=("document", "position"), name="one_excerpt_per_place"),
        ),
        migrations.AddConstraint(
            model_name="standard",
            constraint=models.UniqueConstraint(
                fields=("workspace", "slug"),
                name="standard_slug_in_workspace",
                violation_error_message="This workspace already has one with that short name.",
            ),
        ),
        migrations.AddConstraint(
            model_name="standard",
            constraint=models.UniqueConstraint(
                condition=models.Q(("workspace", None)),
                fields=("slug",),
                name="standard_slug_site_wide",
                violation_error_message="There is already a site-wide one with that short name.",
            ),
        ),
    ]
