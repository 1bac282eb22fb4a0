import uuid

from django.db import models
from django.shortcuts import get_object_or_404
from django.urls import reverse

from apps.accounts.models import User
from apps.bills.models import Bill, Print
from apps.runs.models import Run


class Ensemble(models.Model):
    """Many runs on one print. Each arm is run with the same seeds."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    print = models.ForeignKey(Print, models.CASCADE, related_name="ensembles")
    started_by = models.ForeignKey(User, models.PROTECT, related_name="+")
    created = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["-created"]

    def __str__(self) -> str:
        return f"Ensemble {str(self.pk)[:8]}"

    def get_absolute_url(self) -> str:
        return reverse("ensemble", args=[self.pk])

    @classmethod
    def visible_to(cls, user: User) -> models.QuerySet["Ensemble"]:
        visible = cls.objects.filter(print__bill__in=Bill.visible_to(user))
        return visible.select_related("started_by", "print__bill__workspace")

    @classmethod
    def seen_by(cls, user: User, pk: object) -> "Ensemble":
        return get_object_or_404(cls.visible_to(user), pk=pk)


class Cell(models.Model):
    ensemble = models.ForeignKey(Ensemble, models.CASCADE, related_name="cells")
    run = models.OneToOneField(Run, models.CASCADE, related_name="cell")
    arm = models.TextField(blank=True)  # how it differs from the others; empty if only the seed does

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return f"{self.arm} {self.run}".strip()
