from django.db import models

from apps.journal.models import Call, Job


class FollowUp(models.Model):
    """A question put to a persona afterwards. It is a job of its own, and changes no result."""

    job = models.OneToOneField(Job, models.CASCADE, primary_key=True)
    call = models.ForeignKey(Call, models.CASCADE, related_name="follow_ups")
    question = models.TextField()

    class Meta:
        ordering = ["job__created"]

    def __str__(self) -> str:
        return f"Follow-up {str(self.pk)[:8]}"
