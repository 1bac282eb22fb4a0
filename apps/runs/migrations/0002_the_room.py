import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("bills", "0004_place_and_brief"),
        ("journal", "0003_job_prepared_by"),
        ("runs", "0001_initial"),
    ]

    operations = [
        migrations.AddField(
            model_name="run",
            name="place",
            field=models.CharField(blank=True, max_length=100),
        ),
        migrations.AddField(
            model_name="run",
            name="seats_stakeholders",
            field=models.BooleanField(default=False),
        ),
        migrations.CreateModel(
            name="RoomPreview",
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
                ("place", models.CharField(blank=True, max_length=100)),
                ("language", models.TextField(blank=True)),
                (
                    "print",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="room_previews",
                        to="bills.print",
                    ),
                ),
            ],
            options={
                "ordering": ["-job__created"],
            },
        ),
    ]
