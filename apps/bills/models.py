import uuid
from collections.abc import Sequence

from django.core.exceptions import ValidationError
from django.db import models
from django.shortcuts import get_object_or_404
from django.urls import reverse
from django.utils import timezone
from pydantic import TypeAdapter

from apps.accounts import access
from apps.accounts.fields import OrderedJSON
from apps.accounts.models import User, Workspace
from apps.bills.checking import CORRECTIONS, DOUBTS, RIVALS, Correction, RaisedDoubt
from apps.journal.models import JobSubject
from apps.reader.document import NOT_LAW, VERSION, Rival, Section, Wanted
from apps.reader.identity import FIRST_SECTIONS, Identity, identity_of
from apps.reader.languages import NAMES
from apps.reader.search import searchable

SECTION = TypeAdapter(Section)


class Bill(models.Model):
    """A text to deliberate on: an uploaded bill, a short policy or an open question.

    Its prints hold the words.
    """

    class Kind(models.TextChoices):
        BILL = "bill", "Bill"
        POLICY = "policy", "Short policy"
        QUESTION = "question", "Open question"

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    workspace = models.ForeignKey(Workspace, models.CASCADE, related_name="bills")
    kind = models.CharField(max_length=10, choices=Kind.choices, default=Kind.BILL)
    title = models.TextField()
    titled_by_user = models.BooleanField(default=False)
    chamber = models.CharField(max_length=30, blank=True)  # the name of a wording style; empty to guess it
    place = models.CharField(max_length=100, blank=True)  # staff's correction of what the print says
    number = models.CharField(max_length=50, blank=True)  # likewise
    brief = OrderedJSON(default=dict)  # what staff ask of every run on it, by setting
    private = models.BooleanField(default=False)
    confidential = models.BooleanField(default=False)  # it goes only to approved models, and never to the web
    members = models.ManyToManyField(User, related_name="private_bills")
    added_by = models.ForeignKey(User, models.PROTECT, related_name="+")
    created = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["-created"]

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return reverse("bill", args=[self.pk])

    @classmethod
    def visible_to(cls, user: User) -> models.QuerySet["Bill"]:
        return cls.objects.filter(access.readable_bills(user)).select_related("workspace")

    @classmethod
    def seen_by(cls, user: User, pk: object) -> "Bill":
        return get_object_or_404(cls.visible_to(user), pk=pk)

    @classmethod
    def unreadable(cls) -> models.Q:
        """The filter for failed uploads: bills with no print that was read, or is being read."""
        others = Print.objects.filter(bill=models.OuterRef("pk")).exclude(status=Print.Status.FAILED)
        return ~models.Q(models.Exists(others))

    @property
    def about(self) -> JobSubject:
        return JobSubject(self.pk, self.confidential)

    @property
    def identity(self) -> Identity:
        return self.identity_in(self.ready_print() or self.latest_print())

    def identity_in(self, print_: "Print") -> Identity:
        """Its jurisdiction and number as staff gave them, or else as that print does."""
        read = print_.identity
        return Identity(self.place or read.place, self.number or read.number)

    def hold(self) -> JobSubject:
        """Locks it until the transaction ends, so that it is not deleted or made confidential meanwhile.

        Locks are taken in this order: an experiment, bills, jobs. Rows of one kind go by their ids.
        """
        rows = Bill.objects.select_for_update(no_key=True).filter(pk=self.pk)
        confidential = rows.values_list("confidential", flat=True).first()
        if confidential is None:
            raise ValidationError("This bill has just been deleted.")
        self.confidential = confidential
        return self.about

    def latest_print(self) -> "Print":
        """A reprint that could not be read does not take the place of one that was."""
        accepted = [each for each in self.prints.all() if each.accepted]
        return max(accepted, key=lambda each: (each.status != Print.Status.FAILED, each.current_since))

    def ready_print(self) -> "Print | None":
        return self.ready_prints().first()

    def ready_prints(self) -> models.QuerySet["Print"]:
        """Those that are neither held nor withdrawn, with the current one first."""
        ready = self.prints.filter(status=Print.Status.READY, standing=Print.Standing.ACCEPTED)
        return ready.order_by("-current_since")

    def current_prints(self) -> set["Print"]:
        """One for each language that it has been read in."""
        return {each.current() for each in self.ready_prints()}

    def held_print(self) -> "Print | None":
        return next((each for each in self.prints.all() if each.standing == Print.Standing.HELD), None)


def stored_name(instance: "ReadableFile", filename: str) -> str:
    """Even a draft's file name can be secret, so none goes on the disk."""
    return f"{instance._meta.model_name}s/{instance.pk}"


class ReadableFile(models.Model):
    """A stored file, and how far the reader has come with it."""

    class Status(models.TextChoices):
        READING = "reading"
        READY = "ready"
        FAILED = "failed"

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    file = models.FileField(upload_to=stored_name)
    file_name = models.CharField(max_length=255)
    sha256 = models.CharField(max_length=64, db_index=True)
    created = models.DateTimeField(auto_now_add=True)

    status = models.CharField(max_length=10, choices=Status.choices, default=Status.READING, db_index=True)
    error = models.TextField(blank=True)
    attempts = models.PositiveSmallIntegerField(default=0)
    lease_until = models.DateTimeField(default=timezone.now)
    pages = models.PositiveIntegerField(null=True)
    pages_read = models.PositiveIntegerField(default=0)
    warnings = OrderedJSON(default=list)
    reader_version = models.PositiveSmallIntegerField(null=True)
    wanted_language = models.CharField(max_length=2, blank=True)
    language = models.CharField(max_length=2, blank=True)

    class Meta:
        abstract = True

    @property
    def wanted(self) -> Wanted:
        return Wanted(self.wanted_language)


class Print(ReadableFile):
    """One version of a bill, as read once. Its reading never changes, so citations keep their meaning."""

    class Standing(models.TextChoices):
        ACCEPTED = "accepted"
        HELD = "held"  # little of it matches, so it changes nothing until staff confirm it
        WITHDRAWN = "withdrawn"

    bill = models.ForeignKey(Bill, models.CASCADE, related_name="prints")
    title = models.TextField(blank=True)  # what the bill is called while this print is the current one
    standing = models.CharField(max_length=10, choices=Standing.choices, default=Standing.ACCEPTED)
    match = models.FloatField(null=True)  # the share of wording in common with the print before
    current_since = models.DateTimeField(default=timezone.now)  # when it last became the current one
    languages = OrderedJSON(default=list)
    drawable = models.BooleanField(default=False)
    turns = OrderedJSON(default=dict)
    stored_identity = OrderedJSON(null=True)  # None if an earlier version read it
    stored_doubts = OrderedJSON(default=list)
    stored_rivals = OrderedJSON(default=list)
    stored_corrections = OrderedJSON(default=list)  # all that it has, the oldest first
    wanted_numbering = models.CharField(max_length=100, blank=True)  # that of a rival which staff chose
    based_on = models.ForeignKey(
        "self", models.SET_NULL, null=True, related_name="+"
    )  # what undoing restores

    def __str__(self) -> str:
        return self.file_name

    @classmethod
    def seen_by(cls, user: User, pk: object) -> "Print":
        prints = cls.objects.filter(bill__in=Bill.visible_to(user))
        return get_object_or_404(prints.select_related("bill__workspace"), pk=pk)

    def earlier(self) -> "Print | None":
        """The print to compare it with."""
        before = self.bill.ready_prints().filter(created__lt=self.created)
        return next((each for each in before if not each.translates(self)), None)

    def current(self) -> "Print":
        """The bill's current print in this one's language, which is where amendments to this one belong."""
        ready = list(self.bill.ready_prints())
        return next((each for each in ready if not each.translates(self)), ready[0])

    def replaced(self) -> "Print | None":
        """The print that would stand if this one's file were withdrawn."""
        return self.bill.ready_prints().exclude(file=self.file.name).first()

    def readings(self) -> models.QuerySet["Print"]:
        """Of this one's file, in any language and by any version of the reader."""
        return self.bill.ready_prints().filter(file=self.file.name)

    def translates(self, other: "Print") -> bool:
        """Whether this is one language of a file that also has the other's."""
        return self.language != other.language and other.language in self.languages

    @property
    def identity(self) -> Identity:
        if self.stored_identity:
            return Identity(*self.stored_identity)
        return identity_of(row.section() for row in self.sections.exclude(kind="contents")[:FIRST_SECTIONS])

    @property
    def wanted(self) -> Wanted:
        return Wanted(self.wanted_language, self.wanted_numbering)

    @property
    def doubts(self) -> list[RaisedDoubt]:
        return DOUBTS.validate_python(self.stored_doubts)

    @property
    def open_doubts(self) -> list[str]:
        """The words of those that nobody has settled."""
        return [each.text for each in self.doubts if not each.settled_by]

    @property
    def rivals(self) -> list[Rival]:
        return RIVALS.validate_python(self.stored_rivals)

    @property
    def corrections(self) -> list[Correction]:
        return CORRECTIONS.validate_python(self.stored_corrections)

    @property
    def undone(self) -> bool:
        """Whether it is a correction that staff took back, while its file stands."""
        return self.withdrawn and self.based_on is not None and self.readings().exists()

    @property
    def accepted(self) -> bool:
        return self.standing == self.Standing.ACCEPTED

    @property
    def withdrawn(self) -> bool:
        return self.standing == self.Standing.WITHDRAWN

    @property
    def superseded(self) -> bool:
        """By another file or a better reading. Reading its other language does not count."""
        newest = self.bill.ready_print()
        return newest is not None and (newest.file != self.file or self.current() != self)

    @property
    def language_name(self) -> str:
        return NAMES.get(self.language, self.language)

    @property
    def outdated(self) -> bool:
        """Whether reading the file again might find more."""
        unread = self.pages_read < (self.pages or 0)
        return self.status == self.Status.READY and (self.reader_version != VERSION or unread)

    @property
    def other_languages(self) -> list[tuple[str, str]]:
        return [(code, NAMES[code]) for code in self.languages if code != self.language]

    def read_sections(self) -> Sequence[Section]:
        return [SECTION.validate_json(text) for text in self.sections.values_list("content", flat=True)]


class StoredSection(models.Model):
    """A section of a reading. The other columns are derived from `content`, for the outline and search."""

    print = models.ForeignKey(Print, models.CASCADE, related_name="sections", db_index=False)
    position = models.PositiveIntegerField()
    key = models.TextField()
    kind = models.CharField(max_length=20)
    label = models.TextField()
    heading = models.TextField(blank=True)
    within = OrderedJSON(default=list)
    page = models.PositiveIntegerField(null=True)
    words = models.PositiveIntegerField()
    content = models.TextField()
    text = models.TextField()  # folded for searching
    rests_on = models.TextField(blank=True)  # the keys of sections that it links to, between spaces

    class Meta:
        ordering = ["position"]
        constraints = [models.UniqueConstraint(fields=["print", "key"], name="one_section_per_key")]

    def __str__(self) -> str:
        return self.label

    @classmethod
    def of(cls, print_: Print, position: int, section: Section) -> "StoredSection":
        linked = {link.section for passage in section.passages for link in passage.links}
        return cls(
            print=print_,
            position=position,
            key=section.key,
            kind=section.kind,
            label=section.label,
            heading=section.heading or "",
            within=list(section.within),
            page=section.start.page,
            words=len(section.text.split()),
            text=searchable(section),
            rests_on=" ".join(["", *sorted(linked), ""]),
            content=SECTION.dump_json(section, exclude_defaults=True).decode(),
        )

    @property
    def is_law(self) -> bool:
        return self.kind not in NOT_LAW

    def section(self) -> Section:
        return SECTION.validate_json(self.content)
