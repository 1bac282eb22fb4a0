"""What `import_pool` and `export_pool` share."""

from django.core.management.base import CommandError

from apps.accounts.models import Workspace


def workspace_named(slug: str) -> Workspace | None:
    """The workspace with this slug, or with no slug None, which stands for the whole site."""
    if slug and not Workspace.objects.filter(slug=slug).exists():
        known = ", ".join(Workspace.objects.values_list("slug", flat=True)) or "none"
        raise CommandError(f"There is no workspace “{slug}”. There are: {known}.")
    return Workspace.objects.get(slug=slug) if slug else None
