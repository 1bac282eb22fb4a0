from typing import Any

from django.db.models import QuerySet
from rest_framework import mixins, serializers, status, viewsets
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from apps.accounts.access import actor_of
from apps.accounts.receipts import once
from apps.experiments.actions import start_ensemble
from apps.experiments.comparison import Comparison
from apps.experiments.models import Ensemble
from apps.experiments.plan import MOST_RUNS, EnsemblePlan, plan_ensemble
from apps.runs.api import OrderSerializer, ordered


class EnsembleSerializer(serializers.BaseSerializer[Ensemble]):
    def to_representation(self, instance: Ensemble) -> dict[str, Any]:
        return Comparison(instance).as_json()


class EnsembleOrderSerializer(OrderSerializer):
    repeats = serializers.IntegerField(default=5, min_value=1, max_value=MOST_RUNS)
    vary = serializers.DictField(
        default=dict, child=serializers.ListField(min_length=1, max_length=MOST_RUNS)
    )


class EnsembleViewSet(mixins.ListModelMixin, mixins.RetrieveModelMixin, viewsets.GenericViewSet[Ensemble]):
    serializer_class = EnsembleSerializer
    lookup_url_kwarg = "ensemble_id"
    lookup_value_converter = "uuid"

    def get_queryset(self) -> QuerySet[Ensemble]:
        return Ensemble.visible_to(actor_of(self.request))

    def create(self, request: Request) -> Response:
        plan = _plan(request)
        ensemble = once(request, Ensemble, lambda: start_ensemble(actor_of(request), plan))
        return Response(Comparison(ensemble).as_json(), status.HTTP_201_CREATED)

    @action(detail=False, methods=["post"])
    def estimate(self, request: Request) -> Response:
        plan = _plan(request)
        return Response({"runs": plan.size, **plan.forecast.as_json(), "destinations": plan.destinations})


def _plan(request: Request) -> EnsemblePlan:
    given = EnsembleOrderSerializer(data=request.data)
    bill, order = ordered(request, given)
    return plan_ensemble(bill, order, given.validated_data["repeats"], given.validated_data["vary"])
