"""Shipped presets that no admin has changed now seat those who suit the bill. A changed one is left alone."""

from typing import Any

from django.db import migrations

BY_SUBJECT = {"jury": "", "experts": 7, "criteria": ""}
PAIR = {"debaters": "opposed-pair"}
# Each one's pool and settings as shipped, and the settings that it gains.
PRESETS: dict[str, tuple[str, dict[str, Any], dict[str, Any]]] = {
    "committee": ("chicago-residents", {}, BY_SUBJECT),
    "jury": ("policy-experts", {"residents": 0, "waves": 1}, BY_SUBJECT),
    "debate": ("opposed-pair", {}, PAIR),
    "short-debate": ("opposed-pair", {"rounds": 2, "hits": 3, "questions": 1, "turns": 6, "steps": 2}, PAIR),
    "plenary": ("", {}, {}),
}
REWORDED = {
    "Seven experts and eight": "Seven experts on the subject, stakeholders and eight",
    "the seven experts alone": "seven experts on the subject alone",
    "The 15 parties of the Dutch House": "The parties of a chamber that suits the bill",
}


def refit(apps: Any, _: Any) -> None:
    for preset in apps.get_model("procedures.Preset").objects.filter(shipped=True, slug__in=PRESETS):
        pool, settings, gained = PRESETS[preset.slug]
        if (preset.pool, preset.settings) == (pool, settings):
            preset.pool, preset.settings = "", gained | settings
            for old, new in REWORDED.items():
                preset.description = preset.description.replace(old, new)
            preset.save()


class Migration(migrations.Migration):
    dependencies = [("procedures", "0001_initial")]
    operations = [migrations.RunPython(refit, migrations.RunPython.noop)]
