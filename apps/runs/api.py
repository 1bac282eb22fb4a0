from dataclasses import fields
from typing import Any

from django.db.models import QuerySet
from rest_framework import mixins, serializers, status, viewsets
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from apps.accounts import access
from apps.accounts.access import Ability, actor_of
from apps.accounts.receipts import once
from apps.bills.models import Bill
from apps.journal.actions import CONTROLS
from apps.runs.actions import adjust_run, answer_run, cap_run, fork_run, start_run
from apps.runs.models import Run
from apps.runs.plan import Order, Plan, choose, plan_run
from apps.runs.results import result_json, summary_json


class RunSerializer(serializers.BaseSerializer[Run]):
    def to_representation(self, instance: Run) -> dict[str, Any]:
        return summary_json(instance)


class OrderSerializer(serializers.Serializer[Any]):
    bill = serializers.UUIDField()
    procedure = serializers.CharField(default="", allow_blank=True, max_length=50)
    pool = serializers.CharField(default="", allow_blank=True, max_length=50)
    model = serializers.CharField(default="", allow_blank=True, max_length=250)
    strong_model = serializers.CharField(default="", allow_blank=True, max_length=250)
    settings = serializers.DictField(default=dict)
    seed = serializers.IntegerField(default=None, allow_null=True)


class ChangeSerializer(serializers.Serializer[Any]):
    settings = serializers.DictField(default=dict)
    point = serializers.CharField(default="")


class RunViewSet(mixins.ListModelMixin, mixins.RetrieveModelMixin, viewsets.GenericViewSet[Run]):
    serializer_class = RunSerializer
    lookup_url_kwarg = "run_id"
    lookup_value_converter = "uuid"

    def get_queryset(self) -> QuerySet[Run]:
        return Run.visible_to(actor_of(self.request))

    def create(self, request: Request) -> Response:
        plan = _plan(request)
        run = once(request, Run, lambda: start_run(actor_of(request), plan))
        return Response(summary_json(run), status.HTTP_201_CREATED)

    @action(detail=False, methods=["post"])
    def estimate(self, request: Request) -> Response:
        """What the same request to `create` would send, and where. It starts nothing."""
        plan = _plan(request)
        return Response(
            {
                **plan.forecast.as_json(),
                "sent": plan.estimate.sent,
                "elsewhere": plan.estimate.elsewhere,
                "destinations": plan.choices.destinations,
            }
        )

    @action(detail=True)
    def result(self, request: Request, run_id: object) -> Response:
        return Response(result_json(self.get_object()))

    @action(detail=True, methods=["post"])
    def pause(self, request: Request, run_id: object) -> Response:
        return self._control("pause")

    @action(detail=True, methods=["post"])
    def resume(self, request: Request, run_id: object) -> Response:
        return self._control("resume")

    @action(detail=True, methods=["post"])
    def cancel(self, request: Request, run_id: object) -> Response:
        return self._control("cancel")

    @action(detail=True, methods=["post"])
    def adjust(self, request: Request, run_id: object) -> Response:
        adjust_run(actor_of(request), self.get_object(), _change(request)["settings"])
        return Response(summary_json(self.get_object()))

    @action(detail=True, methods=["post"])
    def answer(self, request: Request, run_id: object) -> Response:
        answer_run(actor_of(request), self.get_object(), _change(request)["settings"])
        return Response(summary_json(self.get_object()))

    @action(detail=True, methods=["post"])
    def cap(self, request: Request, run_id: object) -> Response:
        cap_run(actor_of(request), self.get_object(), _change(request)["settings"])
        return Response(summary_json(self.get_object()))

    @action(detail=True, methods=["post"])
    def fork(self, request: Request, run_id: object) -> Response:
        run, given = self.get_object(), _change(request)
        fork = once(request, Run, lambda: fork_run(actor_of(request), run, given["point"], given["settings"]))
        return Response(summary_json(fork), status.HTTP_201_CREATED)

    def _control(self, verb: str) -> Response:
        CONTROLS[verb](actor_of(self.request), self.get_object().job)
        return Response(summary_json(self.get_object()))


def _change(request: Request) -> dict[str, Any]:
    given = ChangeSerializer(data=request.data)
    given.is_valid(raise_exception=True)
    return dict(given.validated_data)


def ordered(request: Request, given: OrderSerializer) -> tuple[Bill, Order]:
    given.is_valid(raise_exception=True)
    bill = Bill.seen_by(actor_of(request), given.validated_data["bill"])
    access.require(actor_of(request), Ability.WORK, bill.workspace_id)
    values = {
        each.name: given.validated_data[each.name] for each in fields(Order) if each.name in given.fields
    }
    return bill, Order(**values)


def _plan(request: Request) -> Plan:
    bill, order = ordered(request, OrderSerializer(data=request.data))
    return plan_run(bill, choose(bill.workspace, order))
