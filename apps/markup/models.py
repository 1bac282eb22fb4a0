import uuid

from django.db import models
from django.shortcuts import get_object_or_404
from django.urls import reverse

from apps.accounts.fields import OrderedJSON
from apps.accounts.models import User
from apps.bills.models import Bill, Print
from apps.desk.models import Item

LONGEST_NUMBER = 20
LONGEST_SPONSOR = 200


class Intake(models.Model):
    """The papers that were taken in at one time, which were judged together."""

    bill = models.ForeignKey(Bill, models.CASCADE, related_name="intakes")
    warnings = OrderedJSON(default=list)
    is_report_stage = models.BooleanField(default=False)  # at Westminster, where new clauses then come first

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return f"Intake {self.pk}"


class Filing(models.Model):
    """An amendment as it was filed. Once it has a place in the print, it is also an item on the desk."""

    class Outcome(models.TextChoices):
        PENDING = "pending", "Pending"
        ADOPTED = "adopted", "Adopted"
        DEFEATED = "defeated", "Defeated"
        WITHDRAWN = "withdrawn", "Withdrawn"
        FELL = "fell", "Fell"

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    bill = models.ForeignKey(Bill, models.CASCADE, related_name="filings")
    intake = models.ForeignKey(Intake, models.CASCADE, null=True, related_name="filings")
    serial = models.PositiveIntegerField()  # the order in which they were taken in
    file_name = models.TextField(blank=True)
    number = models.CharField(max_length=LONGEST_NUMBER, blank=True)
    sponsor = models.CharField(max_length=LONGEST_SPONSOR, blank=True)
    text = models.TextField(blank=True)  # as filed, and never changed
    statement = models.TextField(blank=True)  # the sponsor's
    identity = models.CharField(
        max_length=64, blank=True
    )  # a digest of it as filed, which outlasts a renaming

    version = models.PositiveIntegerField(default=1)  # a change made from an older one is refused
    item = models.OneToOneField(Item, models.CASCADE, null=True, related_name="filing")
    reason = models.TextField(blank=True)  # why it has no item
    placed_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")  # if not by code alone
    placed_words = models.CharField(max_length=64, blank=True)  # a digest, which shows a later edit
    # The changes that staff have placed so far, which reach the desk only once they are all there.
    part_placed = OrderedJSON(default=list)
    part_placed_in = models.ForeignKey(Print, models.SET_NULL, null=True, related_name="+")
    unplaced_position = models.CharField(max_length=10, choices=Item.Status.choices, default=Item.Status.OPEN)
    outcome = models.CharField(max_length=10, choices=Outcome.choices, default=Outcome.PENDING)
    decided_on = models.ForeignKey(Print, models.SET_NULL, null=True, related_name="+")  # current at the time

    class Meta:
        ordering = ["serial"]

    def __str__(self) -> str:
        return f"No. {self.number}" if self.number else f"Unnumbered ({self.serial})"

    def get_absolute_url(self) -> str:
        return reverse("filing", args=[self.bill_id, self.pk])

    @classmethod
    def seen_by(cls, user: User, bill_id: object, pk: object) -> "Filing":
        filings = cls.objects.filter(bill__in=Bill.visible_to(user), bill=bill_id)
        return get_object_or_404(filings.select_related("bill__workspace", "item"), pk=pk)

    @property
    def title(self) -> str:
        return f"{self} by {self.sponsor}" if self.sponsor else str(self)

    @property
    def is_ours(self) -> bool:
        """It came from the desk, and not from a paper."""
        return self.intake_id is None

    @property
    def position(self) -> str:
        """Staff's: open, accepted or rejected. Once it is on the desk, that is its status there."""
        return self.item.status if self.item else self.unplaced_position

    def is_placed_in(self, print_: Print) -> bool:
        return self.item is not None and self.item.print_id == print_.pk
