from django.apps import AppConfig


class ExperimentsConfig(AppConfig):
    name = "apps.experiments"

    def ready(self) -> None:
        from apps.experiments.continuing import take_the_place_of
        from apps.runs.continuing import run_continued

        run_continued.connect(take_the_place_of)
