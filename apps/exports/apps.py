from django.apps import AppConfig


class ExportsConfig(AppConfig):
    name = "apps.exports"
    label = "reports"  # its tables and migrations are stored under this name
