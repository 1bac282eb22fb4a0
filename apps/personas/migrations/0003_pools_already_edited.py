"""Finds the stored pools whose personas staff have edited, from the admin's log and the shipped pools."""

from typing import Any

from django.db import migrations

DELETION = 3  # in the admin's log
FROM_AN_IMPORT = "Staff have added or reworded some personas."  # which the mark now says instead
SHIPPED_SIZES = {
    "general": 64,
    "us-adults": 3000,
    "chicago-adults": 2000,
    "chicago-residents": 8,
    "policy-experts": 7,
    "opposed-pair": 2,
}


def personas_of(pool: Any) -> list[Any]:
    return list(pool.personas.order_by("name").values_list("name", "description", "weight", "attributes"))


def reworded(pool: Any, log: Any) -> bool:
    entries = log.exclude(action_flag=DELETION).exclude(change_message="[]")  # or saved with no change
    ids = {int(each) for each in entries.values_list("object_id", flat=True)}
    return not ids.isdisjoint(pool.personas.values_list("pk", flat=True))


def cut(pool: Any, log: Any) -> bool:
    """A deleted persona's entry names no pool, but a pool's personas were numbered in one stretch."""
    ids = list(pool.personas.order_by("pk").values_list("pk", flat=True))
    if pool.shipped:
        return len(ids) != SHIPPED_SIZES.get(pool.slug, len(ids))
    deleted = log.filter(action_flag=DELETION).values_list("object_id", flat=True)
    return bool(ids) and any(ids[0] - 1 <= int(each) <= ids[-1] + 1 for each in deleted)


def mark(apps: Any, _: Any) -> None:
    pools = apps.get_model("personas.Pool").objects
    log = apps.get_model("admin.LogEntry").objects.filter(
        content_type__app_label="personas", content_type__model="persona"
    )
    for pool in pools.order_by("-shipped"):
        original = pools.filter(shipped=True, source=pool.source).exclude(pk=pool.pk).first()
        if FROM_AN_IMPORT in pool.source:
            pool.edited, pool.source = True, pool.source.replace(FROM_AN_IMPORT, "").strip()
        elif original and personas_of(pool) == personas_of(original):
            pool.edited = original.edited
        elif original and not original.edited:
            pool.edited = True
        else:
            pool.edited = reworded(pool, log) or cut(pool, log)
        pool.save(update_fields=["edited", "source"])


class Migration(migrations.Migration):
    dependencies = [
        ("personas", "0002_pool_edited"),
        ("admin", "0003_logentry_add_action_flag_choices"),
        ("contenttypes", "0002_remove_content_type_name"),
    ]
    operations = [migrations.RunPython(mark, migrations.RunPython.noop)]
