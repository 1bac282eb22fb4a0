"""Publishing a draft pool, preset or chamber."""

from django.contrib import messages
from django.core.exceptions import PermissionDenied, ValidationError
from django.db import transaction
from django.http import HttpRequest

from apps.accounts import access, audit
from apps.accounts.curated import Publishable
from apps.accounts.models import User


@transaction.atomic
def publish(actor: User, row: Publishable) -> None:
    """Offers a draft to analysts, if a run could use it. Publishing it twice changes nothing."""
    if not access.may_curate(actor, row.workspace_id):
        raise PermissionDenied(f"Only someone who can edit this {row._meta.verbose_name} can publish it.")
    row.refresh_from_db(from_queryset=type(row)._default_manager.select_for_update())
    if row.active:
        return
    if not row.draft:
        raise ValidationError("It is retired. To bring it back, edit it and tick “Offered”.")
    row.check_ready()
    row.draft = False
    row.active = True
    row.save(update_fields=["draft", "active"])
    audit.record(actor, "publish", row, row.workspace_id)


def publish_from_page(request: HttpRequest, row: Publishable) -> bool:
    """What a Publish button does. The next page says how it went."""
    try:
        publish(access.actor_of(request), row)
    except ValidationError as error:
        messages.error(request, f"“{row}” is not published. {' '.join(error.messages)}")
        return False
    where = row.workspace or "every workspace"
    messages.success(request, f"“{row}” is published. Analysts in {where} can now choose it.")
    return True
