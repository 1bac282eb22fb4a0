from django.apps import AppConfig


class OperationsConfig(AppConfig):
    name = "apps.operations"
    label = "desk"  # its tables and migrations are stored under this name
