from django.apps import AppConfig


class JournalConfig(AppConfig):
    """The journal app. It registers its two queues of jobs as background work."""

    name = "apps.journal"

    def ready(self) -> None:
        from apps.background_work.queues import HOSTED, LOCAL
        from apps.background_work.registry import register
        from apps.journal.queues import jobs_on

        register(jobs_on(HOSTED))
        register(jobs_on(LOCAL))
