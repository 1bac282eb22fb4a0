import json
from functools import cached_property
from typing import Any

from django.db import models
from django.shortcuts import get_object_or_404
from django.urls import reverse

from apps.accounts.fields import OrderedJSON
from apps.accounts.models import User
from apps.bills.models import Bill, Print
from apps.chambers.snapshot import ChamberSnapshot
from apps.evidence.interface import Holdings
from apps.evidence.models import FrozenHoldings
from apps.journal.models import Job, Result
from apps.law.models import LawSnapshot
from apps.letters.models import FrozenLetters
from apps.personas.models import MEMBERS, FrozenPool
from apps.personas.persona import Member
from apps.personas.stakeholders import DRAFTED_EVENT, Stakeholders
from apps.procedures.interface import Outcome, Procedure
from apps.procedures.letters import Letters
from apps.procedures.registry import PROCEDURES
from apps.procedures.settings import Settings
from apps.procedures.shared.impact.note import CORRECTIONS


class Run(models.Model):
    """A procedure applied to a print. It keeps its own copy of all that an admin could later change."""

    job = models.OneToOneField(Job, models.CASCADE, primary_key=True)
    print = models.ForeignKey(Print, models.CASCADE, related_name="runs", db_index=False)
    title = models.TextField()
    procedure_name = models.CharField(max_length=30)
    preset_slug = models.SlugField()
    preset_name = models.CharField(max_length=100)
    stored_settings = OrderedJSON()
    pool = models.ForeignKey(FrozenPool, models.PROTECT, related_name="+")
    pool_name = models.CharField(max_length=100)
    pool_source = models.TextField(blank=True)
    place = models.CharField(max_length=100, blank=True)  # where the bill would be law
    seats_stakeholders = models.BooleanField(default=False)
    frozen_letters = models.ForeignKey(FrozenLetters, models.RESTRICT, null=True, related_name="+")
    stored_house = OrderedJSON(null=True)
    evidence = models.ForeignKey(FrozenHoldings, models.PROTECT, related_name="+")
    law = models.ForeignKey(LawSnapshot, models.RESTRICT, null=True, related_name="+")
    created = models.DateTimeField(auto_now_add=True)  # as well as its job's, to list the newest by an index

    class Meta:
        ordering = ["-created"]
        indexes = [
            models.Index(fields=["print", "-created"]),
            models.Index(fields=["print", "procedure_name", "-created"]),
        ]

    def __str__(self) -> str:
        return f"Run {self.reference}"

    def get_absolute_url(self) -> str:
        return reverse("run", args=[self.pk])

    @classmethod
    def visible_to(cls, user: User) -> models.QuerySet["Run"]:
        runs = cls.objects.filter(print__bill__in=Bill.visible_to(user))
        return runs.select_related("job__started_by", "print__bill__workspace")

    @classmethod
    def listed(cls, bills: models.QuerySet[Bill]) -> models.QuerySet["Run"]:
        """The runs on these bills, with no join, so that SQLite reads only the newest of each print."""
        return cls.objects.filter(print__in=Print.objects.filter(bill__in=bills)).prefetch_related(
            models.Prefetch("job", Job.objects.select_related("started_by")),
            models.Prefetch("print", Print.objects.select_related("bill__workspace")),
        )

    @classmethod
    def seen_by(cls, user: User, pk: object) -> "Run":
        return get_object_or_404(cls.visible_to(user), pk=pk)

    @property
    def reference(self) -> str:
        return str(self.pk)[:8]

    @property
    def procedure(self) -> Procedure[Any, Any]:
        return PROCEDURES[self.procedure_name]

    @property
    def settings(self) -> Settings:
        settings: Settings = self.procedure.settings_type.model_validate(self.stored_settings)
        return settings

    @property
    def chamber(self) -> ChamberSnapshot | None:
        return ChamberSnapshot.model_validate(self.stored_house) if self.stored_house else None

    def members(self) -> list[Member]:
        """Its pool, and any personas that it has drafted."""
        drafted = self.job.events.filter(kind=DRAFTED_EVENT).values_list("data", flat=True)
        return [
            *self.pool.members(),
            *(m for each in drafted for m in MEMBERS.validate_python(each["members"])),
        ]

    @cached_property
    def holdings(self) -> Holdings:
        return self.evidence.holdings()

    @cached_property
    def letters(self) -> Letters:
        """The real letters on its bill, as they stood when it started."""
        return self.frozen_letters.letters() if self.frozen_letters else Letters()

    @property
    def current(self) -> dict[str, Any]:
        """The settings with any later adjustments."""
        return {**self.stored_settings, **self.adjustments}

    @property
    def adjustments(self) -> dict[str, Any]:
        """The settings that were changed since the start. The job keeps corrected notes beside them."""
        return {name: value for name, value in self.job.adjustments.items() if name != CORRECTIONS}

    @property
    def current_settings(self) -> Settings:
        caps = {"max_cost": self.job.max_cost, "max_calls": self.job.max_calls}
        return self.settings.model_validate(self.current).model_copy(update=caps)

    @property
    def adjustable(self) -> tuple[str, ...]:
        return self.procedure.adjustable(self.settings)

    @property
    def model_names(self) -> list[str]:
        return list(dict.fromkeys(spec.name for spec in self.job.specs.values()))

    @cached_property
    def outcome(self) -> Outcome | None:
        """What pages and reports need, without the detail that a large run keeps apart."""
        result = Result.objects.filter(job_id=self.pk).first()
        return self.procedure.outcome_type.model_validate(result.data) if result else None

    @property
    def has_speeches(self) -> bool:
        """Whether it finished, and its personas spoke to one another."""
        return self.outcome is not None and bool(self.procedure.transcript(self.outcome))

    @cached_property
    def display(self) -> object:
        return self.procedure.display_from_outcome(self.outcome)

    def whole_result(self) -> dict[str, Any] | None:
        result = Result.objects.filter(job_id=self.pk).first()
        if result is None:
            return None
        return self.procedure.full_result(
            result.data, {p.key: json.loads(p.json) for p in self.job.parts.iterator()}
        )


class RoomPreview(models.Model):
    """A run's first steps, done beforehand so that staff can see who is affected: the notes and the seats."""

    job = models.OneToOneField(Job, models.CASCADE, primary_key=True)
    print = models.ForeignKey(Print, models.CASCADE, related_name="room_previews")
    title = models.TextField()
    place = models.CharField(max_length=100, blank=True)
    language = models.TextField(blank=True)  # that models are told to write in

    class Meta:
        ordering = ["-job__created"]

    def __str__(self) -> str:
        return f"Room preview {str(self.pk)[:8]}"

    def get_absolute_url(self) -> str:
        return reverse("room-preview", args=[self.print.bill_id, self.pk])

    @classmethod
    def visible_to(cls, user: User) -> models.QuerySet["RoomPreview"]:
        return cls.objects.filter(print__bill__in=Bill.visible_to(user))

    @cached_property
    def stakeholders(self) -> Stakeholders | None:
        """None until it has finished."""
        data = self.job.result_data
        return Stakeholders.model_validate(data) if data else None
