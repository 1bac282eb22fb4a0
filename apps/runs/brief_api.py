"""The API for the brief that a bill keeps for its runs."""

from typing import Any

from rest_framework import serializers

from apps.accounts.rest.resources import endpoint
from apps.accounts.rest.shapes import body
from apps.bills.api import Bills
from apps.procedures.settings import BRIEF, Settings
from apps.runs.bill_defaults import keep_brief

Brief = body(
    "Brief",
    optional=True,
    **{
        name: serializers.CharField(
            required=False, allow_blank=True, help_text=Settings.model_fields[name].title
        )
        for name in BRIEF
    },
)


class BriefViewSet(Bills):
    """What staff ask of every run on a bill. A run's own settings come before it."""

    @endpoint("get", Brief)
    def brief(self) -> dict[str, Any]:
        """The chair's goal, what must stay, whose support is needed, and who else is seated."""
        return dict.fromkeys(BRIEF, "") | dict(self.row.brief)

    @endpoint("patch", Brief, takes=Brief, beside=brief)
    def change_brief(self) -> dict[str, Any]:
        """Changes what is sent, and keeps the rest."""
        keep_brief(self.actor, self.row, self.given)
        return dict.fromkeys(BRIEF, "") | dict(self.row.brief)
