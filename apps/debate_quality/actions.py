"""Adding and deleting transcripts, and ordering measurements."""

from pathlib import PurePath
from typing import Any

from django.core.exceptions import ValidationError
from django.core.files import File
from django.db import transaction
from django.db.models import Q

from apps.accounts import access, audit
from apps.accounts.access import Ability
from apps.accounts.models import User, Workspace
from apps.debate_quality import tasks
from apps.debate_quality.models import QualityMeasurement, Transcript
from apps.debate_quality.transcripts import LARGEST_TRANSCRIPT, read_transcript
from apps.runs.models import Run
from apps.tables import grids
from apps.tables.problems import TableError


def import_transcript(actor: User, workspace: Workspace, file: "File[Any]", name: str = "") -> Transcript:
    access.require(actor, Ability.WORK, workspace.pk)
    try:
        if (file.size or 0) > LARGEST_TRANSCRIPT:
            raise grids.too_large(file.name or "", file.size or 0, LARGEST_TRANSCRIPT)
        said, notes = read_transcript(grids.NamedBytes(file.name or "", file.read()))
    except TableError as error:
        raise ValidationError({"file": error.problems}) from error
    with transaction.atomic():
        transcript = workspace.transcripts.create(
            name=name or PurePath(file.name or "").stem[:150], said=said, notes=notes
        )
        audit.record(actor, "add", transcript, workspace.pk)
        measurement_of(transcript)
    return transcript


@transaction.atomic
def delete_transcript(actor: User, transcript: Transcript) -> None:
    access.require(actor, Ability.WORK, transcript.workspace_id)
    audit.record(actor, "delete", transcript, transcript.workspace_id)
    transcript.delete()


def measurement_of(debate: Run | Transcript) -> QualityMeasurement:
    """The debate's measurement, which is queued if it is new."""
    which: dict[str, Any] = {"run" if isinstance(debate, Run) else "transcript": debate}
    measurement, new = QualityMeasurement.objects.get_or_create(**which)
    if new:
        tasks.MEASURING.enqueue()
    return measurement


def measure_again(actor: User, workspace: Workspace) -> None:
    """Queues again the workspace's measurements that met a problem, such as a failed download."""
    access.require(actor, Ability.WORK, workspace.pk)
    own = Q(run__job__workspace=workspace) | Q(transcript__workspace=workspace)
    if QualityMeasurement.objects.filter(own).exclude(problem="").update(taken=False):
        tasks.MEASURING.enqueue()
