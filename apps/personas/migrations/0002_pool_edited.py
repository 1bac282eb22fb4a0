from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("personas", "0001_initial"),
    ]

    operations = [
        migrations.AddField(
            model_name="pool",
            name="edited",
            field=models.BooleanField(default=False, editable=False),
        ),
    ]
