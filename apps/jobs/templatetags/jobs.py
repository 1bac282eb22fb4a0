"""What `jobs/status.html` needs."""

from django import template
from django.urls import reverse

from apps.accounts.models import User
from apps.jobs.controls import Controls, JobControls
from apps.journal.models import Job

register = template.Library()


@register.filter
def controls_of(job: Job) -> JobControls:
    return JobControls(job)


@register.simple_tag
def offered(controls: Controls, user: User) -> dict[str, str]:
    """By its verb, the address of each button that the user may press now."""
    offers = controls.offers
    if not offers or not controls.allows(user):
        return {}
    return {verb: reverse(f"{controls.route}-{verb}", args=[controls.pk]) for verb in offers}
