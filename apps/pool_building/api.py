"""The API for auditions and for drafting stakeholders."""

from typing import Any, TypeVar

from django.core.exceptions import ValidationError
from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from rest_framework import serializers

from apps.accounts import access
from apps.accounts.idempotency import once
from apps.accounts.rest import filters
from apps.accounts.rest.resources import Listed, endpoint
from apps.accounts.rest.shapes import Typed, body, row_id, valid
from apps.accuracy.card import AccuracyCard
from apps.jobs.api import Controlled
from apps.personas.actions import require_curator, require_pool_maker
from apps.personas.models import Persona, Pool
from apps.pool_building import stakeholders
from apps.pool_building.auditions import start_audition
from apps.pool_building.forms import AuditionForm, CastingForm, DraftForm
from apps.pool_building.models import Audition, Casting, PoolJob
from apps.procedures.api import EstimateSerializer, JobSerializer, estimate_json, job_filters
from apps.runs.results import cautions

E = TypeVar("E", bound=PoolJob)


# Its name and the next are component names in the API's description, which generated clients use.
class ErrandSerializer(JobSerializer):
    """An audition or a drafting of stakeholders, as it is listed."""

    pool = Typed(int | None, "pool_id")


class DoneErrandSerializer(ErrandSerializer):
    """An audition or a drafting of stakeholders, with its text and cautions."""

    text = Typed(str)
    notices = serializers.SerializerMethodField()

    def get_notices(self, pool_job: PoolJob) -> list[str]:
        return cautions(None, AccuracyCard.of(pool_job.job))


class AuditionSerializer(DoneErrandSerializer):
    """One persona's rating of a clause."""

    persona = Typed(str, "name")
    result = Typed(dict[str, Any] | None, "job.result_data", help_text="Its `rating` and `reason`.")


class CastingSerializer(DoneErrandSerializer):
    """The stakeholders that a model drafted, and what was decided on each."""

    result = Typed(dict[str, Any] | None, "job.result_data", help_text="`drafts`, and provisions `unread`.")
    decisions = Typed(dict[str, bool], help_text="Whether each was approved, by its place from 0.")


def _model() -> serializers.CharField:
    return serializers.CharField(help_text="A model's short name, from the catalogue.")


NewAudition = body("NewAudition", AuditionForm, persona=row_id(), model=_model())
NewCasting = body(
    "NewCasting", CastingForm, pool=row_id(), bill=serializers.UUIDField(required=False), model=_model()
)
DraftDecision = body(
    "DraftDecision",
    DraftForm,
    optional=True,
    number=serializers.IntegerField(min_value=0, help_text="The draft's place, from 0."),
    approve=serializers.BooleanField(),
)


class PoolJobs(Controlled[E], Listed[E]):
    """The base for auditions and castings, which only those who make pools may start."""

    serializer_class = ErrandSerializer
    filterset_class = job_filters(pool=filters.number("pool"))

    def authorise(self) -> None:
        require_pool_maker(self.actor)


class AuditionViewSet(PoolJobs[Audition]):
    """One persona rates a clause. Only whoever sent it sees it."""

    queryset = Audition.objects.none()
    detail_class = AuditionSerializer
    lookup_url_kwarg = "audition_id"

    def visible(self) -> QuerySet[Audition]:
        return Audition.visible_to(self.actor)

    @endpoint("post", takes=NewAudition, status=201, paid=True)
    def create(self) -> Audition:
        actor = self.actor
        pools = Pool.objects.filter(access.usable_by(self.actor))
        persona = get_object_or_404(Persona, pk=self.given["persona"], pool__in=pools)
        form = valid(AuditionForm(actor, persona.pool, self.given))
        text = form.cleaned_data["text"]
        return once(
            self.request, Audition, lambda: start_audition(actor, form.workspace, persona, text, form.spec)
        )


class CastingViewSet(PoolJobs[Casting]):
    """Stakeholders that a model drafts from a bill or a text. Only whoever sent it sees it."""

    queryset = Casting.objects.none()
    detail_class = CastingSerializer
    lookup_url_kwarg = "casting_id"

    def visible(self) -> QuerySet[Casting]:
        return Casting.visible_to(self.actor)

    @endpoint("post", takes=NewCasting, status=201, paid=True)
    def create(self) -> Casting:
        form = self._form()
        planned = form.casting()
        return once(
            self.request,
            Casting,
            lambda: stakeholders.start_casting(self.actor, form.workspace, planned, form.spec),
        )

    @endpoint("post", EstimateSerializer, takes=NewCasting, detail=False)
    def estimate(self) -> dict[str, Any]:
        """It starts nothing."""
        form = self._form()
        return estimate_json(stakeholders.forecast(form.casting(), form.spec), [form.spec])

    @endpoint("post", takes=DraftDecision)
    def decide(self) -> None:
        """Rejects a draft, or adds it to the pool, with another name or description if one is sent."""
        number = self.given["number"]
        drafts = (self.row.job.result_data or {}).get("drafts", [])
        if number >= len(drafts):
            raise ValidationError({"number": f"There are {len(drafts)} drafts, counted from 0."})
        form = DraftForm(drafts[number] | self.given)
        persona = Persona(**valid(form).cleaned_data) if self.given["approve"] else None
        stakeholders.decide(self.actor, self.row, number, persona)

    def _form(self) -> CastingForm:
        pool = Pool.seen_by(self.actor, self.given["pool"])
        require_curator(self.actor, pool.workspace_id)
        return valid(CastingForm(self.actor, pool, self.given))
