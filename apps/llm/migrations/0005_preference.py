from typing import Any

from django.db import migrations, models


def keep_the_defaults(apps: Any, schema_editor: Any) -> None:
    """Stored profiles rank with the shipped ones, so each workspace keeps the default that it has."""
    apps.get_model("llm.ModelProfile").objects.update(preference=1)


class Migration(migrations.Migration):
    dependencies = [("llm", "0004_two_step")]

    operations = [
        migrations.AddField(
            model_name="modelprofile",
            name="preference",
            field=models.PositiveIntegerField(default=0, editable=False),
        ),
        migrations.RunPython(keep_the_defaults, migrations.RunPython.noop),
    ]
