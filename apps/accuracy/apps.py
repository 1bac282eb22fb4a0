from django.apps import AppConfig


class AccuracyConfig(AppConfig):
    """Registers measurements as a kind of job."""

    name = "apps.accuracy"

    def ready(self) -> None:
        from apps.accuracy import work
        from apps.accuracy.models import Measurement
        from apps.journal.kinds import JobKind, register_kind

        register_kind(JobKind(work.KIND, "model check", work.load, Measurement))
