from django.apps import AppConfig


class EvidenceConfig(AppConfig):
    """The evidence app. It registers reading documents, and making their vectors, as background work."""

    name = "apps.evidence"
    label = "library"  # its tables and migrations are stored under this name

    def ready(self) -> None:
        from apps.background_work.registry import register
        from apps.evidence.tasks import DOCUMENT_READING
        from apps.evidence.vectors import EMBEDDING

        register(DOCUMENT_READING)
        register(EMBEDDING)
