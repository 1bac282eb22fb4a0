"""What admins curate (pools, presets, model profiles): one workspace's own, or offered to all."""

import tomllib
from pathlib import Path
from typing import Self

from django.core.exceptions import ValidationError
from django.db import models
from django.db.models import F, Q

from apps.accounts.models import Workspace


class Curated(models.Model):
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

    @classmethod
    def offered_in(cls, workspace: Workspace) -> dict[str, Self]:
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
    def named(cls, workspace: Workspace, slug: str, field: str) -> Self:
        offered = cls.offered_in(workspace)
        if slug not in offered:
            known = ", ".join(offered) or "none; an admin must add one"
            raise ValidationError({field: f"There is no {field} called “{slug}”. There are: {known}."})
        return offered[slug]

    @classmethod
    def free_slug(cls, workspace: Workspace | None, wanted: str) -> str:
        """One that hides no site-wide row, and that no workspace's row would hide."""
        rows = cls._default_manager.filter(Q(workspace=None) | Q(workspace=workspace) if workspace else Q())
        taken = set(rows.values_list("slug", flat=True))
        numbered = (f"{wanted[:44]}-{n}" for n in range(2, len(taken) + 3))
        return next(slug for slug in (wanted[:50], *numbered) if slug not in taken)

    def copy_to(self, workspace: Workspace) -> Self:
        copy = type(self)._default_manager.get(pk=self.pk)
        copy.pk, copy._state.adding = None, True
        copy.workspace, copy.shipped, copy.name = workspace, False, f"{self.name[:93]} (copy)"
        copy.slug = self.free_slug(workspace, self.slug)
        copy.save()
        return copy
