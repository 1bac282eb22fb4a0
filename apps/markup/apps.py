from django.apps import AppConfig


class MarkupConfig(AppConfig):
    """The markup app, which registers the job that tests all the filed amendments."""

    name = "apps.markup"

    def ready(self) -> None:
        from apps.journal.kinds import register_kind
        from apps.markup import testing

        register_kind(testing.KIND, testing.load)
