from django.apps import AppConfig


class DebateQualityConfig(AppConfig):
    name = "apps.debate_quality"
    label = "measures"  # its tables and migrations are stored under this name
