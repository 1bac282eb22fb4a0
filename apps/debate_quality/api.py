"""The API's transcripts, and the measures of runs and transcripts."""

import datetime
from uuid import UUID

from django.core.exceptions import ValidationError
from django.db.models import QuerySet

from apps.accounts.api import Workspaces
from apps.accounts.rest import filters
from apps.accounts.rest.resources import Listed, endpoint
from apps.accounts.rest.shapes import Shape, Typed, body, valid, workspace_slug
from apps.debate_quality import actions
from apps.debate_quality.models import QualityMeasurement, Transcript, said_in
from apps.debate_quality.views import TranscriptForm
from apps.journal.models import Status
from apps.procedures.interface import Utterance
from apps.runs.api import Runs
from apps.runs.models import Run


class MeasuresSerializer(Shape):
    """The measures of one debate."""

    taken = Typed(bool, help_text="They are ordered when first asked for. Ask again until this is true.")
    values = Typed(dict[str, float], help_text="A measure that does not apply is absent.")
    decision = Typed(str)
    embedded_by = Typed(str)
    problem = Typed(str)


class UtteranceSerializer(Shape):
    """What one speaker said at one time."""

    speaker = Typed(str)
    text = Typed(str)


class TranscriptSerializer(Shape):
    """An uploaded debate among people."""

    id = Typed(UUID)
    workspace = Typed(str, "workspace.slug")
    name = Typed(str)
    notes = Typed(list[str], help_text="On how it was read.")
    created = Typed(datetime.datetime)


class RunMeasuresViewSet(Runs):
    """The measures of a finished run's debate."""

    @endpoint("get", MeasuresSerializer)
    def measures(self) -> QualityMeasurement:
        """How a finished run's debate went."""
        return actions.measurement_of(self._finished())

    @endpoint("get", UtteranceSerializer, many=True)
    def said(self) -> list[Utterance]:
        """What was said aloud, in order. Empty if its personas never hear one another."""
        return said_in(self._finished())

    def _finished(self) -> Run:
        if self.row.job.status != Status.FINISHED:
            raise ValidationError(f"This run is {self.row.job.status}. Only a finished run is measured.")
        return self.row


class TranscriptViewSet(Listed[Transcript]):
    """Debates among people, to compare with simulated ones."""

    queryset = Transcript.objects.none()
    serializer_class = TranscriptSerializer
    lookup_url_kwarg = "transcript_id"
    filterset_class = filters.by(workspace=filters.text("workspace__slug"), q=filters.words("name"))

    def visible(self) -> QuerySet[Transcript]:
        return Transcript.visible_to(self.actor).select_related("workspace").defer("said")

    @endpoint("post", takes=body("NewTranscript", TranscriptForm, workspace=workspace_slug()), status=201)
    def create(self) -> Transcript:
        workspace, form = self.workplace(), TranscriptForm(self.given, self.given)  # type: ignore[arg-type]
        return actions.import_transcript(self.actor, workspace, **valid(form).cleaned_data)

    @endpoint("delete", status=204)
    def destroy(self) -> None:
        actions.delete_transcript(self.actor, self.row)

    @endpoint("get", MeasuresSerializer)
    def measures(self) -> QualityMeasurement:
        return actions.measurement_of(self.row)

    @endpoint("get", UtteranceSerializer, many=True)
    def said(self) -> list[Utterance]:
        return said_in(self.row)


class WorkspaceMeasuresViewSet(Workspaces):
    """The measures of all of a workspace's debates."""

    @endpoint("post", status=204)
    def measure_again(self) -> None:
        """Takes again the measures that met a problem, such as a download that failed."""
        actions.measure_again(self.actor, self.row)
