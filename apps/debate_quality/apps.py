from django.apps import AppConfig


class DebateQualityConfig(AppConfig):
    """The debate quality app. It registers the taking of measurements as background work."""

    name = "apps.debate_quality"
    label = "measures"  # its tables and migrations are stored under this name

    def ready(self) -> None:
        from apps.background_work.registry import register
        from apps.debate_quality.tasks import MEASURING

        register(MEASURING)
