import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("bills", "0001_initial"),
    ]

    operations = [
        migrations.AddField(
            model_name="print",
            name="current_since",
            field=models.DateTimeField(default=django.utils.timezone.now),
        ),
        migrations.AddField(
            model_name="print",
            name="match",
            field=models.FloatField(null=True),
        ),
        migrations.AddField(
            model_name="print",
            name="standing",
            field=models.CharField(
                choices=[("accepted", "Accepted"), ("held", "Held"), ("withdrawn", "Withdrawn")],
                default="accepted",
                max_length=10,
            ),
        ),
        migrations.AddField(
            model_name="print",
            name="title",
            field=models.TextField(blank=True),
        ),
    ]
