"""Says where the shipped Dutch chambers legislate."""

from typing import Any

from django.db import migrations


def place(apps: Any, _: Any) -> None:
    chambers = apps.get_model("chambers.Chamber").objects
    chambers.filter(shipped=True, slug__startswith="tweede-kamer-").update(place="Netherlands")


class Migration(migrations.Migration):
    dependencies = [("chambers", "0003_chamber_place")]
    operations = [migrations.RunPython(place, migrations.RunPython.noop)]
