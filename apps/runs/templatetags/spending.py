"""A workspace's budget on pages."""

from django import template

from apps.accounts.budgets import spent_by
from apps.accounts.models import Workspace

register = template.Library()


@register.filter
def budget_left(workspace: Workspace) -> float:
    return max(0.0, (workspace.budget or 0) - spent_by(workspace))
