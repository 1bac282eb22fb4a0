from django.apps import AppConfig


class TraceConfig(AppConfig):
    """The trace app, which registers follow-up questions as a kind of job with the journal."""

    name = "apps.trace"

    def ready(self) -> None:
        from apps.journal.kinds import register_kind
        from apps.trace import follow_ups

        register_kind(follow_ups.KIND, follow_ups.load)
