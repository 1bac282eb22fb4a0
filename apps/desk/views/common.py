"""What the desk's pages share."""

from typing import Any

from django.forms import BaseForm
from django.http import HttpRequest

from apps.accounts import access
from apps.accounts.access import Ability, actor_of
from apps.bills.models import Bill


def bill_context(request: HttpRequest, bill: Bill, *, working: bool = False) -> dict[str, Any]:
    """The context that every page of the desk has. With `working`, a viewer is refused."""
    if working:
        access.require(actor_of(request), Ability.WORK, bill.workspace_id)
    may_work = access.can(actor_of(request), Ability.WORK, bill.workspace_id)
    return {"bill": bill, "workspace": bill.workspace, "may_work": may_work}


def posted(request: HttpRequest) -> Any:
    return request.POST if request.method == "POST" else None


def update_version(form: BaseForm, version: int) -> None:
    """After a stale change is refused and the newer one shown, lets what was typed be sent again."""
    form.data = form.data.copy()  # type: ignore[attr-defined]
    form.data["version"] = version
