from django.apps import AppConfig


class LettersConfig(AppConfig):
    """The letters app. It registers the opening of files, and the job that finds positions."""

    name = "apps.letters"

    def ready(self) -> None:
        from apps.background_work.registry import register
        from apps.journal.kinds import JobKind, register_kind
        from apps.letters import jobs, tasks
        from apps.letters.models import LetterJob

        register(tasks.LETTER_READING)
        register_kind(JobKind(jobs.KIND, "reading of letters", jobs.load, LetterJob))
