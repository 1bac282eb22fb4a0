from typing import Any

from django.db import migrations, models

OLD_DESCRIPTION = "Private and free, but slow, and it judges poorly. It is for trying Plenum out."
NEW_DESCRIPTION = "Private and free, but slow. It finds who plainly gains and loses, and misses finer points."


def ask_local_models_in_two_steps(apps: Any, _: Any) -> None:
    local = apps.get_model("llm", "ModelProfile").objects.filter(provider="local")
    local.filter(trial=True).update(two_step=True)
    local.filter(description=OLD_DESCRIPTION).update(description=NEW_DESCRIPTION)
    local.filter(trial=True, model="", typical_seconds=12).update(typical_seconds=4)


class Migration(migrations.Migration):
    dependencies = [("llm", "0003_providers_from_table")]

    operations = [
        migrations.AddField(
            model_name="modelprofile",
            name="two_step",
            field=models.BooleanField(
                default=False,
                help_text="For a small model, of a few billion parameters, whose own ratings are little "
                "better than chance. It says whom each passage affects, and then which of those groups each "
                "persona is in. Code makes the ratings from that.",
                verbose_name="ask in two steps",
            ),
        ),
        migrations.AlterField(
            model_name="modelprofile",
            name="trial",
            field=models.BooleanField(
                default=False,
                help_text="Too weak to rely on. Its pages and reports say so, and it starts on a small preset.",
                verbose_name="trial model",
            ),
        ),
        migrations.RunPython(ask_local_models_in_two_steps, migrations.RunPython.noop),
    ]
