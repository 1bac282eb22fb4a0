from collections.abc import Iterable, Mapping
from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.http import QueryDict
from django.utils.html import format_html

from apps.accounts.curated import Curated
from apps.accounts.models import Workspace
from apps.accuracy.card import TrackRecord
from apps.bills.models import Bill
from apps.chambers.models import Chamber
from apps.evidence.models import Collection
from apps.journal.actions import LARGEST_SEED, Caps
from apps.llm.catalogue import LONGEST_ID, spec_of, usable_profiles
from apps.personas.models import Pool
from apps.procedures.forms import CollectionsField, NameSelect, fields_of, offer_choices
from apps.procedures.models import Preset
from apps.procedures.registry import PROCEDURES
from apps.procedures.settings import GOAL, Settings
from apps.runs.bill_defaults import usual_settings
from apps.runs.plan import RunRequest, default_preset


class GoalForm(forms.Form):
    """The questions that a run starts from: what the chair wants, what must stay, whose support is needed."""

    def __init__(self, data: Mapping[str, Any] | None, brief: Mapping[str, Any]) -> None:
        super().__init__(data, initial=dict(brief))
        self.fields = {name: fields_of(Settings)[name] for name in GOAL}
        for field in self.fields.values():
            if isinstance(field.widget, forms.Textarea):
                field.widget.attrs["rows"] = 2


class ChoiceForm(forms.Form):
    """The choice of a procedure, a pool and a model."""

    procedure = forms.ChoiceField(widget=forms.RadioSelect)
    pool = forms.ChoiceField(label="Who deliberates", required=False, widget=forms.RadioSelect)
    model = forms.ChoiceField(widget=forms.RadioSelect)

    def __init__(
        self, workspace: Workspace, data: Mapping[str, Any] | None = None, confidential: bool = False
    ) -> None:
        self.profiles = {profile.slug: profile for profile in usable_profiles(workspace, confidential)}
        self.presets = Preset.offered_in(workspace)
        self.pools = Pool.offered_in(workspace)
        self.chambers = Chamber.offered_in(workspace)
        self.collections = {each.slug: each for each in Collection.offered_in(workspace)}
        usual = next(iter(self.profiles.values()), None)
        initial = {
            "procedure": default_preset(workspace, bool(usual and usual.trial)),
            "pool": "",
            "model": usual.slug if usual else None,
        }
        super().__init__(data, initial=initial)
        usual_pool = (
            "",
            "Those whom the bill affects, and its own public",
            "Unless the preset has a pool of its own. A plenary always seats its chamber.",
        )
        models = [
            (slug, each.name, f"{each.description} {TrackRecord(spec_of(each)).verdict.capitalize()}.")
            for slug, each in self.profiles.items()
        ]
        self._offer("procedure", _options(self.presets.values()))
        self._offer("pool", [usual_pool, *_options(self.pools.values())])
        self._offer("model", models)

    @property
    def methods(self) -> list[tuple[str, Preset]]:
        """One preset for each procedure, under its aim. The one that is chosen is always among them."""
        chosen = self.presets.get(self["procedure"].value())
        found = {}
        for name, procedure in PROCEDURES.items():
            own = [each for each in self.presets.values() if each.procedure == name]
            if own:
                found[procedure.aim or procedure.title] = chosen if chosen in own else own[0]
        return [(aim, preset) for aim, preset in found.items() if preset]

    @property
    def other_presets(self) -> list[Preset]:
        shown = [preset for _, preset in self.methods]
        return [each for each in self.presets.values() if each not in shown]

    def _offer(self, field_name: str, options: Iterable[tuple[str, str, str]]) -> None:
        """Each option is a short name, a name and a hint."""
        field = self.fields[field_name]
        assert isinstance(field, forms.ChoiceField)
        field.choices = [
            (slug, format_html('{} <span class="hint">{}</span>', name, hint)) for slug, name, hint in options
        ]


def _options(rows: Iterable[Curated]) -> list[tuple[str, str, str]]:
    return [(row.slug, row.name, row.description) for row in rows]


class SettingsForm(forms.Form):
    """A run's other settings, on the review page. It starts from the preset's values and the bill's."""

    strong_model = forms.ChoiceField(
        label="Model for summaries, checks and drafting",
        required=False,
        widget=NameSelect,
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
    settings_of = forms.CharField(required=False, widget=forms.HiddenInput)  # the preset they were typed for

    def __init__(self, chosen: ChoiceForm, given: QueryDict, bill: Bill | None = None) -> None:
        self._bill = bill
        self._chosen = chosen.cleaned_data
        self._profile = chosen.profiles[self._chosen["model"]]
        self.preset = chosen.presets[self._chosen["procedure"]]
        self._settings = fields_of(PROCEDURES[self.preset.procedure].settings_type)
        offer_choices(self._settings.values(), chosen.pools, chosen.chambers)
        values = self._values(chosen, given)
        evidence = self._settings["collections"]
        assert isinstance(evidence, CollectionsField)
        if chosen.collections or values["collections"]:
            evidence.offer(chosen.collections)
            values["collections"] = evidence.prepare_value(values["collections"])
        else:
            del self._settings["collections"]
        super().__init__(values)
        self.fields = self._settings | self.fields
        strong = self.fields["strong_model"]
        assert isinstance(strong, forms.ChoiceField)
        if values.get("strong_model") == self._profile.slug:
            values["strong_model"] = ""
        others = [(slug, each.name) for slug, each in chosen.profiles.items() if each != self._profile]
        strong.choices = [("", "The one that deliberates"), *others]
        if self._profile.is_local:
            del self.fields["model_id"]

    def _values(self, chosen: ChoiceForm, given: QueryDict) -> dict[str, Any]:
        """The preset's values, overlaid with what was typed."""
        typed: dict[str, Any] = given.dict()
        # Boxes that are all clear send nothing, so another field shows that the form was sent.
        if "collections" in given or "seed" in given:
            typed["collections"] = ", ".join(given.getlist("collections"))
        earlier = chosen.presets.get(typed.get("settings_of", ""), self.preset)
        if earlier != self.preset:
            typed = _kept_across_presets(typed, earlier, self.preset)
        usual = _values_of(self.preset, self._bill)
        values = usual | {name: typed[name] for name in (*usual, *self.base_fields) if name in typed}
        values["settings_of"] = self.preset.slug
        return values

    def has_field_for(self, error: ValidationError) -> bool:
        return any(name in self.fields for name in getattr(error, "error_dict", ()))

    def run_request(self) -> RunRequest:
        values = self.cleaned_data
        return RunRequest(
            **self._chosen,
            strong_model=values["strong_model"],
            model_id=values.get("model_id", ""),
            settings={"collections": ""} | {name: values[name] for name in self._settings},
            seed=values["seed"],
        )


def settings_posted(posted: QueryDict, *drawn: forms.Form) -> list[tuple[str, str]]:
    """What was typed in a `SettingsForm`, for a page to carry while it cannot draw one."""
    others = {
        "csrfmiddlewaretoken",
        "start",
        "find",
        "drawn",
        *(name for form in drawn for name in form.fields),
    }
    return [(name, value) for name in posted if name not in others for value in posted.getlist(name)]


def _values_of(preset: Preset, bill: Bill | None = None) -> dict[str, Any]:
    fields = fields_of(PROCEDURES[preset.procedure].settings_type)
    usual = usual_settings(preset, bill)
    return {name: usual.get(name, field.initial) for name, field in fields.items()}


def _kept_across_presets(typed: dict[str, Any], earlier: Preset, preset: Preset) -> dict[str, Any]:
    """What outlasts a change of preset: any cap, and whatever else was changed from the earlier one."""
    kept = dict(typed)
    usual = _values_of(earlier)
    for name, field in fields_of(PROCEDURES[earlier.procedure].settings_type).items():
        # Another procedure's own settings may have the same names, and mean something else.
        applies = name in Settings.model_fields or earlier.procedure == preset.procedure
        value = typed.get(name, "").replace("\r\n", "\n")
        changed = field.has_changed(field.prepare_value(usual[name]), value)
        is_cap = name in Caps._fields and bool(value)
        if not (is_cap or (applies and changed)):
            kept.pop(name, None)
    return kept
