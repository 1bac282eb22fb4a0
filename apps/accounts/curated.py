"""What admins curate (pools, presets, model profiles): one workspace's own, or offered to all."""

import tomllib
from abc import ABCMeta, abstractmethod
from pathlib import Path
from typing import Any, Self

from django.apps import apps
from django.core.exceptions import ValidationError
from django.db import models, transaction
from django.db.models import F, Q
from django.db.models.base import ModelBase

from apps.accounts.models import Workspace


class Curated(models.Model):
    """A row that admins curate and analysts choose by its short name: one workspace's, or site-wide."""

    workspace = models.ForeignKey(
        Workspace, models.CASCADE, null=True, blank=True, help_text="Who is offered it."
    )
    name = models.CharField(max_length=100)
    slug = models.SlugField(
        "short name",
        help_text="Used in commands and the API. A workspace's own hides a site-wide one of the same name.",
    )
    description = models.TextField(blank=True, max_length=1000, help_text="Shown to analysts as they choose.")
    active = models.BooleanField("offered", default=True, help_text="Clear this to retire it.")
    shipped = models.BooleanField(default=False, editable=False)

    class Meta:
        abstract = True
        ordering = ["pk"]
        constraints = [
            models.UniqueConstraint(
                fields=["workspace", "slug"],
                name="%(class)s_slug_in_workspace",
                violation_error_message="This workspace already has one with that short name.",
            ),
            models.UniqueConstraint(
                fields=["slug"],
                condition=Q(workspace=None),
                name="%(class)s_slug_site_wide",
                violation_error_message="There is already a site-wide one with that short name.",
            ),
        ]

    def __str__(self) -> str:
        return self.name

    def save(self, *args: Any, **kwargs: Any) -> None:
        """Presets and arms that name this row follow a change of its short name."""
        with transaction.atomic():
            before = self._as_stored()
            if before and before.slug != self.slug:
                for row, field in before.named_by():
                    row.repoint(field, self.slug)
                    row.save()
            super().save(*args, **kwargs)

    def clean(self) -> None:
        """Refuses a change that would leave a preset or an arm naming nothing, or something else."""
        if not (before := self._as_stored()):
            return
        if before.active and not self.active:
            _refuse_if_needed("It cannot be retired", before.needed_by())
        if self.workspace_id not in (None, before.workspace_id):
            elsewhere = [row for row in before.needed_by() if row.workspace_id != self.workspace_id]
            _refuse_if_needed("It cannot be moved", elsewhere)
        if before.slug != self.slug and not self.workspace_id:
            hidden_in = self._namesakes() - {None}
            misled = [row for row in before.needed_by() if row.workspace_id in hidden_in]
            _refuse_if_needed("A workspace's own of that short name would hide it", misled)

    def named_by(self) -> list[tuple["CuratedWithReferences", str]]:
        """Each row that means this one by its short name, with the field that holds it."""
        namesakes = self._namesakes()
        if not self.workspace_id:
            within = ~Q(workspace__in=namesakes - {None})
        elif self.active or None not in namesakes:
            within = Q(workspace=self.workspace_id)
        else:
            return []  # it is retired, so its short name means the site-wide one
        referrers = [model for model in apps.get_models() if issubclass(model, CuratedWithReferences)]
        found = []
        for model in referrers:
            for row in model._default_manager.filter(within):
                fields = [field for field, named in row.names().items() if named == (type(self), self.slug)]
                found += [(row, field) for field in fields]
        return found

    def needed_by(self) -> list["Curated"]:
        """The rows on offer that name this one. A retired row is needed by none."""
        return list(dict.fromkeys(row for row, _ in self.named_by() if row.active and self.active))

    def _namesakes(self) -> set[int | None]:
        """The workspaces in which another with its short name is on offer. None is the whole site."""
        others = type(self)._default_manager.filter(slug=self.slug, active=True).exclude(pk=self.pk)
        return set(others.values_list("workspace", flat=True))

    def _as_stored(self) -> Self | None:
        return type(self)._default_manager.filter(pk=self.pk).first() if self.pk else None

    @classmethod
    def offered_in(cls, workspace: Workspace | None) -> dict[str, Self]:
        """By short name. A workspace's own row hides a site-wide one of the same name."""
        rows = cls._default_manager.filter(Q(workspace=None) | Q(workspace=workspace), active=True)
        return {row.slug: row for row in rows.order_by(F("workspace").asc(nulls_first=True), "pk")}

    @classmethod
    def ship(cls, path: Path) -> None:
        """Adds the site-wide rows of a TOML file that are not there yet."""
        for slug, fields in tomllib.loads(path.read_text(encoding="utf-8")).items():
            cls._default_manager.get_or_create(
                workspace=None, slug=slug, defaults={**fields, "shipped": True}
            )

    @classmethod
    def named(cls, workspace: Workspace | None, slug: str, field: str) -> Self:
        offered = cls.offered_in(workspace)
        if slug not in offered:
            known = ", ".join(offered) or "none; an admin must add one"
            raise ValidationError({field: f"There is no {field} called “{slug}”. There are: {known}."})
        return offered[slug]

    @classmethod
    def free_slug(cls, workspace: Workspace | None, wanted: str) -> str:
        """A short name that hides no site-wide row, and that no workspace's row would hide."""
        rows = cls._default_manager.filter(Q(workspace=None) | Q(workspace=workspace) if workspace else Q())
        taken = set(rows.values_list("slug", flat=True))
        numbered = (f"{wanted[:44]}-{n}" for n in range(2, len(taken) + 3))
        return next(slug for slug in (wanted[:50], *numbered) if slug not in taken)

    def copy_to(self, workspace: Workspace) -> Self:
        copy = type(self)._default_manager.get(pk=self.pk)
        copy.pk = None
        copy._state.adding = True
        copy.workspace = workspace
        copy.shipped = False
        copy.name = f"{self.name[:93]} (copy)"
        copy.slug = self.free_slug(workspace, self.slug)
        copy.save()
        return copy


class _AbstractModelBase(ABCMeta, ModelBase):
    """Lets a Django model have abstract methods."""


class Publishable(Curated, metaclass=_AbstractModelBase):
    """A curated row that can be a draft, which no analyst is offered until a curator publishes it."""

    draft = models.BooleanField(default=False, editable=False)  # a draft is never `active`

    class Meta(Curated.Meta):
        abstract = True

    @abstractmethod
    def check_ready(self) -> None:
        """Raises ValidationError if no run could use it as it is stored."""

    @property
    def standing(self) -> str:
        if self.draft:
            return "draft"
        return "published" if self.active else "retired"

    def start_as_draft(self) -> None:
        """For a row that is about to be saved for the first time."""
        self.draft = True
        self.active = False

    def copy_as_draft(self, workspace: Workspace) -> Self:
        with transaction.atomic():
            copy = self.copy_to(workspace)
            copy.start_as_draft()
            copy.save(update_fields=["draft", "active"])
        return copy

    @classmethod
    def named(cls, workspace: Workspace | None, slug: str, field: str) -> Self:
        try:
            return super().named(workspace, slug, field)
        except ValidationError:
            rows = cls._default_manager.filter(Q(workspace=None) | Q(workspace=workspace), slug=slug)
            if draft := rows.filter(draft=True).first():
                problem = f"The {cls._meta.verbose_name} “{draft}” is a draft. A curator can publish it."
                raise ValidationError({field: problem}) from None
            raise


class CuratedWithReferences(Curated, metaclass=_AbstractModelBase):
    """A curated row that names others by their short names, as a preset names its pool."""

    class Meta(Curated.Meta):
        abstract = True

    @abstractmethod
    def names(self) -> dict[str, tuple[type[Curated], str]]:
        """The rows that it names: by field or setting, each one's model and short name."""

    @abstractmethod
    def repoint(self, field: str, slug: str) -> None:
        """Changes one of its `names`."""


def _refuse_if_needed(problem: str, dependants: list[Curated]) -> None:
    if dependants:
        names = ", ".join(f"the {row._meta.verbose_name} “{row}”" for row in dependants)
        raise ValidationError(f"{problem}. First change or retire what uses it: {names}.")
