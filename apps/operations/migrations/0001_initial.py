from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        migrations.CreateModel(
            name="Process",
            fields=[
                ("id", models.CharField(max_length=16, primary_key=True, serialize=False)),
                ("host", models.TextField()),
                ("role", models.CharField(max_length=20)),
                ("key_mark", models.CharField(max_length=64)),
                ("started", models.DateTimeField()),
                ("seen", models.DateTimeField()),
                ("restarts", models.PositiveIntegerField(default=0)),
            ],
            options={
                "verbose_name_plural": "workers and queues",
                "ordering": ["role", "host", "started"],
            },
        ),
    ]
