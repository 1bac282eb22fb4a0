from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("library", "0001_initial"),
    ]

    operations = [
        migrations.AddField(
            model_name="collection",
            name="withdrawn",
            field=models.BooleanField(default=False),
        ),
    ]
