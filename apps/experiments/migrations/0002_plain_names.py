from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [
        ("experiments", "0001_initial"),
        ("runs", "0001_initial"),
    ]

    operations = [
        migrations.RenameModel(
            old_name="Cell",
            new_name="EnsembleRun",
        ),
    ]
