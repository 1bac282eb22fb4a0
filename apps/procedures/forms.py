"""A procedure's settings as form fields, and the one check that pages, the API and commands all use."""

from collections.abc import Mapping
from typing import Any

from django import forms
from django.core.exceptions import ValidationError

from apps.procedures.interface import S, Settings

FIELDS: dict[str, type[forms.IntegerField]] = {"integer": forms.IntegerField, "number": forms.FloatField}


def fields_of(settings: type[Settings]) -> dict[str, forms.Field]:
    """Those that every procedure shares come last."""
    properties = settings.model_json_schema()["properties"]
    names = sorted(properties, key=lambda name: name in Settings.model_fields)
    return {name: _field(properties[name]) for name in names}


def checked(settings: type[S], values: Mapping[str, Any]) -> S:
    fields = fields_of(settings)
    if unknown := [name for name in values if name not in fields]:
        known = ", ".join(fields)
        raise ValidationError({"settings": f"There is no setting “{unknown[0]}”. There are: {known}."})
    cleaned, problems = {}, {}
    for name, value in values.items():
        try:
            cleaned[name] = fields[name].clean("" if value is None else str(value))
        except ValidationError as error:
            problems[name] = f"The setting “{name}” cannot be “{str(value)[:40]}”. {error.messages[0]}"
    if problems:
        raise ValidationError(problems)
    return settings.model_validate(cleaned)


def described(settings: Settings) -> list[tuple[str, Any]]:
    """Each setting that has a value, under its label."""
    values = settings.model_dump()
    return [
        (str(f.label), values[name])
        for name, f in fields_of(type(settings)).items()
        if values[name] is not None
    ]


def _field(schema: dict[str, Any]) -> forms.Field:
    value = schema.get("anyOf", [schema])[0]
    return FIELDS[value["type"]](
        label=schema["title"],
        help_text=schema["description"],
        initial=schema["default"],
        required="anyOf" not in schema,
        min_value=value["minimum"],
        max_value=value["maximum"],
    )
