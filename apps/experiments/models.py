import uuid

from django.db import models
from django.shortcuts import get_object_or_404
from django.urls import reverse

from apps.accounts import access
from apps.accounts.access import Ability
from apps.accounts.curated import Curated, CuratedWithReferences
from apps.accounts.fields import OrderedJSON
from apps.accounts.models import User, Workspace
from apps.bills.models import Bill, Print
from apps.experiments.ab.snapshot import ArmSnapshot
from apps.procedures.models import names_among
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

    @property
    def workspace_id(self) -> int:
        return self.print.bill.workspace_id

    @classmethod
    def visible_to(cls, user: User) -> models.QuerySet["Ensemble"]:
        visible = cls.objects.filter(print__bill__in=Bill.visible_to(user))
        return visible.select_related("started_by", "print__bill__workspace")

    @classmethod
    def seen_by(cls, user: User, pk: object) -> "Ensemble":
        return get_object_or_404(cls.visible_to(user), pk=pk)


class EnsembleRun(models.Model):
    """A run's membership of an ensemble, with the arm that it belongs to."""

    ensemble = models.ForeignKey(Ensemble, models.CASCADE, related_name="cells")
    run = models.OneToOneField(Run, models.CASCADE, related_name="cell")
    arm = models.TextField(blank=True)  # how it differs from the others; empty if only the seed does

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return f"{self.arm} {self.run}".strip()


class Arm(CuratedWithReferences):
    """A named change, to be compared with no change."""

    settings = models.TextField(
        blank=True,
        max_length=3_000,
        help_text="These change the mechanics. One to a line, like “threshold = 5”.",
    )
    chamber = models.SlugField(
        blank=True, help_text="Another chamber for a plenary, which changes the mechanics too."
    )
    context = models.TextField(
        blank=True, max_length=400, help_text="This changes only what the personas are told."
    )

    @property
    def mechanics(self) -> dict[str, str]:
        pairs = (line.partition("=") for line in self.settings.splitlines() if line.strip())
        changes = {name.strip(): value.strip() for name, _, value in pairs}
        if self.chamber:
            changes["chamber"] = self.chamber
        return changes

    def names(self) -> dict[str, tuple[type[Curated], str]]:
        return names_among(self.mechanics)

    def repoint(self, field: str, slug: str) -> None:
        if field == "chamber":
            self.chamber = slug
        else:
            changes = self.mechanics | {field: slug}
            self.settings = "\n".join(f"{k} = {v}" for k, v in changes.items() if k != "chamber")


class Experiment(models.Model):
    """An A/B test: arms compared with a baseline, over several bills and repeats."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    workspace = models.ForeignKey(Workspace, models.CASCADE, related_name="experiments")
    name = models.CharField(max_length=150)
    stored_arms = OrderedJSON()  # as they were at the start, with the baseline first
    repeats = models.PositiveSmallIntegerField()
    max_cost = models.FloatField(null=True)  # of all its runs together
    max_calls = models.PositiveIntegerField(null=True)
    usual = OrderedJSON()  # one run's cost and calls by the estimate, under the names of the caps
    paused = models.BooleanField(default=False)
    extended = models.BooleanField(default=False)  # it went on after its results could be seen
    settled = models.BooleanField(default=False, db_index=True)  # all its runs have ended
    started_by = models.ForeignKey(User, models.PROTECT, related_name="+")
    created = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["-created"]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("experiment", args=[self.pk])

    @classmethod
    def visible_to(cls, user: User) -> models.QuerySet["Experiment"]:
        """Only to those who may see every bill in it."""
        hidden = Observation.objects.exclude(run__print__bill__in=Bill.visible_to(user)).values("experiment")
        return cls.objects.filter(workspace__in=access.workspaces(user, Ability.READ)).exclude(pk__in=hidden)

    @classmethod
    def seen_by(cls, user: User, pk: object) -> "Experiment":
        return get_object_or_404(cls.visible_to(user), pk=pk)

    @property
    def arms(self) -> list[ArmSnapshot]:
        return [ArmSnapshot.model_validate(each) for each in self.stored_arms]


class Observation(models.Model):
    """One run of an experiment: an arm, on a bill, with a seed."""

    experiment = models.ForeignKey(Experiment, models.CASCADE, related_name="observations")
    run = models.OneToOneField(Run, models.CASCADE, related_name="observation")
    arm = models.PositiveSmallIntegerField()
    repeat = models.PositiveSmallIntegerField()
    reruns = models.PositiveSmallIntegerField(default=0)  # of its cell, before it
    replaced = models.BooleanField(default=False)  # by a rerun; its cost still counts

    class Meta:
        ordering = ["repeat", "pk"]

    def __str__(self) -> str:
        return f"{self.arm_name} {self.run}"

    @property
    def arm_name(self) -> str:
        return self.experiment.arms[self.arm].name
