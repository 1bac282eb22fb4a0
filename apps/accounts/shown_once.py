"""Carries a new secret across a redirect, so that reloading the page that shows it makes no second one."""

from django.http import HttpRequest

from apps.accounts.stored_secrets import cipher


def keep(request: HttpRequest, secret: str) -> None:
    """For the next request to the same page. It is encrypted, as sessions are in the database."""
    request.session[f"secret for {request.path}"] = cipher("shown-once").encrypt(secret.encode()).decode()


def take(request: HttpRequest) -> str:
    sealed = request.session.pop(f"secret for {request.path}", "")
    return cipher("shown-once").decrypt(sealed).decode() if sealed else ""
