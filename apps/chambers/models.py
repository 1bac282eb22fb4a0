from django.core.exceptions import ValidationError
from django.core.validators import MaxValueValidator, MinValueValidator, RegexValidator
from django.db import models
from django.shortcuts import get_object_or_404
from django.urls import reverse

from apps.accounts import access
from apps.accounts.curated import Publishable
from apps.accounts.fields import OrderedJSON
from apps.accounts.models import User, Workspace
from apps.chambers.import_report import ImportReport
from apps.chambers.snapshot import LANGUAGES, ChamberSnapshot, PartySnapshot, PastRollCall, StandingOrders

MOST_PARTIES = 30
MOST_SEATS = 1_000
COLOURS = ("#14537d", "#b5452a", "#3f7d3a", "#8a5aa8", "#c08a1a", "#2a8c8c", "#a83c6b", "#6b6b6b")


def _allowance_field(name: str, default: int, most: int) -> "models.PositiveSmallIntegerField[int, int]":
    return models.PositiveSmallIntegerField(name, default=default, validators=[MaxValueValidator(most)])


class Chamber(Publishable):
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
    has_government = models.BooleanField(
        "a government answers to it",
        default=True,
        help_text="Clear this for a congress or a committee. Its coalition is then called the majority.",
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

    class Meta(Publishable.Meta):
        verbose_name = "chamber"

    def get_absolute_url(self) -> str:
        return reverse("chamber-page", args=[self.pk])

    @classmethod
    def visible_to(cls, user: User) -> models.QuerySet["Chamber"]:
        return cls.objects.filter(access.usable_by(user)).select_related("workspace")

    @classmethod
    def seen_by(cls, user: User, pk: object) -> "Chamber":
        return get_object_or_404(cls.visible_to(user), pk=pk)

    @property
    def imported(self) -> "RollCallImport | None":
        return RollCallImport.objects.filter(chamber=self.pk).first()

    def check_ready(self) -> None:
        if problem := seating_problem([party.seats for party in self.parties.all()], self.quorum):
            raise ValidationError(problem)

    def copy_to(self, workspace: Workspace) -> "Chamber":
        copy = super().copy_to(workspace)
        copies: dict[int | None, Party] = {}
        for party in Party.objects.filter(chamber=self):
            copies[party.pk] = party
            party.pk = None
            party.chamber = copy
            party.save()
        legislators = list(Legislator.objects.filter(chamber=self))
        for each in legislators:
            each.pk, each.chamber = None, copy
            each.bloc = copies.get(each.bloc_id)
        Legislator.objects.bulk_create(legislators)
        if imported := self.imported:
            imported.pk, imported.chamber = None, copy
            imported.save()
        return copy

    def snapshot(self) -> ChamberSnapshot:
        """A copy for a run to keep, which later edits do not reach. Refused if the chamber cannot sit."""
        rows = list(self.parties.all())
        parties = [party.snapshot(number) for number, party in enumerate(rows, 1)]
        seats = [party.seats for party in parties]
        if problem := seating_problem(seats, self.quorum):
            raise ValidationError({"chamber": f"{self}: {problem}"})
        rules = {name: getattr(self, name) for name in StandingOrders.model_fields}
        rules["quorum"] = self.quorum or sum(seats) // 2 + 1
        copied = ChamberSnapshot.model_fields.keys() - {
            "parties",
            "rules",
            "of_blocs",
            "address",
            "roll_calls",
        }
        fields = {name: getattr(self, name) for name in copied}
        if imported := self.imported:
            tallies = {party.id: row.tallies for party, row in zip(parties, rows, strict=True) if row.tallies}
            fields |= {"of_blocs": True, "address": self.get_absolute_url()}
            fields["roll_calls"] = imported.roll_calls_with(tallies)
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
    tallies = OrderedJSON(default=list, editable=False)  # its yeas and nays on each imported roll call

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


class RollCallImport(models.Model):
    """What an import found in a chamber's roll calls, and those of them that its blocs can look up."""

    chamber = models.OneToOneField(Chamber, models.CASCADE, related_name="+")
    stored_report = OrderedJSON()
    subjects = OrderedJSON()  # the date and the subject of each roll call, as in each party's `tallies`
    as_made = models.CharField(max_length=64)  # a digest of what the import wrote, which shows later edits
    created = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return f"Roll calls of {self.chamber}"

    @property
    def report(self) -> ImportReport:
        return ImportReport.model_validate(self.stored_report)

    def roll_calls_with(self, tallies: dict[str, list[tuple[int, int]]]) -> list[PastRollCall]:
        return [
            PastRollCall(
                date=date, subject=subject, tallies={key: own[place] for key, own in tallies.items()}
            )
            for place, (date, subject) in enumerate(self.subjects)
        ]


class Legislator(models.Model):
    """A real member of an imported chamber. No run is given one, so no model hears of them."""

    chamber = models.ForeignKey(Chamber, models.CASCADE, related_name="legislators")
    bloc = models.ForeignKey(Party, models.SET_NULL, null=True, related_name="legislators")
    name = models.CharField(max_length=100)
    party = models.CharField(max_length=40)
    district = models.CharField(max_length=60, blank=True)

    class Meta:
        ordering = ["pk"]  # they are stored by surname

    def __str__(self) -> str:
        return f"{self.name} ({self.district})" if self.district else self.name
