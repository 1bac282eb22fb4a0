from django.apps import AppConfig


class ReviewConfig(AppConfig):
    name = "apps.review"

    def ready(self) -> None:
        from apps.bills.tasks import print_changed
        from apps.journal.kinds import register_kind
        from apps.review import reprints, retesting

        register_kind(retesting.KIND, retesting.load)
        print_changed.connect(reprints.on_print_changed)
