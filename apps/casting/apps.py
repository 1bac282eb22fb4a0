from django.apps import AppConfig


class CastingConfig(AppConfig):
    name = "apps.casting"

    def ready(self) -> None:
        from apps.casting import auditions, stakeholders
        from apps.journal.kinds import register_kind

        register_kind(auditions.KIND, auditions.load)
        register_kind(stakeholders.KIND, stakeholders.load)
