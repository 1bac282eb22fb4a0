"""A procedure's settings as form fields, and the one check that pages, the API and commands all use."""

import functools
from collections.abc import Iterable, Mapping
from typing import Any

import pydantic
from django import forms
from django.core.exceptions import ValidationError

from apps.accounts.form_words import range_messages
from apps.journal.actions import Caps
from apps.procedures.settings import BRIEF, S, Settings

FIELDS: dict[str, type[forms.IntegerField]] = {"integer": forms.IntegerField, "number": forms.FloatField}


class YesNoField(forms.ChoiceField):
    """A choice of yes or no.

    Unlike a tick box, it can tell "no" from not being sent, and takes no stray word for "yes".
    """

    default_error_messages = {"invalid_choice": "Give yes or no."}
    WORDS = {"true": "yes", "1": "yes", "on": "yes", "false": "no", "0": "no", "off": "no"}

    def prepare_value(self, value: Any) -> str:
        return self.WORDS.get(str(value).lower(), str(value).lower())

    def clean(self, value: Any) -> bool:
        return bool(super().clean(self.prepare_value(value)) == "yes")


class KeepsMissingChoice(forms.widgets.ChoiceWidget):
    """A widget that also lists its current value when that is no longer on offer.

    A browser would otherwise post another value in its place, or none.
    """

    def optgroups(self, name: str, value: list[str], attrs: Any = None) -> Any:
        offered = list(self.choices)
        known = {str(slug) for slug, _ in offered}
        missing = [(each, f"{each} (not on offer)") for each in value if each and each not in known]
        self.choices = [*offered, *missing]
        return super().optgroups(name, value, attrs)


class NameSelect(KeepsMissingChoice, forms.Select):
    """A drop-down list of short names, which keeps one that is no longer on offer."""


class NameBoxes(KeepsMissingChoice, forms.CheckboxSelectMultiple):
    """Tick boxes for short names, which keep any that is no longer on offer."""


class PoolField(forms.CharField):
    """A pool's short name, which is looked up in the workspace where the run starts."""


class ChamberField(forms.CharField):
    """A chamber's short name, which is looked up in the workspace where the run starts."""


class CollectionsField(forms.CharField):
    """Collections' short names, with commas between. Where the workspace is known, they are tick boxes."""

    def to_python(self, value: Any) -> str:
        return ", ".join(self._slugs(value))

    def prepare_value(self, value: Any) -> Any:
        return self._slugs(value) if isinstance(self.widget, forms.CheckboxSelectMultiple) else value

    def offer(self, collections: Mapping[str, object]) -> None:
        self.widget = NameBoxes(choices=[(slug, str(each)) for slug, each in collections.items()])

    def _slugs(self, value: Any) -> list[str]:
        return _as_typed(value).replace(",", " ").split()


def fields_of(settings: type[Settings]) -> dict[str, forms.Field]:
    """The brief and the evidence come first, and the rest of those that every procedure shares come last."""
    properties = _properties(settings)
    names = sorted(properties, key=lambda name: name in Settings.model_fields)
    names.sort(key=lambda name: name not in (*BRIEF, "collections"))
    return {name: _field(properties[name]) for name in names}


@functools.cache
def _properties(settings: type[Settings]) -> dict[str, Any]:
    return dict(settings.model_json_schema()["properties"])


def cap_fields(priced: bool = True) -> dict[str, forms.Field]:
    names = Caps._fields if priced else ("max_calls",)
    return {name: _field(_properties(Settings)[name]) for name in names}


class CapsForm(forms.Form):
    """The form that changes the caps of work that has started."""

    def __init__(self, caps: Caps, priced: bool, auto_id: str) -> None:
        super().__init__(initial=caps._asdict(), auto_id=auto_id)
        self.fields = cap_fields(priced)
        for field in self.fields.values():
            field.help_text = "Empty for no cap."


def caps_in(posted: Mapping[str, Any]) -> dict[str, Any]:
    return {name: posted[name] for name in Caps._fields if name in posted}


def checked(settings: type[S], values: Mapping[str, Any]) -> S:
    """The settings that these typed values give. Raises ValidationError, by setting, if any is wrong."""
    fields = fields_of(settings)
    if unknown := [name for name in values if name not in fields]:
        known = ", ".join(fields)
        raise ValidationError({"settings": f"There is no setting “{unknown[0]}”. There are: {known}."})
    cleaned = {}
    problems = {}
    for name, value in values.items():
        try:
            cleaned[name] = fields[name].clean(_as_typed(value))
        except ValidationError as error:
            # Pages know it by its label, and scripts by its name.
            setting = f"The setting “{fields[name].label}” ({name})"
            problems[name] = f"{setting} cannot be “{str(value)[:40]}”. {error.messages[0]}"
    if problems:
        raise ValidationError(problems)
    try:
        return settings.model_validate(cleaned)
    except pydantic.ValidationError as error:
        causes = {str(each["loc"][0]): each["msg"].removeprefix("Value error, ") for each in error.errors()}
        raise ValidationError(causes) from error


def new_caps(now: Caps, values: Mapping[str, Any]) -> Caps:
    """A cap that is not named stays as it is, and an empty one is lifted."""
    if not values or set(values) - set(Caps._fields):
        raise ValidationError({"settings": f"Give a new value for: {', '.join(Caps._fields)}."})
    caps = checked(Settings, {**now._asdict(), **values})
    return Caps(caps.max_cost, caps.max_calls)


def offer_choices(
    fields: Iterable[forms.Field], pools: Mapping[str, object], chambers: Mapping[str, object]
) -> None:
    for field in fields:
        if isinstance(field, PoolField | ChamberField):
            rows = {"": "None", **pools} if isinstance(field, PoolField) else chambers
            field.widget = NameSelect(choices=[(slug, str(row)) for slug, row in rows.items()])


def described(settings: Settings) -> list[tuple[str, Any]]:
    """Each setting that has a value, under its label."""
    values = settings.model_dump()
    found = []
    for name, field in fields_of(type(settings)).items():
        if (value := field.prepare_value(values[name])) not in (None, ""):
            shown = dict(getattr(field, "choices", ())).get(value, value)
            found.append((str(field.label), "; ".join(line.rstrip(".") for line in str(shown).splitlines())))
    return found


def _as_typed(value: Any) -> str:
    if value is None:
        return ""
    text = "\n".join(map(str, value)) if isinstance(value, list) else str(value)
    return text.replace("\r\n", "\n").encode(errors="replace").decode()  # a browser posts lines with CRLF


def _field(schema: dict[str, Any]) -> forms.Field:
    value = schema.get("anyOf", [schema])[0]
    about = {"label": schema["title"], "help_text": schema["description"], "initial": schema["default"]}
    if "labels" in schema:
        about["error_messages"] = {"invalid_choice": f"Give one of: {', '.join(value['enum'])}."}
        return forms.ChoiceField(choices=[(each, schema["labels"][each]) for each in value["enum"]], **about)
    if "pool" in schema:
        return PoolField(required=False, max_length=value["maxLength"], **about)
    if "chamber" in schema:
        return ChamberField(max_length=value["maxLength"], **about)
    if "collections" in schema:
        about["help_text"] += " Give their short names, with commas between."
        return CollectionsField(required=False, max_length=value["maxLength"], **about)
    if value["type"] == "boolean":
        return YesNoField(choices=[("yes", "Yes"), ("no", "No")], **about)
    if value["type"] == "string":
        widget = None
        if value["maxLength"] > 500:
            widget = forms.Textarea(attrs={"rows": 3 + 2 * schema["default"].count("\n")})
        return forms.CharField(required=False, max_length=value["maxLength"], widget=widget, **about)
    bounds = {"min_value": value["minimum"], "max_value": value["maximum"]}
    about["error_messages"] = range_messages(value["minimum"], value["maximum"])
    return FIELDS[value["type"]](required="anyOf" not in schema, **bounds, **about)
