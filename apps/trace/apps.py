from django.apps import AppConfig


class TraceConfig(AppConfig):
    name = "apps.trace"

    def ready(self) -> None:
        from apps.journal.kinds import register_kind
        from apps.trace import follow_ups

        register_kind(follow_ups.KIND, follow_ups.load)
