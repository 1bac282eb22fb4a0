from django.apps import AppConfig


class RunsConfig(AppConfig):
    """The runs app, which registers runs as a kind of job with the journal."""

    name = "apps.runs"

    def ready(self) -> None:
        from apps.journal.kinds import register_kind
        from apps.runs.work import KIND, load

        register_kind(KIND, load, replayed_exactly=True)
