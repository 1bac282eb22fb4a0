import uuid
from functools import cached_property
from typing import Any

from django.db import models
from django.shortcuts import get_object_or_404
from django.urls import reverse

from apps.accounts.fields import OrderedJSON
from apps.accounts.models import User
from apps.amendments.alteration import Alteration
from apps.amendments.confirmation import Confirmation
from apps.bills.models import Bill, Print
from apps.evidence.models import FrozenHoldings
from apps.journal.models import Job, Result
from apps.personas.models import FrozenPool
from apps.personas.persona import Member
from apps.personas.stakeholders import Stakeholders
from apps.runs.models import Run


class Item(models.Model):
    """An amendment on a bill's desk. The run that it came from keeps its own, untouched."""

    class Status(models.TextChoices):
        OPEN = "open"
        ACCEPTED = "accepted"
        REJECTED = "rejected"

    class Anchoring(models.TextChoices):
        UNCHANGED = "unchanged"
        MOVED = "moved"
        BROKEN = "broken"

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    bill = models.ForeignKey(Bill, models.CASCADE, related_name="items")
    number = models.PositiveIntegerField()
    added_by = models.ForeignKey(User, models.PROTECT, related_name="+")
    run = models.ForeignKey(Run, models.RESTRICT, null=True, related_name="items")
    number_in_run = models.PositiveIntegerField(null=True)

    version = models.PositiveIntegerField(default=1)  # a change made from an older one is refused
    status = models.CharField(max_length=10, choices=Status.choices, default=Status.OPEN)
    print = models.ForeignKey(Print, models.CASCADE, related_name="+")
    stored_alteration = OrderedJSON()
    stored_conforming = OrderedJSON(default=list)  # alterations to other passages, which go with it
    conforming_in_doubt = models.BooleanField(default=False)  # it was reworded since, and not yet accepted
    statement = models.TextField(blank=True)  # empty for its run's, or else the one that code writes
    # How it fared with the latest print it was carried to. A broken one stays on the print before.
    carried_to = models.ForeignKey(Print, models.CASCADE, related_name="+")
    anchoring = models.CharField(max_length=10, choices=Anchoring.choices, blank=True)
    anchoring_note = models.TextField(blank=True)
    # Where these words stood before each carrying, the latest last, for when a print is withdrawn.
    earlier_places = OrderedJSON(default=list)

    class Meta:
        ordering = ["number"]
        constraints = [
            models.UniqueConstraint(fields=["bill", "number"], name="one_item_per_number"),
            models.UniqueConstraint(fields=["run", "number_in_run"], name="one_item_per_amendment"),
        ]

    def __str__(self) -> str:
        return f"Amendment {self.number}"

    def get_absolute_url(self) -> str:
        return reverse("item", args=[self.pk])

    def next_open(self) -> "Item | None":
        """By number, and round again from the first."""
        others = self.bill.items.filter(status=Item.Status.OPEN).exclude(pk=self.pk)
        return others.filter(number__gt=self.number).first() or others.first()

    @classmethod
    def seen_by(cls, user: User, pk: object) -> "Item":
        items = cls.objects.filter(bill__in=Bill.visible_to(user))
        return get_object_or_404(items.select_related("bill__workspace"), pk=pk)

    @property
    def alteration(self) -> Alteration:
        return Alteration.model_validate(self.stored_alteration)

    @property
    def conforming(self) -> list[Alteration]:
        return [Alteration.model_validate(each) for each in self.stored_conforming]

    @property
    def alterations(self) -> list[Alteration]:
        return [self.alteration, *self.conforming]

    @property
    def broken(self) -> bool:
        return self.anchoring == self.Anchoring.BROKEN


class Step(models.Model):
    """A line of an item's history, which is only ever added to."""

    item = models.ForeignKey(Item, models.CASCADE, related_name="steps")
    actor = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    at = models.DateTimeField(auto_now_add=True)
    action = models.TextField()
    text = models.TextField(blank=True)
    redline = OrderedJSON(default=list)  # as this step left it, if it changed the words

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return f"{self.actor or 'Plenum'} {self.action}"


class Package(models.Model):
    """A named set of amendments from one bill's desk that are to go forward together."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    bill = models.ForeignKey(Bill, models.CASCADE, related_name="packages")
    name = models.CharField(max_length=100)
    items = models.ManyToManyField(Item, related_name="packages")
    version = models.PositiveIntegerField(default=1)
    created = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["created"]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("package", args=[self.pk])

    @classmethod
    def seen_by(cls, user: User, pk: object) -> "Package":
        packages = cls.objects.filter(bill__in=Bill.visible_to(user))
        return get_object_or_404(packages.select_related("bill__workspace"), pk=pk)

    def current_print(self) -> Print:
        """In the language of its amendments, whichever one the bill's page shows."""
        return self.items.earliest("number").print.current()


class Retest(models.Model):
    """An amendment or a package, as it stood at one moment, before a fresh panel.

    One panel may instead test many amendments, each on its own. They are then in `each`.
    """

    job = models.OneToOneField(Job, models.CASCADE, primary_key=True)
    print = models.ForeignKey(Print, models.CASCADE, related_name="retests")
    item = models.ForeignKey(Item, models.CASCADE, null=True, related_name="retests")
    package = models.ForeignKey(Package, models.CASCADE, null=True, related_name="retests")
    alterations = OrderedJSON()
    fingerprint = models.CharField(max_length=64)
    each = OrderedJSON(default=dict)  # by an item's id: the `fingerprint` and the `alterations` that it had
    brief = OrderedJSON(default=dict)  # the bill's, if each of them is checked against its rules
    title = models.TextField()
    summary = models.TextField(blank=True)
    context = models.TextField(blank=True)  # with the language, as the run's own panel was told
    language = models.TextField(blank=True)
    evidence = models.ForeignKey(FrozenHoldings, models.PROTECT, null=True, related_name="+")  # the run's
    pool = models.ForeignKey(FrozenPool, models.PROTECT, related_name="+")
    pool_name = models.CharField(max_length=100)
    panel = OrderedJSON()  # ids in the pool
    stored_stakeholders = OrderedJSON(null=True)  # the run's, if they sit too

    class Meta:
        ordering = ["-job__created"]

    def __str__(self) -> str:
        return f"Re-test {str(self.pk)[:8]}"

    def get_absolute_url(self) -> str:
        subject = self.item or self.package
        page = subject.get_absolute_url() if subject else reverse("markup", args=[self.print.bill_id])
        return f"{page}#retest-{self.pk}"

    @classmethod
    def visible_to(cls, user: User) -> models.QuerySet["Retest"]:
        return cls.objects.filter(print__bill__in=Bill.visible_to(user))

    @classmethod
    def seen_by(cls, user: User, pk: object) -> "Retest":
        return get_object_or_404(cls.visible_to(user), pk=pk)

    @property
    def stakeholders(self) -> Stakeholders | None:
        return Stakeholders.model_validate(self.stored_stakeholders) if self.stored_stakeholders else None

    def members(self) -> list[Member]:
        return [*self.pool.members(), *(self.stakeholders.members if self.stakeholders else ())]

    @cached_property
    def result(self) -> dict[str, Any]:
        """Empty until it has finished."""
        try:
            return dict(self.job.result.data)
        except Result.DoesNotExist:
            return {}

    @cached_property
    def confirmation(self) -> Confirmation | None:
        return Confirmation.model_validate(self.result) if self.result and not self.each else None

    @cached_property
    def confirmations(self) -> dict[str, Confirmation]:
        """By the fingerprint of the words that were tested."""
        if self.each:
            found = self.result.get("confirmations", {})
            return {words: Confirmation.model_validate(each) for words, each in found.items()}
        return {self.fingerprint: self.confirmation} if self.confirmation else {}

    def words_tested_of(self, item: Item) -> str:
        """The fingerprint that the item had then. Empty if it was not tested here."""
        if self.item_id == item.pk:
            return self.fingerprint
        return str(self.each.get(str(item.pk), {}).get("fingerprint", ""))
