"""Points the tasks that an earlier version left in the queue at their functions' new paths."""

from typing import Any

from django.db import migrations
from django_q.signing import BadSignature, SignedPackage

MOVED = {
    "apps.library.tasks.read_document": "apps.evidence.tasks.read_document",
    "apps.measures.tasks.measure_waiting": "apps.debate_quality.tasks.measure_waiting",
    "apps.reports.tasks.make_export": "apps.exports.tasks.make_export",
}


def rewrite_paths(apps: Any, _: Any) -> None:
    queued = apps.get_model("django_q.OrmQ").objects
    for pk, payload in queued.values_list("pk", "payload"):
        try:
            task = SignedPackage.loads(payload)
        except BadSignature:
            # No worker would run one signed with an earlier secret key. Its row is queued again as abandoned.
            queued.filter(pk=pk).delete()
            continue
        if task["func"] in MOVED:
            task["func"] = MOVED[task["func"]]
            queued.filter(pk=pk).update(payload=SignedPackage.dumps(task))


class Migration(migrations.Migration):
    dependencies = [("django_q", "0019_alter_task_options_alter_ormq_key_alter_ormq_lock_and_more")]
    operations = [migrations.RunPython(rewrite_paths, migrations.RunPython.noop)]
