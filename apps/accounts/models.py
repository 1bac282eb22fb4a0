from typing import Any

from django.contrib.auth.models import AbstractUser
from django.core.exceptions import ValidationError
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models, transaction
from django.urls import reverse

from apps.accounts.locking import lock_people


class User(AbstractUser):
    """Someone with an account. A superuser is a site admin, who sees bills only where they are a member."""

    def save(self, *args: Any, **options: Any) -> None:
        only = options.get("update_fields")
        if only and "username" not in only:
            super().save(*args, **options)
            return
        with transaction.atomic():
            lock_people()
            self.check_name()
            super().save(*args, **options)

    def clean(self) -> None:
        super().clean()
        if self.username:  # a form leaves out one that it has refused
            self.check_name()

    def check_name(self) -> None:
        """Signing in ignores capitals, so a new name must differ from every other in more than those.

        No constraint could say so: a database may hold such a pair, and SQLite folds only ASCII.
        """
        if User.objects.filter(pk=self.pk, username=self.username).exists():
            return
        others = User.objects.exclude(pk=self.pk).values_list("username", flat=True)
        if self.username.casefold() in {name.casefold() for name in others}:
            raise ValidationError({"username": "Someone has that name already, in these or other capitals."})


class Role(models.TextChoices):
    """What a member is in a workspace. `access.Ability` says what each role may do."""

    VIEWER = "viewer", "Viewer: reads bills, runs and reports"
    ANALYST = "analyst", "Analyst: also adds bills and starts runs"
    CURATOR = "curator", "Curator: edits pools and procedures, and sees no bills"
    OWNER = "owner", "Owner: all of these"


class Workspace(models.Model):
    """An office or a team, with its own members, bills and budget."""

    name = models.CharField(max_length=100, help_text="An office or a team.")
    slug = models.SlugField(unique=True, help_text="Its short name in addresses and commands.")
    budget = models.FloatField(
        "monthly budget",
        null=True,
        blank=True,
        validators=[MinValueValidator(0), MaxValueValidator(10**9)],
        help_text="US dollars in a calendar month (UTC). Runs pause when it is spent. Empty for no limit.",
    )
    keep_days = models.PositiveIntegerField(
        "days to keep an idle bill",
        null=True,
        blank=True,
        validators=[MinValueValidator(1), MaxValueValidator(36_500)],
        help_text="A bill with no new print, run, export or desk work for this long is deleted for good, "
        "within the hour if it is idle already. Empty to keep them all.",
    )

    class Meta:
        ordering = ["name"]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("workspace", args=[self.slug])


class Membership(models.Model):
    """One user's role in one workspace."""

    workspace = models.ForeignKey(Workspace, models.CASCADE, related_name="memberships")
    user = models.ForeignKey(User, models.CASCADE, related_name="memberships")
    role = models.CharField(max_length=10, choices=Role.choices, default=Role.ANALYST)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["workspace", "user"], name="one_role_per_workspace")]

    def __str__(self) -> str:
        return f"{self.user} in {self.workspace}"


class Invitation(models.Model):
    """A link that lets one person join a workspace. Only a hash of its token is kept."""

    workspace = models.ForeignKey(Workspace, models.CASCADE, related_name="invitations")
    role = models.CharField(max_length=10, choices=Role.choices, default=Role.ANALYST)
    guest = models.CharField("Who is it for?", max_length=100, help_text="A name, to remind you.")
    digest = models.CharField(max_length=64, unique=True)
    host = models.ForeignKey(User, models.CASCADE, related_name="+")
    expires = models.DateTimeField()

    def __str__(self) -> str:
        return f"Invitation to {self.workspace}"


class ApiToken(models.Model):
    """A secret with which a script acts as its user. Only its hash is kept."""

    user = models.ForeignKey(User, models.CASCADE, related_name="tokens")
    name = models.CharField("What is the token for?", max_length=100)
    digest = models.CharField(max_length=64, unique=True)
    created = models.DateTimeField(auto_now_add=True)
    used = models.DateField(null=True)

    def __str__(self) -> str:
        return f"Token of {self.created:%Y-%m-%d %H:%M}"


class Spending(models.Model):
    """A workspace's spending in one month. Kept apart from its calls, so deleting a bill refunds nothing."""

    workspace = models.ForeignKey(Workspace, models.CASCADE, related_name="spending")
    month = models.CharField(max_length=7)
    dollars = models.FloatField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["workspace", "month"], name="one_sum_per_month")]

    def __str__(self) -> str:
        return f"{self.workspace} in {self.month}"


class Receipt(models.Model):
    """What a request started, in case it is sent again."""

    id = models.CharField(max_length=64, primary_key=True)
    asked = models.CharField(max_length=64)
    started = models.CharField(max_length=36)
    at = models.DateTimeField(auto_now_add=True, db_index=True)

    def __str__(self) -> str:
        return self.started


class AuditEntry(models.Model):
    """One thing that someone did. A bill, and all that comes of one, is named by its id alone."""

    at = models.DateTimeField("time", auto_now_add=True, db_index=True)
    actor = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    workspace = models.ForeignKey(Workspace, models.SET_NULL, null=True, related_name="+")
    action = models.CharField(max_length=50)
    subject = models.CharField(max_length=100)
    name = models.CharField(max_length=200, blank=True)  # the subject's at the time, if it may be shown
    person = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")  # to whom it was done
    detail = models.TextField(blank=True)

    class Meta:
        verbose_name = "audit log entry"
        verbose_name_plural = "audit log entries"

    def __str__(self) -> str:
        return f"Entry {self.pk}"
