import hashlib

from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from pydantic import TypeAdapter

from apps.accounts.curated import Curated
from apps.accounts.models import Workspace
from apps.personas.persona import Member

MEMBERS = TypeAdapter(list[Member])


class Pool(Curated):
    source = models.TextField(
        blank=True,
        max_length=1000,
        help_text="Where these personas come from, and whom they do or do not represent. Printed in reports.",
    )

    def copy_to(self, workspace: Workspace) -> "Pool":
        copy = super().copy_to(workspace)
        fields = self.personas.values("name", "description", "weight", "attributes")
        Persona.objects.bulk_create(Persona(pool=copy, **each) for each in fields)
        return copy

    def members(self) -> list[Member]:
        rows = self.personas.values_list("name", "description", "weight", "attributes")
        return [Member(f"p{n}", *row) for n, row in enumerate(rows, 1)]

    def freeze(self) -> "FrozenPool":
        content = MEMBERS.dump_json(self.members())
        frozen, _ = FrozenPool.objects.get_or_create(
            digest=hashlib.sha256(content).hexdigest(), defaults={"content": content.decode()}
        )
        return frozen


class Persona(models.Model):
    pool = models.ForeignKey(Pool, models.CASCADE, related_name="personas")
    name = models.CharField(
        max_length=100, help_text="A label such as “Night-shift nurse”. Never a real person's name."
    )
    description = models.TextField(
        max_length=1500,
        help_text="Circumstances and interests, addressed to the persona: “You rent a flat and ...”. "
        "Facts work better than a political label.",
    )
    weight = models.FloatField(
        default=1,
        validators=[MinValueValidator(1e-6), MaxValueValidator(1e12)],
        help_text="A persona of weight 2 is twice as likely to be drawn as one of weight 1.",
    )
    attributes = models.JSONField(default=dict, blank=True)

    class Meta:
        ordering = ["pk"]
        constraints = [
            models.UniqueConstraint(
                fields=["pool", "name"],
                name="one_name_per_pool",
                violation_error_message="This pool already has a persona of that name.",
            )
        ]

    def __str__(self) -> str:
        return self.name


class FrozenPool(models.Model):
    """A pool's personas at one moment. Runs that drew on the same ones share a row."""

    digest = models.CharField(max_length=64, primary_key=True)
    content = models.TextField()

    def __str__(self) -> str:
        return self.digest

    def members(self) -> list[Member]:
        return MEMBERS.validate_json(self.content)
