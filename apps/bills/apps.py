from typing import Any

from django.apps import AppConfig
from django.db.models.signals import post_delete


class BillsConfig(AppConfig):
    """The bills app. It registers the reading of prints as background work."""

    name = "apps.bills"

    def ready(self) -> None:
        from apps.background_work.registry import register
        from apps.bills.tasks import PRINT_READING

        register(PRINT_READING)
        post_delete.connect(self._remove_from_private_bills, "accounts.Membership")

    def _remove_from_private_bills(self, instance: Any, **_: Any) -> None:
        """Whoever leaves and is let in again does not get private bills back.

        Those that nobody else can open are the exception, or they would be lost to all.
        """
        from apps.accounts import access
        from apps.bills.models import Bill

        others = access.members(instance.workspace_id, access.Ability.READ).exclude(pk=instance.user_id)
        bills = Bill.objects.filter(workspace=instance.workspace_id)
        shared = bills.filter(private=False) | bills.filter(members__in=others)
        Bill.members.through.objects.filter(user=instance.user_id, bill__in=shared).delete()
