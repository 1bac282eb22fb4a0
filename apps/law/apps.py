from django.apps import AppConfig


class LawConfig(AppConfig):
    """The law app. It registers the reading of laws as background work."""

    name = "apps.law"

    def ready(self) -> None:
        from apps.background_work.registry import register
        from apps.law.tasks import LAW_READING

        register(LAW_READING)
