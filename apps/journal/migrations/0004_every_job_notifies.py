from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [
        ("journal", "0003_job_prepared_by"),
    ]

    operations = [
        migrations.RemoveField(
            model_name="job",
            name="notifies",
        ),
    ]
