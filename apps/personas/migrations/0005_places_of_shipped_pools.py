"""Says whose public each shipped census pool is."""

from typing import Any

from django.db import migrations

PLACES = {"us-adults": "United States", "chicago-adults": "Chicago"}


def place(apps: Any, _: Any) -> None:
    for slug, name in PLACES.items():
        apps.get_model("personas.Pool").objects.filter(shipped=True, slug=slug).update(place=name)


class Migration(migrations.Migration):
    dependencies = [("personas", "0004_pool_place")]
    operations = [migrations.RunPython(place, migrations.RunPython.noop)]
