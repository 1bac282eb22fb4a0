from django.db import models

from apps.accounts.curated import Curated
from apps.accounts.fields import OrderedJSON
from apps.procedures.registry import PROCEDURES


def procedure_choices() -> list[tuple[str, str]]:
    return [(name, procedure.title) for name, procedure in PROCEDURES.items()]


class Preset(Curated):
    """A procedure with its settings. One it does not name takes the procedure's default."""

    procedure = models.CharField(max_length=30, choices=procedure_choices)
    pool = models.SlugField(
        "usual pool", blank=True, help_text="Who deliberates, unless the analyst chooses others."
    )
    settings = OrderedJSON(default=dict, editable=False)

    class Meta(Curated.Meta):
        verbose_name = "procedure preset"
