from django.apps import AppConfig


class AccuracyConfig(AppConfig):
    """Registers measurements as a kind of job."""

    name = "apps.accuracy"

    def ready(self) -> None:
        from apps.accuracy import work
        from apps.journal.kinds import register_kind

        register_kind(work.KIND, work.load)
