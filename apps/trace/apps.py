from django.apps import AppConfig


class TraceConfig(AppConfig):
    """The trace app, which registers follow-up questions as a kind of job with the journal."""

    name = "apps.trace"

    def ready(self) -> None:
        from apps.journal.kinds import JobKind, register_kind
        from apps.trace import follow_ups
        from apps.trace.models import FollowUp

        register_kind(JobKind(follow_ups.KIND, "question", follow_ups.load, FollowUp))
