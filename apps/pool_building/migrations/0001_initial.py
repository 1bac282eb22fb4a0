import django.db.models.deletion
from django.db import migrations, models

import apps.accounts.fields


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("bills", "0001_initial"),
        ("journal", "0001_initial"),
        ("personas", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Audition",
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
                ("text", models.TextField(blank=True)),
                ("name", models.CharField(max_length=100)),
                ("description", models.TextField()),
                (
                    "pool",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="personas.pool",
                    ),
                ),
            ],
            options={
                "ordering": ["-job__created"],
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Casting",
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
                ("text", models.TextField(blank=True)),
                ("title", models.TextField()),
                ("wanted", models.PositiveSmallIntegerField()),
                ("known", apps.accounts.fields.OrderedJSON()),
                ("decisions", apps.accounts.fields.OrderedJSON(default=dict)),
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
                    "print",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="bills.print",
                    ),
                ),
            ],
            options={
                "ordering": ["-job__created"],
                "abstract": False,
            },
        ),
    ]
