"""The API for a job's calls, and for questions put to a persona afterwards."""

import datetime
import functools
from typing import Any, TypeVar

from django.core.exceptions import ValidationError
from django.db.models import Model, QuerySet
from rest_framework import serializers

from apps.accounts import access
from apps.accounts.access import Ability
from apps.accounts.idempotency import once
from apps.accounts.rest import filters
from apps.accounts.rest.resources import Listed, endpoint
from apps.accounts.rest.shapes import Shape, Typed, body, valid
from apps.jobs.api import Controlled
from apps.journal.models import Call, CallOutcome, Job
from apps.procedures.api import JobSerializer
from apps.trace import tree
from apps.trace.follow_ups import ask_afterwards
from apps.trace.forms import FollowUpForm
from apps.trace.models import FollowUp
from apps.trace.views import traced

M = TypeVar("M", bound=Model)


class OfJob(Listed[M]):
    """The base for lists under one run or re-test that the user may see."""

    @functools.cached_property
    def job(self) -> Job:
        return traced(self.actor, self.kwargs["job_id"]).job

    def authorise(self) -> None:
        access.require(self.actor, Ability.WORK, self.job.workspace_id)


class CallSerializer(Shape):
    """One call to a model or a tool, with its reply."""

    id = Typed(int)
    key = Typed(str, help_text="Such as s4/round2/rate/p17/c3. A second asking ends in /repair.")
    model = Typed(str)
    tool = Typed(str)
    speaker = Typed(str)
    outcome = Typed(CallOutcome)
    problem = Typed(str)
    reply = Typed(str)
    input_tokens = Typed(int)
    cached_tokens = Typed(int)
    output_tokens = Typed(int)
    cost = Typed(float)
    seconds = Typed(float)
    at = Typed(datetime.datetime)


class WholeCallSerializer(CallSerializer):
    """One call, with the prompt that was sent and its sources."""

    system = Typed(str)
    shared = Typed(str)
    task = Typed(str)
    sources = Typed(list[Any])


class CallViewSet(OfJob[Call]):
    """What a run or a re-test asked, in the order answered. One alone comes with its prompt."""

    queryset = Call.objects.none()
    serializer_class = CallSerializer
    detail_class = WholeCallSerializer
    lookup_url_kwarg = "call_id"
    lookup_value_converter = "int"
    filterset_class = filters.by(
        key=filters.text("key"),
        under=filters.text("key", "startswith", help_text="The start of its key."),
        speaker=filters.text("speaker"),
        outcome=filters.one_of("outcome", CallOutcome.values),
        q=filters.text(
            "task",
            method=lambda calls, _, words: tree.containing(calls, words),
            help_text="Words in its key, task or reply.",
        ),
    )

    def visible(self) -> QuerySet[Call]:
        calls = tree.under(self.job, "")
        return calls if self.detail else calls.defer("system", "shared", "task")


class FollowUpSerializer(JobSerializer):
    """A question put to a persona afterwards, with its answer."""

    call = Typed(str, "call.key")
    question = Typed(str)
    result = Typed(dict[str, str] | None, "job.result.data", help_text="Its `answer`, once there is one.")


Question = body("Question", FollowUpForm, call=serializers.CharField(help_text="The key of its answer."))


class FollowUpViewSet(Controlled[FollowUp], OfJob[FollowUp]):
    """Questions put to a persona afterwards. They change no result."""

    queryset = FollowUp.objects.none()
    serializer_class = FollowUpSerializer
    lookup_url_kwarg = "follow_up_id"
    filterset_class = filters.by(call=filters.text("call__key"))

    def visible(self) -> QuerySet[FollowUp]:
        return FollowUp.objects.filter(call__job=self.job).select_related("job__result", "call")

    @endpoint("post", takes=Question, status=201, paid=True)
    def create(self) -> FollowUp:
        question = valid(FollowUpForm(self.given)).cleaned_data["question"]
        key = self.given["call"]
        call = self.job.calls.filter(key__in=[key, f"{key}/repair"], tool="").order_by("key").last()
        if call is None:
            raise ValidationError({"call": f"No model was asked anything under “{key[:100]}”."})
        return once(self.request, FollowUp, lambda: ask_afterwards(self.actor, call, question))
