from django.apps import AppConfig


class EvidenceConfig(AppConfig):
    """The evidence app. It registers the reading of documents as background work."""

    name = "apps.evidence"
    label = "library"  # its tables and migrations are stored under this name

    def ready(self) -> None:
        from apps.background_work.registry import register
        from apps.evidence.tasks import DOCUMENT_READING

        register(DOCUMENT_READING)
