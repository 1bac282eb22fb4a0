from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("chambers", "0005_roll_calls"),
    ]

    operations = [
        migrations.AddField(
            model_name="chamber",
            name="draft",
            field=models.BooleanField(default=False, editable=False),
        ),
    ]
