import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("journal", "0002_budgets_and_forks"),
    ]

    operations = [
        migrations.AddField(
            model_name="job",
            name="prepared_by",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.SET_NULL, related_name="+", to="journal.job"
            ),
        ),
    ]
