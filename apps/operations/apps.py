from django.apps import AppConfig


class OperationsConfig(AppConfig):
    """The operations app, which stores the processes' heartbeats."""

    name = "apps.operations"
    verbose_name = "Operations"
    label = "desk"  # its tables and migrations are stored under this name
