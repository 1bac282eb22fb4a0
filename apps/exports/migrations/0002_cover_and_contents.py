import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models

import apps.accounts.fields


class Migration(migrations.Migration):
    dependencies = [
        ("bills", "0004_place_and_brief"),
        ("reports", "0001_initial"),
        ("review", "0005_whole_amendments"),
        ("runs", "0002_the_room"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.AddField(
            model_name="export",
            name="content",
            field=models.CharField(blank=True, max_length=64),
        ),
        migrations.AddField(
            model_name="export",
            name="print",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.CASCADE, related_name="+", to="bills.print"
            ),
        ),
        migrations.AlterField(
            model_name="export",
            name="kind",
            field=models.CharField(
                choices=[
                    ("memo.pdf", "Memo (PDF)"),
                    ("memo.docx", "Memo (Word)"),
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
        migrations.CreateModel(
            name="Cover",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("version", models.PositiveIntegerField(default=1)),
                ("words", apps.accounts.fields.OrderedJSON(default=dict)),
                ("reviewed_at", models.DateTimeField(null=True)),
                ("reviewed_content", models.CharField(blank=True, max_length=64)),
                (
                    "package",
                    models.OneToOneField(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="cover",
                        to="review.package",
                    ),
                ),
                (
                    "reviewed_by",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "run",
                    models.OneToOneField(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="cover",
                        to="runs.run",
                    ),
                ),
            ],
        ),
    ]
