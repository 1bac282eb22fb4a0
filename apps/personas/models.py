import hashlib
import uuid
from collections.abc import Iterable, Sequence

from django.core.exceptions import ValidationError
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.shortcuts import get_object_or_404
from django.urls import reverse
from pydantic import TypeAdapter

from apps.accounts import access
from apps.accounts.curated import Publishable
from apps.accounts.fields import OrderedJSON
from apps.accounts.models import User, Workspace
from apps.personas.groups import unify_capitals
from apps.personas.limits import HEAVIEST, LIGHTEST, LONGEST_DESCRIPTION, LONGEST_NAME, LONGEST_SOURCE
from apps.personas.persona import Member
from apps.personas.provenance import Provenance, credit_of

MEMBERS = TypeAdapter(list[Member])


class Pool(Publishable):
    """A set of personas from which panels are drawn, with a statement of where they come from."""

    source = models.TextField(
        blank=True,
        max_length=LONGEST_SOURCE,
        help_text="Where these personas come from, and whom they do or do not represent. Printed in reports.",
    )

    place = models.CharField(
        "the public of",
        max_length=100,
        blank=True,
        help_text="A place, such as Ireland. Bills from there then get this pool, unless another is chosen.",
    )

    stored_provenance = OrderedJSON(default=dict, editable=False)
    edited = models.BooleanField(default=False, editable=False)  # since its personas came from their source

    def get_absolute_url(self) -> str:
        return reverse("pool", args=[self.pk])

    @classmethod
    def seen_by(cls, user: User, pk: object) -> "Pool":
        return get_object_or_404(cls.objects.filter(access.usable_by(user)), pk=pk)

    @property
    def provenance(self) -> Provenance:
        return Provenance.model_validate(self.stored_provenance)

    @property
    def credit(self) -> str:
        """Its source as pages and reports state it."""
        return credit_of(self.source, self.edited)

    def check_ready(self) -> None:
        if not self.personas.exists():
            raise ValidationError("Nobody is in it yet. Add or import some personas first.")

    def is_for(self, place: str) -> bool:
        return bool(place) and self.place.casefold() == place.casefold()

    def copy_to(self, workspace: Workspace) -> "Pool":
        copy = super().copy_to(workspace)
        copy.place = ""  # or making a copy would change whom every run asks
        copy.save(update_fields=["place"])
        copy.add(self.members())
        return copy

    def add(self, members: Iterable[Member]) -> None:
        Persona.objects.bulk_create(
            Persona(
                pool=self, name=m.name, description=m.description, weight=m.weight, attributes=m.attributes
            )
            for m in members
        )

    def members(self, bench: str = "") -> list[Member]:
        """Copies of its personas for a run. `bench` is the setting that named this pool, if any did."""
        rows = self.personas.values_list("name", "description", "weight", "attributes")
        members = [Member(f"{bench or 'p'}{n}", *row, bench=bench) for n, row in enumerate(rows, 1)]
        unify_capitals(members)  # here, as personas are added one at a time and by several people
        return members


class Persona(models.Model):
    """A simulated person in a pool: the description that a model is given, a weight, and traits."""

    pool = models.ForeignKey(Pool, models.CASCADE, related_name="personas")
    name = models.CharField(
        max_length=LONGEST_NAME, help_text="A label such as “Night-shift nurse”. Never a real person's name."
    )
    description = models.TextField(
        max_length=LONGEST_DESCRIPTION,
        help_text="Circumstances and interests, addressed to the persona: “You rent a flat and ...”. "
        "Facts work better than a political label.",
    )
    weight = models.FloatField(
        default=1,
        validators=[MinValueValidator(LIGHTEST), MaxValueValidator(HEAVIEST)],
        help_text="A persona of weight 2 is twice as likely to be drawn as one of weight 1.",
    )
    attributes = OrderedJSON(default=dict, blank=True)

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


def _upload_path(upload: "Upload", name: str) -> str:
    return f"pools/{uuid.uuid4()}"


class Upload(models.Model):
    """A file that waits while its import is previewed. It goes once imported, or after a day."""

    batch = models.UUIDField(db_index=True)
    uploaded_by = models.ForeignKey(User, models.CASCADE, related_name="+")
    pool = models.ForeignKey(Pool, models.SET_NULL, null=True, related_name="+")  # None for a new one
    name = models.CharField(max_length=255)
    file = models.FileField(upload_to=_upload_path)
    uploaded = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.name


class FrozenPool(models.Model):
    """A pool's personas at one moment. Runs that drew on the same ones share a row."""

    digest = models.CharField(max_length=64, primary_key=True)
    content = models.TextField()

    def __str__(self) -> str:
        return self.digest

    @classmethod
    def of(cls, members: Sequence[Member]) -> "FrozenPool":
        content = MEMBERS.dump_json(list(members), exclude_defaults=True)
        frozen, _ = cls.objects.get_or_create(
            digest=hashlib.sha256(content).hexdigest(), defaults={"content": content.decode()}
        )
        return frozen

    def members(self) -> list[Member]:
        return MEMBERS.validate_json(self.content)
