import secrets
import uuid
from typing import Any

from django.db import models
from django.shortcuts import get_object_or_404
from django.urls import reverse
from django.utils import timezone

from apps.accounts.fields import OrderedJSON
from apps.accounts.models import User
from apps.bills.models import Bill, Print
from apps.desk.models import Package
from apps.exports.kinds import ExportKind
from apps.runs.models import Run


class PaperSize(models.TextChoices):
    """The paper that a PDF or a Word file is laid out for."""

    A4 = "a4", "A4"
    LETTER = "letter", "Letter"


def new_reference() -> str:
    return secrets.token_hex(5)


def stored_name(instance: "Export", filename: str) -> str:
    """Two attempts can overlap, and a storage such as S3 would let one overwrite the other."""
    return f"exports/{instance.pk}-{instance.attempts}"


class Export(models.Model):
    """A file that was ordered.

    It is kept as issued, so that what a chair was handed can be produced again.
    """

    class Status(models.TextChoices):
        WAITING = "waiting"
        READY = "ready"
        FAILED = "failed"

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    reference = models.CharField(max_length=10, unique=True, default=new_reference)
    bill = models.ForeignKey(Bill, models.CASCADE, related_name="exports")
    run = models.ForeignKey(Run, models.CASCADE, null=True, related_name="exports")
    package = models.ForeignKey(Package, models.RESTRICT, null=True, related_name="exports")
    kind = models.CharField(max_length=30, choices=ExportKind.choices)
    paper = models.CharField(max_length=10, choices=PaperSize.choices)
    chamber = models.CharField(max_length=30)
    card = models.CharField(max_length=64, blank=True)  # its accuracy card's digest: a new check outdates it
    print = models.ForeignKey(Print, models.CASCADE, null=True, related_name="+")  # unknown for old packages
    content = models.CharField(
        max_length=64, blank=True
    )  # a digest of what it says; empty if that is unknown
    site = models.TextField()  # the portal's address, which its references open
    issued_by = models.ForeignKey(User, models.PROTECT, related_name="+")
    issued = models.DateTimeField(auto_now_add=True)

    status = models.CharField(max_length=10, choices=Status.choices, default=Status.WAITING, db_index=True)
    error = models.TextField(blank=True)
    attempts = models.PositiveSmallIntegerField(default=0)
    lease_until = models.DateTimeField(default=timezone.now)
    file = models.FileField(upload_to=stored_name, blank=True)
    sha256 = models.CharField(max_length=64, blank=True)
    sources = OrderedJSON(default=list)  # the path that each numbered reference opens

    class Meta:
        ordering = ["-issued"]

    def __str__(self) -> str:
        """Its file's name, which says nothing of the bill."""
        return f"plenum-{self.reference}-{self.kind}"

    def get_absolute_url(self) -> str:
        if self.run_id:
            return reverse("run-exports", args=[self.run_id])
        if self.package_id:
            return reverse("package-exports", args=[self.package_id])
        return reverse("print-exports", args=[self.print_id])

    @property
    def is_of_a_print(self) -> bool:
        """Of the bill as printed, with no run or package."""
        return not self.run_id and not self.package_id

    @classmethod
    def visible_to(cls, user: User) -> models.QuerySet["Export"]:
        return cls.objects.filter(bill__in=Bill.visible_to(user))

    @classmethod
    def seen_by(cls, user: User, **which: object) -> "Export":
        return get_object_or_404(cls.visible_to(user), **which)

    @property
    def subject(self) -> Run | Package:
        subject = self.run or self.package
        assert subject
        return subject


class Cover(models.Model):
    """What staff have written for the first page of a run's or a package's memo, and their review of it."""

    run = models.OneToOneField(Run, models.CASCADE, null=True, related_name="cover")
    package = models.OneToOneField(Package, models.CASCADE, null=True, related_name="cover")
    version = models.PositiveIntegerField(default=1)  # a change made from an older one is refused
    words = OrderedJSON(default=dict)  # by field: its text, and the name of whoever wrote it
    reviewed_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    reviewed_at = models.DateTimeField(null=True)
    reviewed_content = models.CharField(max_length=64, blank=True)  # the review lapses if the memo changes

    def __str__(self) -> str:
        return "The memo's first page"

    @classmethod
    def of(cls, subject: Run | Package) -> "Cover":
        """Unsaved, if staff have written nothing yet."""
        which: dict[str, Any] = {"run" if isinstance(subject, Run) else "package": subject}
        return cls.objects.filter(**which).first() or cls(**which)

    def text(self, field: str) -> str:
        return str(self.words[field]["text"]) if field in self.words else ""

    def author(self, field: str) -> str:
        return str(self.words[field]["by"]) if field in self.words else ""
