from django.apps import AppConfig


class ExperimentsConfig(AppConfig):
    """Keeps a run's place in its experiment when it goes on as a fork."""

    name = "apps.experiments"

    def ready(self) -> None:
        from apps.experiments.continuing import take_the_place_of
        from apps.runs.continuing import run_continued

        run_continued.connect(take_the_place_of)
