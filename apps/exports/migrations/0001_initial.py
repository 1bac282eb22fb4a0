import uuid

import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models

import apps.accounts.fields
import apps.exports.models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("bills", "0001_initial"),
        ("review", "0001_initial"),
        ("runs", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Export",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                (
                    "reference",
                    models.CharField(default=apps.exports.models.new_reference, max_length=10, unique=True),
                ),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("memo.pdf", "Memo (PDF)"),
                            ("amendment-sheet.pdf", "Amendment sheet for counsel (PDF)"),
                            ("tracked-changes.docx", "The bill with tracked changes (Word)"),
                            ("workbook.xlsx", "Amendments and raw ratings (Excel)"),
                            ("amendments.csv", "Amendments (CSV)"),
                            ("ratings.csv", "Raw ratings (CSV)"),
                            ("data.json", "Everything (JSON)"),
                        ],
                        max_length=30,
                    ),
                ),
                ("paper", models.CharField(choices=[("a4", "A4"), ("letter", "Letter")], max_length=10)),
                ("chamber", models.CharField(max_length=30)),
                ("card", models.CharField(blank=True, max_length=64)),
                ("site", models.TextField()),
                ("issued", models.DateTimeField(auto_now_add=True)),
                (
                    "status",
                    models.CharField(
                        choices=[("waiting", "Waiting"), ("ready", "Ready"), ("failed", "Failed")],
                        db_index=True,
                        default="waiting",
                        max_length=10,
                    ),
                ),
                ("error", models.TextField(blank=True)),
                ("attempts", models.PositiveSmallIntegerField(default=0)),
                ("lease_until", models.DateTimeField(default=django.utils.timezone.now)),
                ("file", models.FileField(blank=True, upload_to=apps.exports.models.stored_name)),
                ("sha256", models.CharField(blank=True, max_length=64)),
                ("sources", apps.accounts.fields.OrderedJSON(default=list)),
                (
                    "bill",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="exports", to="bills.bill"
                    ),
                ),
                (
                    "issued_by",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "package",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.RESTRICT,
                        related_name="exports",
                        to="review.package",
                    ),
                ),
                (
                    "run",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="exports",
                        to="runs.run",
                    ),
                ),
            ],
            options={
                "ordering": ["-issued"],
            },
        ),
    ]
