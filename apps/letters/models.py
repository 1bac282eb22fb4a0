import hashlib

from django.db import models
from django.db.models import Q
from django.shortcuts import get_object_or_404
from django.urls import reverse
from django.utils.text import Truncator

from apps.accounts.fields import OrderedJSON
from apps.accounts.models import User
from apps.bills.models import Bill, Print, ReadableFile
from apps.journal.models import ACTIVE, Job, Status
from apps.letters.limits import LONGEST_NAME
from apps.letters.sentences import after_ticked_position
from apps.personas.persona import Member
from apps.procedures.letters import STANCE_WORDS, Letters
from apps.text.shortening import shortened

OPENING_WORDS = 8  # by which a form letter is known


class LetterJob(models.Model):
    """A model's reading of letters, to find the positions that they take on one print."""

    job = models.OneToOneField(Job, models.CASCADE, primary_key=True)
    print = models.ForeignKey(Print, models.CASCADE, related_name="letter_jobs")
    title = models.TextField()
    total = models.PositiveIntegerField()  # texts that it was given
    done = models.PositiveIntegerField(default=0)  # whether or not the model gave an answer

    class Meta:
        ordering = ["-job__created"]
        verbose_name = "reading of letters"

    def __str__(self) -> str:
        return f"Reading of letters {str(self.pk)[:8]}"

    def get_absolute_url(self) -> str:
        return reverse("letters", args=[self.print.bill_id])

    @classmethod
    def of(cls, bill: Bill) -> models.QuerySet["LetterJob"]:
        return cls.objects.filter(print__bill=bill).select_related("job", "print")

    @classmethod
    def under_way(cls, bill: Bill) -> "LetterJob | None":
        return cls.of(bill).filter(job__status__in=[*ACTIVE, Status.PAUSED]).first()

    @classmethod
    def visible_to(cls, user: User) -> models.QuerySet["LetterJob"]:
        return cls.objects.filter(print__bill__in=Bill.visible_to(user))

    def members(self) -> list[Member]:
        """No persona takes part. The trace asks this of every job."""
        return []


class Letter(ReadableFile):
    """A letter, a testimony or a spreadsheet's comment; or else the words that a form letter's copies share.

    `status` says whether its file gave any text, and `progress` whether that has been read for positions.
    """

    class Progress(models.TextChoices):
        WAITING = "waiting"
        UNREAD = "unread"  # a model was asked, and gave no usable answer
        READ = "read"

    bill = models.ForeignKey(Bill, models.CASCADE, related_name="letters")
    row = models.PositiveIntegerField(null=True)  # in its spreadsheet
    reference = models.CharField(max_length=LONGEST_NAME, blank=True)
    writer = models.CharField(max_length=LONGEST_NAME, blank=True)
    organisation = models.CharField(max_length=LONGEST_NAME, blank=True)
    senders = models.PositiveIntegerField(default=1)  # more for a petition, and 0 for a form letter
    text = models.TextField(blank=True)  # it never changes, so places in it stay true

    is_form = models.BooleanField(default=False)
    form = models.ForeignKey("self", models.CASCADE, null=True, related_name="copies")
    own_words = OrderedJSON(default=list)  # the places in a copy of sentences that its form letter lacks
    left_out = OrderedJSON(default=list)  # the places in the form letter of sentences that this copy lacks
    stands_alone = models.BooleanField(default=False)  # staff have said that it is no copy

    progress = models.CharField(max_length=10, choices=Progress.choices, default=Progress.WAITING)
    problem = models.TextField(blank=True)
    read_in = models.ForeignKey(LetterJob, models.SET_NULL, null=True, related_name="letters")
    seat = models.CharField(max_length=60, blank=True)  # the name under which runs seat it, if they do

    class Meta:
        ordering = ["created", "row", "id"]

    def __str__(self) -> str:
        if self.is_form:
            opening = Truncator(self.text[after_ticked_position(self.text) :]).words(OPENING_WORDS, "…")
            return f"Form letter that begins “{shortened(opening, LONGEST_NAME)}”"
        return self.organisation or self.writer or self.source

    def get_absolute_url(self) -> str:
        return reverse("letter", args=[self.bill_id, self.pk])

    @classmethod
    def on(cls, bill: Bill, pk: object) -> "Letter":
        return get_object_or_404(bill.letters.select_related("form", "read_in"), pk=pk)

    @property
    def source(self) -> str:
        return self.reference or (f"{self.file_name}, row {self.row}" if self.row else self.file_name)

    @property
    def own_sentences(self) -> list[str]:
        """Those of a copy that its form letter lacks."""
        return [" ".join(self.text[start:end].split()) for start, end in self.own_words]

    @property
    def state(self) -> str:
        """One of `STATES`. A copy is not read until its form letter is."""
        if self.status != self.Status.READY:
            return "opening" if self.status == self.Status.READING else "unreadable"
        own = {self.progress, self.form.progress if self.form else self.progress}
        return next(str(each) for each in ("unread", "waiting", "read") if each in own)


def _at(progress: str) -> Q:
    return Q(status=Letter.Status.READY) & (Q(progress=progress) | Q(form__progress=progress))


# What `Letter.state` says, as queries.
STATES = {
    "read": Q(status=Letter.Status.READY, progress="read") & (Q(form=None) | Q(form__progress="read")),
    "waiting": _at("waiting") & ~Q(progress="unread") & (Q(form=None) | ~Q(form__progress="unread")),
    "unread": _at("unread"),
    "opening": Q(status=Letter.Status.READING),
    "unreadable": Q(status=Letter.Status.FAILED),
}


class Position(models.Model):
    """What a letter says of one section of one print, or of the bill as a whole."""

    letter = models.ForeignKey(Letter, models.CASCADE, related_name="positions")
    print = models.ForeignKey(Print, models.CASCADE, related_name="+")
    section = models.TextField(blank=True)  # its key; empty for the whole bill
    stance = models.CharField(max_length=10, choices=list(STANCE_WORDS.items()))
    asks = models.TextField(blank=True)
    start = models.PositiveIntegerField()  # of the quotation, in the letter's text
    end = models.PositiveIntegerField()
    quotation = models.TextField()
    doubt = models.TextField(blank=True)  # it counts nowhere until staff have looked
    call = models.TextField(blank=True)  # the key of the model's answer
    checked_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    changed = models.DateTimeField(auto_now=True)

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return f"Position {self.pk}"

    def quote(self, start: int, end: int) -> None:
        """The only way in which a position gets its quotation, so that it is always the letter's words."""
        self.start, self.end = start, end
        self.quotation = " ".join(self.letter.text[start:end].split())


class FrozenLetters(models.Model):
    """The letters as a run was given them. Runs that were given the same share one row."""

    id = models.CharField(primary_key=True, max_length=64)
    bill = models.ForeignKey(Bill, models.CASCADE, related_name="+")
    content = models.TextField()

    def __str__(self) -> str:
        return self.id

    @classmethod
    def of(cls, bill: Bill, letters: Letters) -> "FrozenLetters | None":
        if not letters.received:
            return None
        content = letters.model_dump_json()
        digest = hashlib.sha256(f"{bill.pk}{content}".encode()).hexdigest()
        return cls.objects.get_or_create(pk=digest, defaults={"bill": bill, "content": content})[0]

    def letters(self) -> Letters:
        return Letters.model_validate_json(self.content)
