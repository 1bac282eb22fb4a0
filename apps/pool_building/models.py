from typing import Self

from django.db import models
from django.db.models import Q
from django.shortcuts import get_object_or_404
from django.urls import reverse

from apps.accounts import access
from apps.accounts.fields import OrderedJSON
from apps.accounts.models import User
from apps.bills.models import Bill, Print
from apps.journal.models import Job
from apps.personas.models import Pool


class PoolJob(models.Model):
    """A model's help with a pool. Its text may be confidential, so only whoever sent it sees it."""

    job = models.OneToOneField(Job, models.CASCADE, primary_key=True)
    pool = models.ForeignKey(Pool, models.SET_NULL, null=True, related_name="+")
    text = models.TextField(blank=True)

    class Meta:
        abstract = True
        ordering = ["-job__created"]

    def __str__(self) -> str:
        return f"{self._meta.verbose_name} {str(self.pk)[:8]}".capitalize()

    @classmethod
    def visible_to(cls, user: User) -> models.QuerySet[Self]:
        own = Q(job__started_by=user, job__workspace__in=access.curated_workspaces(user))
        return cls._default_manager.filter(own).select_related("job", "pool")

    @classmethod
    def seen_by(cls, user: User, pk: object) -> Self:
        return get_object_or_404(cls.visible_to(user), pk=pk)


class Audition(PoolJob):
    """One persona's rating of a clause, to show how it behaves. It keeps a copy of the persona."""

    name = models.CharField(max_length=100)
    description = models.TextField()

    def get_absolute_url(self) -> str:
        return reverse("audition", args=[self.pk])


class Casting(PoolJob):
    """Stakeholders drafted from a bill, or from typed text. None joins the pool until it is approved."""

    print = models.ForeignKey(Print, models.CASCADE, null=True, related_name="+")
    title = models.TextField()
    wanted = models.PositiveSmallIntegerField()
    known = OrderedJSON()  # names in the pool, which the model is asked not to repeat
    decisions = OrderedJSON(default=dict)  # by a draft's number: whether it was approved

    def get_absolute_url(self) -> str:
        return reverse("casting", args=[self.pk])

    @classmethod
    def visible_to(cls, user: User) -> models.QuerySet[Self]:
        return super().visible_to(user).filter(Q(print=None) | Q(print__bill__in=Bill.visible_to(user)))
