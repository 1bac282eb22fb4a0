from django.apps import AppConfig


class LlmConfig(AppConfig):
    """The app that holds model profiles and calls providers."""

    name = "apps.llm"
    verbose_name = "Language models"
