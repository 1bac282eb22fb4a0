import django.db.models.deletion
from django.db import migrations, models

import apps.accounts.fields


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("bills", "0001_initial"),
        ("journal", "0001_initial"),
        ("library", "0001_initial"),
        ("personas", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Run",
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
                ("title", models.TextField()),
                ("procedure_name", models.CharField(max_length=30)),
                ("preset_slug", models.SlugField()),
                ("preset_name", models.CharField(max_length=100)),
                ("stored_settings", apps.accounts.fields.OrderedJSON()),
                ("pool_name", models.CharField(max_length=100)),
                ("pool_source", models.TextField(blank=True)),
                ("stored_house", apps.accounts.fields.OrderedJSON(null=True)),
                ("created", models.DateTimeField(auto_now_add=True)),
                (
                    "evidence",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="library.frozenholdings",
                    ),
                ),
                (
                    "pool",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="personas.frozenpool",
                    ),
                ),
                (
                    "print",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="runs",
                        to="bills.print",
                    ),
                ),
            ],
            options={
                "ordering": ["-created"],
                "indexes": [
                    models.Index(fields=["print", "-created"], name="runs_run_print_i_0e381b_idx"),
                    models.Index(
                        fields=["print", "procedure_name", "-created"], name="runs_run_print_i_e510f8_idx"
                    ),
                ],
            },
        ),
    ]
