import datetime
import uuid
from typing import Any, NamedTuple

from django.db import models
from django.utils import timezone

from apps.accounts.fields import OrderedJSON
from apps.accounts.models import User, Workspace
from apps.journal.interface import Tier
from apps.llm.interface import ModelSpec
from apps.llm.replies import CUT_OFF, RECITED


class Status(models.TextChoices):
    """The state that a job is in."""

    QUEUED = "queued"
    RUNNING = "running"
    PAUSED = "paused"
    FINISHED = "finished"
    FAILED = "failed"
    CANCELLED = "cancelled"


SETTING = "setting"  # the kind of event that records an adjustable setting as it was read
SHELVED = datetime.datetime(9000, 1, 1, tzinfo=datetime.UTC)  # as a lease, it keeps every worker off
AT_ITS_CAP = "Raise the cap to go on."
ACTIVE = (Status.QUEUED, Status.RUNNING)


class JobSubject(NamedTuple):
    """The bill whose words a job carries."""

    bill: uuid.UUID | None = None
    confidential: bool = False


class Job(models.Model):
    """A piece of work that calls models. This row is the truth: a queued task only says to look at it."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    workspace = models.ForeignKey(Workspace, models.CASCADE, null=True, related_name="jobs")  # or the site's
    started_by = models.ForeignKey(User, models.PROTECT, related_name="+")
    bill = models.UUIDField(null=True, db_index=True)  # no foreign key, as the journal lies below bills
    confidential = models.BooleanField(default=False)
    kind = models.CharField(max_length=30)
    queue = models.CharField(max_length=20)
    tiers = OrderedJSON()
    seed = models.BigIntegerField()
    managed = models.BooleanField(default=False)  # something else decides when it runs, and its caps
    take = models.PositiveSmallIntegerField(default=0)  # varies the model's own sampling, and no other draw
    concurrency = models.PositiveIntegerField()
    adjustments = OrderedJSON(default=dict)  # settings changed since the start
    max_cost = models.FloatField(null=True)  # US dollars, like every sum here
    max_calls = models.PositiveIntegerField(null=True)
    recorded = models.BooleanField(default=False)  # it was run elsewhere, and ships as an example
    forked_from = models.ForeignKey("self", models.SET_NULL, null=True, related_name="forks")
    # A job that did this one's first steps beforehand. Its answers are reused where they match.
    prepared_by = models.ForeignKey("self", models.SET_NULL, null=True, related_name="+")

    status = models.CharField(max_length=10, choices=Status.choices, default=Status.QUEUED)
    reason = models.TextField(blank=True)
    offered = models.CharField(max_length=50, blank=True)  # the setting that it has paused for
    outdated = models.BooleanField(default=False)  # an upgrade changed its prompts, so only a fork can go on
    smaller_window = models.PositiveIntegerField(null=True)  # for a fork, after a prompt did not fit
    pausing = models.BooleanField(default=False)
    note = models.TextField(blank=True)
    answered = models.PositiveIntegerField(default=0)
    failed = models.PositiveIntegerField(default=0)
    sent = models.PositiveIntegerField(default=0)  # with repairs, and without what a fork took over
    estimated = models.PositiveIntegerField(default=0)
    spent = models.FloatField(default=0)
    set_aside = models.FloatField(default=0)  # of the workspace's budget, for the calls in flight
    input_tokens = models.PositiveBigIntegerField(default=0)
    cached_tokens = models.PositiveBigIntegerField(default=0)
    output_tokens = models.PositiveBigIntegerField(default=0)
    last_seq = models.PositiveIntegerField(default=0)

    # Each claim raises the epoch, and a write by the holder of an older one is refused.
    epoch = models.PositiveIntegerField(default=0)
    worker = models.CharField(max_length=16, blank=True)  # the last to claim it
    lease_until = models.DateTimeField(default=timezone.now)
    fruitless_claims = models.PositiveIntegerField(default=0)  # claims in a row with no call stored
    queued = models.DateTimeField(default=timezone.now)
    created = models.DateTimeField(auto_now_add=True, db_index=True)
    ended = models.DateTimeField(null=True)

    class Meta:
        indexes = [models.Index(fields=["status", "queue"])]

    def __str__(self) -> str:
        return f"{self.kind} {self.pk}"

    @property
    def specs(self) -> dict[Tier, ModelSpec]:
        return {tier: ModelSpec.stored(fields) for tier, fields in self.tiers.items()}

    @property
    def about(self) -> JobSubject:
        return JobSubject(self.bill, self.confidential)

    @property
    def result_data(self) -> Any:
        """None until it has finished."""
        return Result.objects.filter(job_id=self.pk).values_list("data", flat=True).first()

    @property
    def in_two_steps(self) -> bool:
        return self.specs["cheap"].two_step

    @property
    def trial(self) -> bool:
        return any(spec.trial for spec in self.specs.values())

    @property
    def priced(self) -> bool:
        return all(spec.price for spec in self.specs.values())

    @property
    def cost(self) -> float | None:
        """Dollars spent, or None if a price is unknown.

        It is rounded far below any price per token, so that the order of adding cannot tip the figure shown.
        """
        return round(self.spent, 10) if self.priced else None

    @property
    def active(self) -> bool:
        return self.status in ACTIVE

    @property
    def shelved(self) -> bool:
        """Whether it waits for its experiment to release it."""
        return self.status == Status.QUEUED and self.lease_until == SHELVED

    @property
    def capped(self) -> bool:
        return self.can_resume and self.reason.endswith(AT_ITS_CAP)

    @property
    def can_pause(self) -> bool:
        return self.active and not (self.pausing or self.shelved)

    @property
    def can_resume(self) -> bool:
        return self.status == Status.PAUSED and not self.outdated

    @property
    def can_continue_as_fork(self) -> bool:
        return self.status == Status.PAUSED and (self.outdated or self.smaller_window is not None)

    @property
    def can_cancel(self) -> bool:
        return self.active or self.status == Status.PAUSED


class UnseenStop(models.Model):
    """A note that a job has stopped, and that whoever started it has not looked since."""

    job = models.OneToOneField(Job, models.CASCADE, primary_key=True)
    user = models.ForeignKey(User, models.CASCADE, related_name="+")
    at = models.DateTimeField(default=timezone.now)
    mailed = models.BooleanField(default=False)

    def __str__(self) -> str:
        return f"Unseen stop of {self.job_id}"


class Result(models.Model):
    """A finished job's result. It is apart from the job's row, which is written many times a second."""

    job = models.OneToOneField(Job, models.CASCADE, primary_key=True)
    data = OrderedJSON()

    def __str__(self) -> str:
        return f"Result of {self.job_id}"


class Part(models.Model):
    """Detail of a result that is too large to hold in memory, or to load for a page."""

    job = models.ForeignKey(Job, models.CASCADE, related_name="parts", db_index=False)
    key = models.TextField()
    json = models.TextField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["job", "key"], name="one_part_per_key")]

    def __str__(self) -> str:
        return self.key


class CallOutcome(models.TextChoices):
    """How a call to a model or a tool ended."""

    ANSWERED = "answered"
    REFUSED = "refused"
    MALFORMED = "malformed"  # asked once more, under a key of its own
    UNUSABLE = "unusable"
    UNREAD = "unread"  # the server cut the prompt; it is asked again when the job goes on
    DONE = "done"  # this and the next are a tool's
    FAILED = "failed"


class Call(models.Model):
    """One question to a model, or one use of a tool, with its reply and its cost."""

    job = models.ForeignKey(Job, models.CASCADE, related_name="calls")
    key = models.TextField()
    digest = models.CharField(max_length=64)
    model = models.TextField()
    tool = models.CharField(max_length=30, blank=True)  # instead of a model; its task and reply are JSON
    system = models.TextField()
    shared = models.TextField()
    task = models.TextField()
    speaker = models.TextField(blank=True)
    sources = OrderedJSON(default=list)
    reply = models.TextField()
    outcome = models.CharField(max_length=10, choices=CallOutcome.choices)
    problem = models.TextField(blank=True)
    attempts = models.PositiveSmallIntegerField(default=0)  # 0 for an answer that a fork took over
    input_tokens = models.PositiveIntegerField(default=0)
    cached_tokens = models.PositiveIntegerField(default=0)
    output_tokens = models.PositiveIntegerField(default=0)
    estimated = models.BooleanField(default=False)  # its tokens, as the server gave no count
    cost = models.FloatField(default=0)
    seconds = models.FloatField(default=0)
    at = models.DateTimeField(default=timezone.now)

    set_aside = 0.0  # of the workspace's budget, which its commit gives back; not stored

    class Meta:
        constraints = [models.UniqueConstraint(fields=["job", "key"], name="one_call_per_key")]

    def __str__(self) -> str:
        return self.key

    @property
    def why_unused(self) -> str:
        """For staff. A malformed reply's `problem` is worded for the model, which is told it."""
        if self.outcome == CallOutcome.REFUSED:
            return "The model declined to answer."
        if self.outcome not in (CallOutcome.MALFORMED, CallOutcome.UNUSABLE):
            return ""
        if self.problem.startswith(CUT_OFF):
            return "The reply was cut off. A site admin can give the model more room to think."
        if self.problem == RECITED:
            return "The provider blocked the reply for reprinting published text."
        return "The reply was not in the form that was asked for. If that is common, choose a stronger model."


class Event(models.Model):
    """One thing that happened in a job, numbered in order, for live pages and the API."""

    job = models.ForeignKey(Job, models.CASCADE, related_name="events", db_index=False)
    seq = models.PositiveIntegerField()
    key = models.TextField()
    kind = models.CharField(max_length=30)
    data = OrderedJSON()
    at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["job", "seq"], name="one_event_per_seq"),
            models.UniqueConstraint(fields=["job", "key"], name="one_event_per_key"),
        ]

    def __str__(self) -> str:
        return self.key
