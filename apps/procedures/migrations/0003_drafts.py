from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("procedures", "0002_presets_that_fit_the_bill"),
    ]

    operations = [
        migrations.AddField(
            model_name="preset",
            name="draft",
            field=models.BooleanField(default=False, editable=False),
        ),
    ]
