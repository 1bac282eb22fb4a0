import django.db.models.deletion
from django.db import migrations, models

import apps.accounts.fields


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("journal", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Benchmark",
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
                    models.SlugField(help_text="Used in commands.", unique=True, verbose_name="short name"),
                ),
                (
                    "source",
                    models.TextField(
                        blank=True, help_text="Who collected it, shown as its credit.", max_length=1000
                    ),
                ),
                ("kind", models.CharField(editable=False, max_length=10)),
                ("summary", models.TextField(editable=False)),
                ("notes", apps.accounts.fields.OrderedJSON(default=list, editable=False)),
                ("stored", apps.accounts.fields.OrderedJSON(editable=False)),
                ("created", models.DateTimeField(auto_now_add=True)),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.CreateModel(
            name="Measurement",
            fields=[
                (
                    "job",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        serialize=False,
                        to="journal.job",
                    ),
                ),
                ("subject", models.CharField(db_index=True, max_length=64)),
                ("order", apps.accounts.fields.OrderedJSON()),
                (
                    "benchmark",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="backtests",
                        to="accuracy.benchmark",
                    ),
                ),
            ],
            options={
                "ordering": ["-job__created"],
            },
        ),
    ]
