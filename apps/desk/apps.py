from django.apps import AppConfig


class DeskConfig(AppConfig):
    """The desk app, which registers the re-test job and listens for new prints."""

    name = "apps.desk"
    label = "review"  # its tables and migrations are stored under this name

    def ready(self) -> None:
        from apps.bills.tasks import print_changed
        from apps.desk import reprints, retesting
        from apps.desk.models import Retest
        from apps.journal.kinds import JobKind, register_kind

        register_kind(JobKind(retesting.KIND, "re-test", retesting.load, Retest))
        print_changed.connect(reprints.on_print_changed)
