"""Records the print of each stored export of a run. A package's is not known."""

from typing import Any

from django.db import migrations
from django.db.models import OuterRef, Subquery


def record(apps: Any, _: Any) -> None:
    runs = apps.get_model("runs.Run").objects.filter(pk=OuterRef("run"))
    exports = apps.get_model("reports.Export").objects.exclude(run=None)
    exports.update(print=Subquery(runs.values("print")))


class Migration(migrations.Migration):
    dependencies = [("reports", "0002_cover_and_contents")]
    operations = [migrations.RunPython(record, migrations.RunPython.noop)]
