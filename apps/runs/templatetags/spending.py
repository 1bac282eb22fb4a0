"""Caps and budgets on pages, for any kind of job."""

from typing import Any

from django import template

from apps.accounts.budgets import spent_by
from apps.accounts.models import Workspace
from apps.journal.actions import caps_of
from apps.journal.models import Job
from apps.procedures.forms import CapsForm

register = template.Library()


@register.filter
def budget_left(workspace: Workspace) -> float:
    return max(0.0, (workspace.budget or 0) - spent_by(workspace))


@register.inclusion_tag("runs/resume.html")
def resume_form(job: Job, action: str) -> dict[str, Any]:
    """For a small job that has paused. A page may have several, so their fields' ids differ."""
    return {"job": job, "action": action, "caps": CapsForm(caps_of(job), job.priced, f"%s-{job.pk}")}
