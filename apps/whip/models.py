from django.db import models
from django.urls import reverse

from apps.accounts.fields import OrderedJSON
from apps.accounts.models import User
from apps.bills.models import Bill
from apps.chambers.names import Named
from apps.whip.positions import STANCES

MOST_MEMBERS = 1_000
LONGEST_NOTE = 2_000


class VotesNeeded(models.Model):
    """The votes that staff say a bill needs. Without one, it is a majority of its whip sheet."""

    bill = models.OneToOneField(Bill, models.CASCADE, primary_key=True, related_name="+")
    votes = models.PositiveSmallIntegerField()

    def __str__(self) -> str:
        return f"{self.votes} votes"


class WhippedMember(models.Model):
    """A real member on a bill's whip sheet, with what they have told staff.

    Amendments are named by their ids and not by foreign keys. Deleting one of two that a member asked for
    together must void the promise, where a cascade would leave the other to win them alone.
    """

    bill = models.ForeignKey(Bill, models.CASCADE, related_name="whipped_members")
    name = models.CharField(max_length=100)
    party = models.CharField(max_length=40, blank=True)
    district = models.CharField(max_length=60, blank=True)
    stance = models.CharField(max_length=20, choices=STANCES, default="not_asked")  # on the bill as it stands
    note = models.TextField(blank=True, max_length=LONGEST_NOTE)
    won_by = OrderedJSON(default=list)  # alternatives, each a list of amendments
    lost_by = OrderedJSON(default=list)
    promised_on = OrderedJSON(default=dict)  # for each in `won_by`, a fingerprint of its words at the time
    on_amendments = OrderedJSON(default=dict)  # for each, their `stance`, a `note` and its `wording` then
    version = models.PositiveIntegerField(default=1)
    changed = models.DateTimeField(auto_now=True)

    class Meta:
        ordering = ["pk"]
        verbose_name = "member on a whip sheet"

    def __str__(self) -> str:
        return str(self.named)

    def get_absolute_url(self) -> str:
        return reverse("whip-member", args=[self.bill_id, self.pk])

    @property
    def named(self) -> Named:
        return Named(self.name, self.district)


class SheetChange(models.Model):
    """A line of a member's history, which is only ever added to. It keeps what was overwritten."""

    member = models.ForeignKey(WhippedMember, models.CASCADE, related_name="changes")
    actor = models.ForeignKey(User, models.PROTECT, related_name="+")
    at = models.DateTimeField(auto_now_add=True)
    text = models.TextField()

    class Meta:
        ordering = ["-pk"]

    def __str__(self) -> str:
        return self.text
