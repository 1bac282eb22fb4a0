import hashlib
from collections.abc import Sequence

from django.db import models
from django.shortcuts import get_object_or_404
from pydantic import TypeAdapter

from apps.accounts import access
from apps.accounts.access import Ability
from apps.accounts.fields import OrderedJSON
from apps.accounts.models import User, Workspace
from apps.bills.models import Print, ReadableFile
from apps.law.citations import law_key
from apps.law.text import LawSection

SECTIONS = TypeAdapter(list[LawSection])


class Law(ReadableFile):
    """A file of current law in a workspace, which all its bills are compared with."""

    workspace = models.ForeignKey(Workspace, models.CASCADE, related_name="laws")
    name = models.CharField(max_length=200, blank=True)  # what bills call it, if staff said
    holds = models.TextField(blank=True)  # such as "44 U.S.C.", once it is read
    size = models.PositiveIntegerField(default=0)  # in sections
    as_of = models.DateField(null=True)  # as staff or the file gave it
    added_by = models.ForeignKey(User, models.PROTECT, related_name="+")

    class Meta:
        ordering = ["holds", "-created"]

    def __str__(self) -> str:
        return self.holds or self.name or self.file_name

    @classmethod
    def visible_to(cls, user: User) -> models.QuerySet["Law"]:
        return cls.objects.filter(workspace__in=access.workspaces(user, Ability.READ))

    @classmethod
    def seen_by(cls, user: User, pk: object) -> "Law":
        return get_object_or_404(cls.visible_to(user).select_related("workspace"), pk=pk)


class StoredLawSection(models.Model):
    """One section of a law. `text` is in the form that `text.py` describes."""

    law = models.ForeignKey(Law, models.CASCADE, related_name="sections", db_index=False)
    law_key = models.CharField(max_length=200)
    key = models.CharField(max_length=300)
    citation = OrderedJSON()
    divisions = OrderedJSON(default=list)
    origin = OrderedJSON()
    text = models.TextField()

    class Meta:
        indexes = [models.Index(fields=["key"]), models.Index(fields=["law", "law_key"])]

    def __str__(self) -> str:
        return self.key

    @classmethod
    def of(cls, law: Law, section: LawSection) -> "StoredLawSection":
        return cls(
            law=law,
            law_key=law_key(section.citation.law),
            key=section.citation.key,
            citation=list(section.citation),
            divisions=list(section.divisions),
            origin=list(section.origin),
            text=section.text,
        )


class LawSnapshot(models.Model):
    """The sections of law that a run was given, safe from later changes. Runs given the same share a row."""

    print = models.ForeignKey(Print, models.CASCADE, related_name="+")
    digest = models.CharField(max_length=64)
    content = models.TextField()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["print", "digest"], name="one_law_snapshot_per_content")
        ]

    def __str__(self) -> str:
        return self.digest

    @classmethod
    def of(cls, print_: Print, sections: list[LawSection]) -> "LawSnapshot":
        content = SECTIONS.dump_json(sections)
        digest = hashlib.sha256(content).hexdigest()
        return cls.objects.get_or_create(print=print_, digest=digest, defaults={"content": content.decode()})[
            0
        ]

    def sections(self) -> Sequence[LawSection]:
        return SECTIONS.validate_json(self.content)
