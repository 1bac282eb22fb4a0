"""Records who opens a bill, by whichever page or API route."""

from collections.abc import Callable
from typing import Any

from django.core.cache import caches
from django.db.models import Model
from django.http import HttpRequest, HttpResponse

from apps.accounts import audit
from apps.accounts.models import User
from apps.bills.models import Bill, Print
from apps.desk.models import Item, Package
from apps.experiments.models import Ensemble, Observation
from apps.exports.models import Export
from apps.journal.models import Job

View = Callable[[HttpRequest], HttpResponse]
# By a route's parameter: the rows that it names, the field that does so, and the way to their bill.
BILL_BY_PARAMETER: dict[str, tuple[type[Model], str, str]] = {
    "bill_id": (Bill, "pk", "pk"),
    "print_id": (Print, "pk", "bill"),
    "item_id": (Item, "pk", "bill"),
    "package_id": (Package, "pk", "bill"),
    "export_id": (Export, "pk", "bill"),
    "reference": (Export, "reference", "bill"),
    "ensemble_id": (Ensemble, "pk", "print__bill"),
    "experiment_id": (Observation, "experiment", "run__print__bill"),
    **dict.fromkeys(("run_id", "job_id", "retest_id", "casting_id"), (Job, "pk", "bill")),
}


def record_openings(view: View) -> View:
    def recording(request: HttpRequest) -> HttpResponse:
        response = view(request)
        # Afterwards, when the view has checked access and a token has been read.
        match = request.resolver_match
        if response.status_code < 400 and match and BILL_BY_PARAMETER.keys() & match.kwargs:
            _record(request.user, match.kwargs)
        return response

    return recording


def _record(user: object, given: dict[str, Any]) -> None:
    if isinstance(user, User):
        name = next(name for name in given if name in BILL_BY_PARAMETER)
        key = f"opened/{user.pk}/{name}/{given[name]}"
        if caches["process"].get(key):
            return  # a live page asks every second
        model, field, bill = BILL_BY_PARAMETER[name]
        named = model._default_manager.filter(**{field: given[name]}).values(bill)
        for found in Bill.objects.filter(pk__in=named).values_list("pk", "workspace"):
            audit.opened(user, *found)
        caches["process"].set(key, True, 60)
