import functools
from typing import Any

from django.db import models
from django.urls import reverse

from apps.accounts.fields import OrderedJSON
from apps.accounts.models import User
from apps.accuracy.backtests.content import CONTENT, Content
from apps.accuracy.backtests.results import Backtest
from apps.accuracy.fitness.measures import FitnessResult
from apps.accuracy.identity import current_prompts
from apps.journal.models import Job
from apps.llm.interface import ModelSpec


class Benchmark(models.Model):
    """What real people answered. It never changes, so its backtests can be compared."""

    name = models.CharField(max_length=100)
    slug = models.SlugField("short name", unique=True, help_text="Used in commands.")
    source = models.TextField(max_length=1000, blank=True, help_text="Who collected it, shown as its credit.")
    kind = models.CharField(max_length=10, editable=False)
    summary = models.TextField(editable=False)
    notes = OrderedJSON(default=list, editable=False)
    stored = OrderedJSON(editable=False)
    created = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.name

    @functools.cached_property
    def content(self) -> Content:
        return CONTENT.validate_python(self.stored)


class Measurement(models.Model):
    """A fitness check or, with a benchmark, a backtest."""

    job = models.OneToOneField(Job, models.CASCADE, primary_key=True)
    subject = models.CharField(max_length=64, db_index=True)
    benchmark = models.ForeignKey(Benchmark, models.CASCADE, null=True, related_name="backtests")
    order = OrderedJSON()

    class Meta:
        ordering = ["-job__created"]

    def __str__(self) -> str:
        if self.benchmark:
            return f"Backtest on {self.benchmark}"
        return "Fitness check, short form" if self.order["short"] else "Fitness check"

    def get_absolute_url(self) -> str:
        return reverse("measurement", args=[self.pk])

    @classmethod
    def listed(cls) -> models.QuerySet["Measurement"]:
        return cls.objects.select_related("job__result", "benchmark").defer("benchmark__stored")

    @classmethod
    def visible_to(cls, user: User) -> models.QuerySet["Measurement"]:
        """All of them, since any run may cite one."""
        return cls.listed()

    @property
    def spec(self) -> ModelSpec:
        return self.job.specs["cheap"]

    @functools.cached_property
    def data(self) -> Any:
        return self.job.result.data if hasattr(self.job, "result") else None

    @functools.cached_property
    def fitness(self) -> FitnessResult | None:
        return FitnessResult.model_validate(self.data) if self.data and not self.benchmark_id else None

    @functools.cached_property
    def backtest(self) -> Backtest | None:
        return Backtest.model_validate(self.data) if self.data and self.benchmark_id else None

    @property
    def failed(self) -> bool:
        return bool(self.fitness and not self.fitness.passed)

    @property
    def outdated(self) -> bool:
        return bool(self.data) and self.data["prompts"] != current_prompts()

    def as_json(self) -> dict[str, Any]:
        job = self.job
        found: dict[str, Any] = {"benchmark": self.benchmark.slug} if self.benchmark else {}
        if self.backtest:
            found |= self.backtest.model_dump()
        elif not self.benchmark:
            found = self.fitness.as_json() if self.fitness else {"passed": False, "measures": {}}
            found["short"] = self.order["short"]
        return found | {
            "id": str(self.pk),
            "model": self.spec.name,
            "status": job.status,
            "reason": job.reason,
            "seed": job.seed,
            "date": job.created.date().isoformat(),
            "older_prompts": self.outdated,
            "calls": job.sent,
            "cost": job.cost,
        }
