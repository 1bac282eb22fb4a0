from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("personas", "0005_places_of_shipped_pools"),
    ]

    operations = [
        migrations.AddField(
            model_name="pool",
            name="draft",
            field=models.BooleanField(default=False, editable=False),
        ),
    ]
