"""Says what changed from what to what, one change to a line, for the audit log."""

from collections.abc import Mapping
from typing import Any

from django import forms


def between(before: Mapping[str, object], after: Mapping[str, object], *, quoting: bool = False) -> str:
    """Figures and switches are always given. Text could be a bill's, so it is given only if `quoting`."""
    lines = []
    for name, new in after.items():
        old, label = before.get(name), name.replace("_", " ")
        if name in before and _shown(old) == _shown(new):
            continue
        if not quoting and not all(each is None or isinstance(each, int | float) for each in (old, new)):
            lines.append(f"{label} changed")
        elif name in before:
            lines.append(f"{label} from {_shown(old)} to {_shown(new)}")
        else:
            lines.append(f"{label} set to {_shown(new)}")
    return "\n".join(lines)


def in_form(form: "forms.ModelForm[Any]", *, new: bool = False) -> str:
    """For a saved form of the admin, whose text a site admin may read anyway. A secret is only named."""
    stored, lines = forms.model_to_dict(form.instance), []
    for bound in form:
        if bound.is_hidden or bound.field.disabled or bound.name not in form.cleaned_data:
            continue
        label, value = _lowered(str(bound.label)), stored.get(bound.name, form.cleaned_data[bound.name])
        if isinstance(bound.field.widget, forms.PasswordInput):
            if form.cleaned_data[bound.name] and bound.name != "password2":  # which repeats the first
                lines.append(f"{label} set")
            continue
        was, now = _as_offered(bound.field, bound.initial), _as_offered(bound.field, value)
        if was != now:
            lines.append(f"{label} set to {now}" if new else f"{label} from {was} to {now}")
    return "\n".join(lines)


def _as_offered(field: forms.Field, value: Any) -> str:
    """A choice by its label, and a row by its name."""
    if isinstance(field, forms.BooleanField):
        return _shown(bool(value))
    if isinstance(field, forms.ModelChoiceField) and field.queryset is not None:
        row = field.queryset.model._default_manager.filter(pk=field.prepare_value(value) or None).first()
        return _shown(row or str(field.empty_label or "").strip("-"))
    if isinstance(field.widget, forms.Select) and value not in field.empty_values:
        labels = {str(key): label for key, label in field.widget.choices}
        return _shown(labels.get(str(field.prepare_value(value)), value))
    return _shown(value)


def _shown(value: object) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, int | float):
        return f"{value:,.12g}"
    if isinstance(value, Mapping):
        value = "; ".join(f"{key}: {each}" for key, each in value.items())
    elif isinstance(value, list | tuple):
        value = ", ".join(map(str, value))
    # On one line, so that no text can pass for another change.
    text = "" if value is None else " / ".join(str(value).strip().splitlines())
    return f"“{text}”" if text else "nothing"


def _lowered(label: str) -> str:
    """“API key” keeps its capitals."""
    return label[0].lower() + label[1:] if label[1:2].islower() else label
