"""The API for putting an amendment or a package to a fresh panel."""

from typing import Any
from uuid import UUID

from django.core.exceptions import ValidationError
from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from rest_framework import serializers

from apps.accounts.idempotency import once
from apps.accounts.rest import filters
from apps.accounts.rest.resources import endpoint
from apps.accounts.rest.shapes import Typed, body, valid
from apps.amendments.confirmation import Confirmation
from apps.bills.api import OfBill
from apps.desk.forms import RetestForm
from apps.desk.models import Item, Package, Retest
from apps.desk.retesting import RetestPlan, run_behind, start_retest
from apps.jobs.api import Controlled
from apps.procedures.api import EstimateSerializer, JobSerializer, estimate_json, job_filters


class RetestSerializer(JobSerializer):
    """A test of an amendment or a package, with its result once it has finished."""

    item = Typed(UUID | None, "item_id")
    package = Typed(UUID | None, "package_id")
    pool = Typed(str, "pool_name")
    confirmation = Typed(Confirmation | None, help_text="Null for a test of all the filed amendments.")


NewRetest = body(
    "NewRetest",
    RetestForm,
    optional=True,
    item=serializers.UUIDField(required=False),
    package=serializers.UUIDField(required=False),
    max_cost=serializers.FloatField(required=False),
    max_calls=serializers.IntegerField(required=False),
)


class RetestViewSet(Controlled[Retest], OfBill[Retest]):
    """An amendment or a package, as it stood, before a fresh panel."""

    queryset = Retest.objects.none()
    serializer_class = RetestSerializer
    lookup_url_kwarg = "retest_id"
    filterset_class = job_filters(item=filters.uuid("item"), package=filters.uuid("package"))

    def visible(self) -> QuerySet[Retest]:
        return Retest.objects.filter(print__bill=self.bill).select_related("job__result")

    @endpoint("post", takes=NewRetest, status=201, paid=True)
    def create(self) -> Retest:
        """Tests either an `item` or a `package`. The pool and model default to those of its run."""
        plan = self._plan()
        return once(self.request, Retest, lambda: start_retest(self.actor, plan))

    @endpoint("post", EstimateSerializer, takes=NewRetest, detail=False)
    def estimate(self) -> dict[str, Any]:
        """It starts nothing."""
        plan = self._plan()
        return estimate_json(plan.forecast, [plan.spec])

    def _plan(self) -> RetestPlan:
        bill, given = self.bill, self.given
        if ("item" in given) == ("package" in given):
            raise ValidationError({"item": "Name either an item or a package."})
        subject: Item | Package
        if "item" in given:
            subject = get_object_or_404(bill.items, pk=given["item"])
        else:
            subject = get_object_or_404(bill.packages, pk=given["package"])
        run = run_behind(subject)
        usual = RetestForm({}, bill, run).data
        return valid(RetestForm({**usual, **given}, bill, run)).plan(subject, RetestPlan)
