"""The settings that a bill brings to its runs: its brief, and a chamber that suits where it is from."""

from collections.abc import Mapping
from datetime import datetime
from typing import Any

from django.core.exceptions import ValidationError
from django.db import transaction

from apps.accounts import access, audit
from apps.accounts.access import Ability
from apps.accounts.models import AuditEntry, User
from apps.bills.models import Bill
from apps.chambers.models import Chamber
from apps.procedures.forms import checked, described
from apps.procedures.models import Preset
from apps.procedures.registry import PROCEDURES
from apps.procedures.settings import BRIEF, Settings

FICTIONAL_CHAMBER = "sample-legislature"
ACTION = "set brief"


def usual_settings(preset: Preset, bill: Bill | None) -> dict[str, Any]:
    """The preset's, with the bill's over them."""
    if bill is None:
        return dict(preset.settings)
    return {**_chamber_for(preset, bill), **preset.settings, **bill.brief}


def _chamber_for(preset: Preset, bill: Bill) -> dict[str, str]:
    """The procedure's usual chamber is kept only for a bill from its own place, or from no known one."""
    usual = PROCEDURES[preset.procedure].settings_type().chamber_slug
    if not usual or not (place := bill.identity.place.casefold()):
        return {}
    offered = Chamber.offered_in(bill.workspace)
    own = [slug for slug, chamber in offered.items() if chamber.place.casefold() == place]
    return {} if usual in own else {"chamber": next(iter(own), FICTIONAL_CHAMBER)}


@transaction.atomic
def keep_brief(actor: User, bill: Bill, given: Mapping[str, Any], seen: datetime | None = None) -> None:
    """Changes the parts that are given, unless a colleague has changed the brief since it was `seen`."""
    access.require(actor, Ability.WORK, bill.workspace_id)
    bill.hold()
    bill.refresh_from_db(fields=["brief"])
    values = checked(
        Settings, bill.brief | {name: given[name] for name in BRIEF if name in given}
    ).model_dump()
    brief = {name: values[name] for name in BRIEF if values[name]}
    if brief != bill.brief:
        _refuse_if_changed_since(actor, bill, seen)
        bill.brief = brief
        bill.save(update_fields=["brief"])
        audit.record(actor, ACTION, bill, bill.workspace_id)


def _refuse_if_changed_since(actor: User, bill: Bill, seen: datetime | None) -> None:
    changes = AuditEntry.objects.filter(action=ACTION, subject=f"bills.bill:{bill.pk}").exclude(actor=actor)
    if seen and (change := changes.filter(at__gt=seen).first()):
        theirs = [
            each for each in described(checked(Settings, bill.brief)) if each not in described(Settings())
        ]
        words = " ".join(f"{label} “{value}”." for label, value in theirs) or "It is now empty."
        problem = f"{change.actor} changed the brief after you opened this page."
        raise ValidationError(f"{problem} {words} Send yours again to replace it.")
