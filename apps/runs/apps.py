from django.apps import AppConfig


class RunsConfig(AppConfig):
    """The runs app, which registers runs and room previews as kinds of job with the journal."""

    name = "apps.runs"

    def ready(self) -> None:
        from apps.journal.kinds import JobKind, register_kind
        from apps.runs import room_preview, work
        from apps.runs.models import RoomPreview, Run

        register_kind(JobKind(work.KIND, "run", work.load, Run, replayed_exactly=True))
        register_kind(JobKind(room_preview.KIND, "room preview", room_preview.load, RoomPreview))
