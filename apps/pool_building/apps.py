from django.apps import AppConfig


class PoolBuildingConfig(AppConfig):
    """The pool-building app, which registers its two kinds of job with the journal."""

    name = "apps.pool_building"
    label = "casting"  # its tables and migrations are stored under this name

    def ready(self) -> None:
        from apps.journal.kinds import JobKind, register_kind
        from apps.personas.actions import require_curator
        from apps.pool_building import auditions, stakeholders
        from apps.pool_building.models import Audition, Casting

        register_kind(JobKind(auditions.KIND, "audition", auditions.load, Audition, require_curator))
        register_kind(
            JobKind(stakeholders.KIND, "stakeholder draft", stakeholders.load, Casting, require_curator)
        )
