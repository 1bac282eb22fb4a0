from typing import Any

from django.forms import BaseForm
from django.http import HttpRequest

from apps.accounts import access
from apps.accounts.access import Ability, actor_of
from apps.bills.models import Bill


def about(request: HttpRequest, bill: Bill, *, working: bool = False) -> dict[str, Any]:
    if working:
        access.require(actor_of(request), Ability.WORK, bill.workspace_id)
    may_work = access.can(actor_of(request), Ability.WORK, bill.workspace_id)
    return {"bill": bill, "workspace": bill.workspace, "may_work": may_work}


def posted(request: HttpRequest) -> Any:
    return request.POST if request.method == "POST" else None


def renew(form: BaseForm, version: int) -> None:
    """Now that they are shown what overtook them, what they typed can be sent again."""
    form.data = form.data.copy()  # type: ignore[attr-defined]
    form.data["version"] = version
