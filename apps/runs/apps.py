from django.apps import AppConfig


class RunsConfig(AppConfig):
    """The runs app, which registers runs and room previews as kinds of job with the journal."""

    name = "apps.runs"

    def ready(self) -> None:
        from apps.journal.kinds import register_kind
        from apps.runs import room_preview, work

        register_kind(work.KIND, work.load, replayed_exactly=True)
        register_kind(room_preview.KIND, room_preview.load)
