import secrets
from collections.abc import Mapping
from typing import Any

from django import forms
from django.utils.text import slugify

from apps.accounts.models import User
from apps.accuracy.actions import check_size, import_benchmark
from apps.accuracy.backtests.survey_files import SurveyOptions
from apps.accuracy.models import Benchmark
from apps.accuracy.plan import (
    MOST_PREDICTIONS,
    USUAL_ITEMS,
    USUAL_VOTERS,
    MeasurementOptions,
    MeasurementPlan,
    chamber_for,
    site_chambers,
)
from apps.bills.forms import FilesField
from apps.journal.actions import LARGEST_SEED, Caps
from apps.llm.interface import ModelSpec
from apps.procedures.forms import cap_fields
from apps.tables.grids import NamedBytes


class MeasureForm(forms.Form):
    """The options of a fitness check or a backtest. Which fields it has depends on the benchmark."""

    short = forms.BooleanField(
        label="Short form",
        required=False,
        help_text="About a third of the calls, so its intervals are wider.",
    )
    chamber = forms.ChoiceField(help_text="The one that cast these votes.")
    items = forms.IntegerField(min_value=1, max_value=MOST_PREDICTIONS, initial=USUAL_ITEMS)
    voters = forms.IntegerField(min_value=1, max_value=MOST_PREDICTIONS, initial=USUAL_VOTERS)
    seed = forms.IntegerField(
        min_value=0,
        max_value=LARGEST_SEED,
        initial=lambda: secrets.randbelow(10**6),
        help_text="The same seed draws the same sample, so that models can be compared.",
    )

    def __init__(self, spec: ModelSpec, benchmark: Benchmark | None, data: Mapping[str, Any] | None) -> None:
        super().__init__(data)
        self._spec, self._benchmark = spec, benchmark
        own = self.fields
        if benchmark is None:
            wanted = ["short"]
        elif benchmark.kind == "survey":
            wanted = ["items", "voters"]
            own["items"].label, own["voters"].label = "Questions to draw", "Respondents to draw"
        else:
            wanted = ["chamber", "items", "voters"]
            own["items"].label, own["voters"].label = "Motions to draw", "Parties, from the largest down"
            chambers = [(slug, each.name) for slug, each in site_chambers().items()]
            own["chamber"].choices = [("", "Choose one"), *chambers]  # type: ignore[attr-defined]
        own["voters"].help_text = "If there are fewer, all are used."
        self.fields = {name: own[name] for name in (*wanted, "seed")} | cap_fields(bool(spec.price))

    def plan(self) -> MeasurementPlan:
        given, benchmark = self.cleaned_data, self._benchmark
        order = MeasurementOptions(
            **given, house=benchmark and chamber_for(benchmark, given.get("chamber", ""))
        )
        caps = Caps(given.get("max_cost"), given["max_calls"])
        return MeasurementPlan(self._spec, benchmark, order, given["seed"], caps).checked()


class BenchmarkImportForm(forms.Form):
    """What the imports of a survey and of votes have in common."""

    name = forms.CharField(max_length=100)
    source = forms.CharField(
        label="Source (optional)", required=False, max_length=1000, help_text="Shown as its credit."
    )

    def benchmark(self) -> Benchmark:
        name = self.cleaned_data["name"]
        slug = slugify(name)[:50] or f"benchmark-{secrets.token_hex(3)}"
        return Benchmark(name=name, slug=slug, source=self.cleaned_data["source"])

    def options(self) -> SurveyOptions:
        return SurveyOptions.of(self.cleaned_data)

    def save(self, actor: User) -> Benchmark:
        given = self.cleaned_data
        uploads = [*given["tables"], *filter(None, [given.get("questions")])]
        check_size([each.size for each in uploads])
        files = [NamedBytes(each.name, each.read()) for each in uploads]
        questions = files.pop() if "questions" in given else None
        return import_benchmark(actor, self.benchmark(), files, questions, self.options(), given.get("since"))


def _optional(label: str, help_text: str, **options: Any) -> forms.CharField:
    return forms.CharField(
        label=f"{label} (optional)", required=False, max_length=5_000, help_text=help_text, **options
    )


class SurveyForm(BenchmarkImportForm):
    """Imports a survey: its questions, and its respondents with their answers."""

    questions = forms.FileField(
        help_text="A row for each, with its “code” and “wording”. A column “weight” may name its weight."
    )
    tables = FilesField(
        label="Respondents",
        widget=forms.FileInput,
        help_text="A row for each, with their traits in words, and support or oppose under each code.",
    )
    only = _optional(
        "Only these questions", "COLUMN=VALUE, one to a line.", widget=forms.Textarea({"rows": 2})
    )
    columns = _optional("Traits", "Columns that the personas are told, with commas. Empty for all.")
    groups = _optional("Groups", "Traits to compare groups by, with commas. Empty for the party.")
    weight = _optional("Weight", "Its column, if there are several.")
    area = _optional("Place", "Where the respondents live, such as “the United States”.")

    def clean_only(self) -> list[str]:
        return [line for line in self.cleaned_data["only"].splitlines() if line.strip()]


class VotesForm(BenchmarkImportForm):
    """Imports a chamber's recorded votes."""

    tables = FilesField(
        label="Files",
        help_text="A row for each motion, with its “subject”, its “date” and a column for each party. "
        "Its “text”, “sponsor” and “advice” are used too.",
    )
    since = forms.DateField(
        label="Predict the votes from (optional)",
        required=False,
        widget=forms.DateInput({"type": "date"}),
        help_text="Parties can look up only earlier ones. Empty for the latest 30%.",
    )
