"""The database row through which workers share an account's allowance."""

import time

from django.db import transaction
from django.utils.crypto import salted_hmac

from apps.llm.interface import ModelSpec
from apps.llm.limiter.allowance import Allowance, Grant, WorkerReport
from apps.llm.models import Account


def account_of(spec: ModelSpec, key: str) -> str:
    """Profiles with the same address and key are one account. The name reveals neither."""
    return salted_hmac("accounts", f"{spec.provider} {spec.base_url} {key}", algorithm="sha256").hexdigest()


@transaction.atomic
def settle(account: str, worker: str, report: WorkerReport) -> Grant:
    row, _ = Account.objects.select_for_update().get_or_create(pk=account)
    allowance = Allowance.model_validate(row.allowance)
    grant = allowance.settle(worker, report, time.time())
    row.allowance = allowance.model_dump()
    row.save(update_fields=["allowance"])
    return grant
