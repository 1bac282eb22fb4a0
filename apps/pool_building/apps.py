from django.apps import AppConfig


class PoolBuildingConfig(AppConfig):
    """The pool-building app, which registers its two kinds of job with the journal."""

    name = "apps.pool_building"
    label = "casting"  # its tables and migrations are stored under this name

    def ready(self) -> None:
        from apps.journal.kinds import register_kind
        from apps.pool_building import auditions, stakeholders

        register_kind(auditions.KIND, auditions.load)
        register_kind(stakeholders.KIND, stakeholders.load)
