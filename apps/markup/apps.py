from django.apps import AppConfig


class MarkupConfig(AppConfig):
    """The markup app, which registers the job that tests all the filed amendments."""

    name = "apps.markup"

    def ready(self) -> None:
        from apps.desk.models import Retest
        from apps.journal.kinds import JobKind, register_kind
        from apps.markup import testing

        register_kind(JobKind(testing.KIND, "markup test", testing.load, Retest))
