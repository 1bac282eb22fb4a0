import uuid

import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models

import apps.accounts.fields
import apps.bills.models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("accounts", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Bill",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                (
                    "kind",
                    models.CharField(
                        choices=[("bill", "Bill"), ("policy", "Short policy"), ("question", "Open question")],
                        default="bill",
                        max_length=10,
                    ),
                ),
                ("title", models.TextField()),
                ("titled_by_user", models.BooleanField(default=False)),
                ("chamber", models.CharField(blank=True, max_length=30)),
                ("private", models.BooleanField(default=False)),
                ("confidential", models.BooleanField(default=False)),
                ("created", models.DateTimeField(auto_now_add=True)),
                (
                    "added_by",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "members",
                    models.ManyToManyField(related_name="private_bills", to=settings.AUTH_USER_MODEL),
                ),
                (
                    "workspace",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="bills",
                        to="accounts.workspace",
                    ),
                ),
            ],
            options={
                "ordering": ["-created"],
            },
        ),
        migrations.CreateModel(
            name="Print",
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
                ("languages", apps.accounts.fields.OrderedJSON(default=list)),
                ("drawable", models.BooleanField(default=False)),
                ("turns", apps.accounts.fields.OrderedJSON(default=dict)),
                (
                    "bill",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="prints", to="bills.bill"
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="StoredSection",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("position", models.PositiveIntegerField()),
                ("key", models.TextField()),
                ("kind", models.CharField(max_length=20)),
                ("label", models.TextField()),
                ("heading", models.TextField(blank=True)),
                ("within", apps.accounts.fields.OrderedJSON(default=list)),
                ("page", models.PositiveIntegerField(null=True)),
                ("words", models.PositiveIntegerField()),
                ("content", models.TextField()),
                ("text", models.TextField()),
                ("rests_on", models.TextField(blank=True)),
                (
                    "print",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="sections",
                        to="bills.print",
                    ),
                ),
            ],
            options={
                "ordering": ["position"],
                "constraints": [models.UniqueConstraint(fields=("print", "key"), name="one_section_per_key")],
            },
        ),
    ]
