from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [
        ("measures", "0001_initial"),
        ("runs", "0001_initial"),
    ]

    operations = [
        migrations.RenameModel(
            old_name="Measurement",
            new_name="QualityMeasurement",
        ),
    ]
