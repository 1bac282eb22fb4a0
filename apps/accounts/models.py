from django.contrib.auth.models import AbstractUser
from django.db import models
from django.urls import reverse


class User(AbstractUser):
    """A superuser is a site admin: they run the site, and see bills only where they are a member."""


class Role(models.TextChoices):
    VIEWER = "viewer", "Viewer: reads bills, runs and reports"
    ANALYST = "analyst", "Analyst: also adds bills and starts runs"
    CURATOR = "curator", "Curator: edits pools and procedures, and sees no bills"
    OWNER = "owner", "Owner: all of these"


class Workspace(models.Model):
    name = models.CharField(max_length=100, help_text="An office or a team.")
    slug = models.SlugField(unique=True, help_text="Its short name in addresses and commands.")

    class Meta:
        ordering = ["name"]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("workspace", args=[self.slug])


class Membership(models.Model):
    workspace = models.ForeignKey(Workspace, models.CASCADE, related_name="memberships")
    user = models.ForeignKey(User, models.CASCADE, related_name="memberships")
    role = models.CharField(max_length=10, choices=Role.choices, default=Role.ANALYST)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["workspace", "user"], name="one_role_per_workspace")]

    def __str__(self) -> str:
        return f"{self.user} in {self.workspace}"


class ApiToken(models.Model):
    user = models.ForeignKey(User, models.CASCADE, related_name="tokens")
    digest = models.CharField(max_length=64, unique=True)
    created = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return f"Token of {self.created:%Y-%m-%d %H:%M}"


class AuditEntry(models.Model):
    """Names its subject by id alone, so that the log reveals nothing of a bill."""

    at = models.DateTimeField(auto_now_add=True)
    actor = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    workspace = models.ForeignKey(Workspace, models.SET_NULL, null=True, related_name="+")
    action = models.CharField(max_length=50)
    subject = models.CharField(max_length=100)

    def __str__(self) -> str:
        return f"{self.action} {self.subject}"
