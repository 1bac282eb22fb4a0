import uuid

from django.db import models
from django.urls import reverse

from apps.accounts import access
from apps.accounts.access import Ability
from apps.accounts.fields import OrderedJSON
from apps.accounts.models import User, Workspace
from apps.debate_quality.measures import EMBEDDED
from apps.procedures.interface import Utterance
from apps.runs.models import Run


class Transcript(models.Model):
    """A debate among people."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    workspace = models.ForeignKey(Workspace, models.CASCADE, related_name="transcripts")
    name = models.CharField(max_length=150)
    said = OrderedJSON()
    notes = OrderedJSON(default=list)
    created = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["-created"]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("compare", args=[self.workspace.slug], query={"one": str(self.pk)})

    @classmethod
    def visible_to(cls, user: User) -> models.QuerySet["Transcript"]:
        return cls.objects.filter(workspace__in=access.workspaces(user, Ability.READ))


class QualityMeasurement(models.Model):
    """The measures of a finished run or a transcript. Neither changes, so they are taken once."""

    run = models.OneToOneField(Run, models.CASCADE, null=True, related_name="measurement")
    transcript = models.OneToOneField(Transcript, models.CASCADE, null=True, related_name="measurement")
    taken = models.BooleanField(default=False, db_index=True)
    values = OrderedJSON(default=dict)  # a measure that does not apply is absent
    decision = models.TextField(blank=True)
    embedded_by = models.TextField(blank=True)
    problem = models.TextField(blank=True)

    def __str__(self) -> str:
        return f"Measures of {self.run or self.transcript}"

    def value(self, key: str, embedded_by: str) -> float | None:
        """One measure, or None if it rests on another embedding model than the one that is being compared."""
        if key in EMBEDDED and self.embedded_by != embedded_by:
            return None
        value: float | None = self.values.get(key)
        return value


def said_in(debate: Run | Transcript) -> list[Utterance]:
    if isinstance(debate, Transcript):
        return [Utterance(*each) for each in debate.said]
    return debate.procedure.transcript(debate.outcome)
