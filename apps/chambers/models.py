from django.core.exceptions import ValidationError
from django.core.validators import MaxValueValidator, MinValueValidator, RegexValidator
from django.db import models

from apps.accounts.curated import Curated
from apps.accounts.models import Workspace
from apps.chambers.snapshot import LANGUAGES, ChamberSnapshot, PartySnapshot, StandingOrders

MOST_PARTIES = 30
MOST_SEATS = 1_000
COLOURS = ("#14537d", "#b5452a", "#3f7d3a", "#8a5aa8", "#c08a1a", "#2a8c8c", "#a83c6b", "#6b6b6b")


def _allowance_field(name: str, default: int, most: int) -> "models.PositiveSmallIntegerField[int, int]":
    return models.PositiveSmallIntegerField(name, default=default, validators=[MaxValueValidator(most)])


class Chamber(Curated):
    """A parliament or council that a plenary can seat: its parties, offices and standing orders."""

    source = models.TextField(
        blank=True, max_length=1_000, help_text="Where its figures come from. Printed in reports."
    )
    place = models.CharField(
        "legislates for",
        max_length=100,
        blank=True,
        help_text="A place, such as Ireland. A plenary on a bill from there then seats this chamber.",
    )
    language = models.CharField(max_length=2, choices=LANGUAGES, default="en")
    situation = models.TextField(
        blank=True, max_length=500, help_text="What every speaker is told about the chamber."
    )
    chair = models.TextField(
        max_length=400, default="You are impartial, and see that the opposition and small parties are heard."
    )
    minister_title = models.CharField(
        "who answers", max_length=40, default="Minister", help_text="An office, such as Mayor. Never a name."
    )
    minister = models.TextField(
        "their brief",
        max_length=400,
        default="You defend the proposal, and keep it workable and within its budget.",
    )
    other_votes = models.PositiveIntegerField(
        "votes for lists with no seat", default=0, help_text="They count towards a threshold."
    )
    quorum = models.PositiveSmallIntegerField(
        null=True,
        blank=True,
        validators=[MinValueValidator(1)],
        help_text="In seats. Empty for more than half.",
    )
    second_vote = models.BooleanField(
        "vote again after a tie, if anyone was absent", default=True, help_text="Any other tie fails."
    )
    interruptions = _allowance_field("interruptions by each party in each term", 2, 10)
    interruptions_a_speech = _allowance_field("interruptions of one speech", 2, 4)
    motions = _allowance_field("motions by each party", 1, 3)
    amendments = _allowance_field("amendments by each party", 1, 3)

    class Meta(Curated.Meta):
        verbose_name = "chamber"

    def copy_to(self, workspace: Workspace) -> "Chamber":
        copy = super().copy_to(workspace)
        for party in self.parties.all():
            party.pk = None
            party.chamber = copy
            party.save()
        return copy

    def snapshot(self) -> ChamberSnapshot:
        """A copy for a run to keep, which later edits do not reach. Refused if the chamber cannot sit."""
        parties = [party.snapshot(number) for number, party in enumerate(self.parties.all(), 1)]
        seats = [party.seats for party in parties]
        if problem := seating_problem(seats, self.quorum):
            raise ValidationError({"chamber": f"{self}: {problem}"})
        rules = {name: getattr(self, name) for name in StandingOrders.model_fields}
        rules["quorum"] = self.quorum or sum(seats) // 2 + 1
        copied = ChamberSnapshot.model_fields.keys() - {"parties", "rules"}
        fields = {name: getattr(self, name) for name in copied}
        return ChamberSnapshot(**fields, parties=parties, rules=StandingOrders(**rules))


def seating_problem(seats: list[int], quorum: int | None) -> str:
    """Why parties with these seats cannot sit, or nothing if they can."""
    if not 2 <= len(seats) <= MOST_PARTIES:
        return f"A chamber has from 2 to {MOST_PARTIES} parties, and this has {len(seats)}."
    if sum(seats) > MOST_SEATS:
        return f"A chamber has at most {MOST_SEATS:,} seats, and this has {sum(seats):,}."
    if quorum and quorum > sum(seats):
        return f"The quorum is more than its {sum(seats)} seats."
    return ""


class Party(models.Model):
    """A party or group in a chamber, with its seats and what it stands for."""

    chamber = models.ForeignKey(Chamber, models.CASCADE, related_name="parties")
    place = models.PositiveSmallIntegerField(
        default=0, help_text="Its place in the hemicycle, from the left."
    )
    name = models.CharField(max_length=40, help_text="A party or group. Never a person's name.")
    seats = models.PositiveSmallIntegerField(validators=[MinValueValidator(1)])
    votes = models.PositiveIntegerField(default=0, help_text="At the election. Only a threshold needs them.")
    coalition = models.BooleanField("in the coalition", default=False)
    colour = models.CharField(
        max_length=7, blank=True, validators=[RegexValidator(r"^#[0-9a-fA-F]{6}\Z", "Write it like #14537d.")]
    )
    outlook = models.TextField(max_length=400, help_text="What it stands for, as “You ...”.")
    style = models.TextField("speaking style", max_length=200, blank=True)
    positions = models.TextField("recorded positions", max_length=2_000, blank=True)
    aliases = models.CharField(
        "other names",
        max_length=200,
        blank=True,
        help_text="As in voting records and restrictions, with semicolons between.",
    )

    class Meta:
        ordering = ["place", "pk"]
        verbose_name_plural = "parties"

    def __str__(self) -> str:
        return self.name

    def snapshot(self, number: int) -> PartySnapshot:
        """A copy for a run to keep. `number` is its place from the left, counted from 1."""
        copied = PartySnapshot.model_fields.keys() - {"id", "colour", "aliases"}
        fields = {name: getattr(self, name) for name in copied}
        aliases = [each.strip() for each in self.aliases.split(";") if each.strip()]
        return PartySnapshot(
            **fields,
            id=f"p{number}",
            colour=self.colour or COLOURS[(number - 1) % len(COLOURS)],
            aliases=aliases,
        )
