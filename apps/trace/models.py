from django.db import models
from django.urls import reverse

from apps.accounts.models import User
from apps.bills.models import Bill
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

    def get_absolute_url(self) -> str:
        return reverse("call", args=[self.call.job_id, self.call.key], fragment="afterwards")

    @classmethod
    def visible_to(cls, user: User) -> models.QuerySet["FollowUp"]:
        return cls.objects.filter(call__job__bill__in=Bill.visible_to(user).values("pk"))
