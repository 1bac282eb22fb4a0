from collections.abc import Iterable, Mapping
from typing import Any

from django import forms
from django.http import QueryDict
from django.utils.html import format_html

from apps.accounts.curated import Curated
from apps.accounts.models import Workspace
from apps.accuracy.card import Standing
from apps.chambers.models import Assembly
from apps.journal.actions import LARGEST_SEED
from apps.llm.catalogue import LONGEST_ID, spec_of, usable_profiles
from apps.personas.models import Pool
from apps.procedures.forms import CollectionsField, fields_of, offer_choices
from apps.procedures.models import Preset
from apps.procedures.registry import PROCEDURES
from apps.runs.plan import Order, default_preset


class ChoiceForm(forms.Form):
    """The three choices on a bill's page."""

    procedure = forms.ChoiceField(widget=forms.RadioSelect)
    pool = forms.ChoiceField(label="Who deliberates", required=False, widget=forms.RadioSelect)
    model = forms.ChoiceField(widget=forms.RadioSelect)

    def __init__(
        self, workspace: Workspace, data: Mapping[str, Any] | None = None, confidential: bool = False
    ) -> None:
        self.profiles = {profile.slug: profile for profile in usable_profiles(workspace, confidential)}
        self.presets = Preset.offered_in(workspace)
        self.pools = Pool.offered_in(workspace)
        self.chambers = Assembly.offered_in(workspace)
        self.collections = {each.slug: each for each in workspace.collections.all()}
        usual = next(iter(self.profiles.values()), None)
        initial = {
            "procedure": default_preset(workspace, bool(usual and usual.trial)),
            "pool": "",
            "model": usual and usual.slug,
        }
        super().__init__(data, initial=initial)
        self._offer("procedure", self.presets.values())
        self._offer(
            "pool",
            self.pools.values(),
            ("", "The procedure's usual pool", "The next page names it. A plenary always seats its chamber."),
        )
        self._offer(
            "model",
            [],
            *(
                (slug, each.name, f"{each.description} {Standing(spec_of(each)).verdict.capitalize()}.")
                for slug, each in self.profiles.items()
            ),
        )

    def _offer(self, name: str, rows: Iterable[Curated], *first: tuple[str, str, str]) -> None:
        field = self.fields[name]
        assert isinstance(field, forms.ChoiceField)
        field.choices = [
            (slug, format_html('{} <span class="hint">{}</span>', *words))
            for slug, *words in (*first, *((row.slug, row.name, row.description) for row in rows))
        ]


class SettingsForm(forms.Form):
    """The rest, on the review page. It starts from the preset's values."""

    strong_model = forms.ChoiceField(
        label="Model for summaries, checks and drafting",
        required=False,
        help_text="It makes few calls, so a stronger one adds little to the cost.",
    )
    model_id = forms.CharField(
        label="Another model from the same provider (optional)",
        required=False,
        max_length=LONGEST_ID,
        help_text="Its id, as the provider spells it.",
    )
    seed = forms.IntegerField(
        label="Seed (optional)",
        required=False,
        min_value=0,
        max_value=LARGEST_SEED,
        help_text="The same seed draws the same personas.",
    )

    def __init__(self, chosen: ChoiceForm, given: QueryDict) -> None:
        self._chosen = chosen.cleaned_data
        self._profile = chosen.profiles[self._chosen["model"]]
        preset = chosen.presets[self._chosen["procedure"]]
        self._settings = fields_of(PROCEDURES[preset.procedure].settings_type)
        offer_choices(self._settings.values(), chosen.pools, chosen.chambers)
        usual = {name: preset.settings.get(name, field.initial) for name, field in self._settings.items()}
        values = usual | {name: given[name] for name in (*usual, *self.base_fields) if name in given}
        evidence = self._settings["collections"]
        assert isinstance(evidence, CollectionsField)
        if chosen.collections:
            evidence.offer(chosen.collections)
            # Boxes that are all clear send nothing, so another field shows that the form was sent.
            sent = "collections" in given or "seed" in given
            values["collections"] = evidence.prepare_value(
                given.getlist("collections") if sent else usual["collections"]
            )
        elif not values["collections"]:
            del self._settings["collections"]
        super().__init__(values)
        self.fields = self._settings | self.fields
        strong = self.fields["strong_model"]
        assert isinstance(strong, forms.ChoiceField)
        others = [(slug, each.name) for slug, each in chosen.profiles.items() if each != self._profile]
        strong.choices = [("", "The one that deliberates"), *others]
        if self._profile.provider == "local":
            del self.fields["model_id"]

    def order(self) -> Order:
        values = self.cleaned_data
        return Order(
            **self._chosen,
            strong_model=values["strong_model"],
            model_id=values.get("model_id", ""),
            settings={name: values[name] for name in self._settings},
            seed=values["seed"],
        )
