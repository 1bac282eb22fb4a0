"""What each workspace has spent this month, against what it may."""

from collections.abc import Collection, Mapping

from django.db import connection
from django.db.models import F, Q
from django.utils import timezone

from apps.accounts.models import Spending, Workspace

TABLE = Spending._meta.db_table


def this_month() -> str:
    return f"{timezone.now():%Y-%m}"


def spent_by(workspace: Workspace) -> float:
    return sum(workspace.spending.filter(month=this_month()).values_list("dollars", flat=True))


def charge(dollars: Mapping[int, float]) -> None:
    """Adds to this month's spending, by workspace.

    It is raw SQL because every commit of the journal runs it, and in order so that workers cannot deadlock.
    """
    for workspace_id in sorted(dollars):
        with connection.cursor() as cursor:
            cursor.execute(
                f"INSERT INTO {TABLE} (workspace_id, month, dollars) VALUES (%s, %s, %s) "
                "ON CONFLICT (workspace_id, month) "
                f"DO UPDATE SET dollars = {TABLE}.dollars + excluded.dollars",
                [workspace_id, this_month(), dollars[workspace_id]],
            )


def spent_out(workspace_ids: Collection[int]) -> dict[int, str]:
    """The workspaces that may spend no more this month, each with the reason to give."""
    over = Q(budget=0) | Q(spending__month=this_month(), spending__dollars__gte=F("budget"))
    return {
        pk: f"This workspace has spent its budget of ${budget:,.2f} for the month. A site admin can raise it."
        for pk, budget in Workspace.objects.filter(over, pk__in=workspace_ids).values_list("pk", "budget")
    }
