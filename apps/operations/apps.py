from django.apps import AppConfig
from django.core.signals import request_finished


class OperationsConfig(AppConfig):
    """The operations app, which stores the processes' heartbeats."""

    name = "apps.operations"
    verbose_name = "Operations"
    label = "desk"  # its tables and migrations are stored under this name

    def ready(self) -> None:
        from apps.reader.big_imports import give_memory_back

        request_finished.connect(give_memory_back)
