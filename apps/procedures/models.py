from collections.abc import Mapping
from typing import Any

from django.db import models

from apps.accounts.curated import Curated, CuratedWithReferences, Publishable
from apps.accounts.fields import OrderedJSON
from apps.chambers.models import Chamber
from apps.personas.models import Pool
from apps.procedures.forms import checked
from apps.procedures.lineup import check_preset
from apps.procedures.registry import PROCEDURES
from apps.procedures.settings import A_CHAMBER, A_POOL


def procedure_choices() -> list[tuple[str, str]]:
    return [(name, procedure.title) for name, procedure in PROCEDURES.items()]


def names_among(settings: Mapping[str, Any]) -> dict[str, tuple[type[Curated], str]]:
    """The pools and chambers that these settings name, by setting."""
    found: dict[str, tuple[type[Curated], str]] = {}
    for procedure in PROCEDURES.values():
        for name, field in procedure.settings_type.model_fields.items():
            if settings.get(name) and field.json_schema_extra in (A_POOL, A_CHAMBER):
                found[name] = (Pool if field.json_schema_extra == A_POOL else Chamber, settings[name])
    return found


class Preset(Publishable, CuratedWithReferences):
    """A procedure with saved settings. A setting that it does not name takes the procedure's default."""

    procedure = models.CharField(max_length=30, choices=procedure_choices)
    pool = models.SlugField(
        "usual pool", blank=True, help_text="Who deliberates, unless the analyst chooses others."
    )
    settings = OrderedJSON(default=dict, editable=False)

    class Meta(Curated.Meta):
        verbose_name = "procedure preset"

    def check_ready(self) -> None:
        procedure = PROCEDURES[self.procedure]
        check_preset(self.workspace, procedure, checked(procedure.settings_type, self.settings), self.pool)

    def names(self) -> dict[str, tuple[type[Curated], str]]:
        usual = PROCEDURES[self.procedure].settings_type().model_dump()
        return names_among(usual | self.settings) | {"pool": (Pool, self.pool)}

    def repoint(self, field: str, slug: str) -> None:
        if field == "pool":
            self.pool = slug
        else:
            self.settings[field] = slug
