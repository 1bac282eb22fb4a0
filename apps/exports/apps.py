from django.apps import AppConfig


class ExportsConfig(AppConfig):
    """The exports app. It registers the making of files as background work."""

    name = "apps.exports"
    label = "reports"  # its tables and migrations are stored under this name

    def ready(self) -> None:
        from apps.background_work.registry import register
        from apps.exports.tasks import EXPORT_MAKING

        register(EXPORT_MAKING)
