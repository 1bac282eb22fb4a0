"""Says what changed from what to what, one change to a line, for the audit log."""

from collections.abc import Mapping
from typing import Any

from django import forms


def between(before: Mapping[str, object], after: Mapping[str, object], *, quoting: bool = False) -> str:
    """Figures and switches are always given. Text could be a bill's, so it is given only if `quoting`."""
    lines = []
    for name, new in after.items():
        old = before.get(name)
        label = name.replace("_", " ")
        if name in before and _in_words(old) == _in_words(new):
            continue
        if not quoting and not all(each is None or isinstance(each, int | float) for each in (old, new)):
            lines.append(f"{label} changed")
        elif name in before:
            lines.append(f"{label} from {_in_words(old)} to {_in_words(new)}")
        else:
            lines.append(f"{label} set to {_in_words(new)}")
    return "\n".join(lines)


def in_form(form: "forms.ModelForm[Any]", *, new: bool = False) -> str:
    """For a saved form of the admin, whose text a site admin may read anyway. A secret is only named."""
    stored = forms.model_to_dict(form.instance)
    lines = []
    for bound in form:
        if bound.is_hidden or bound.field.disabled or bound.name not in form.cleaned_data:
            continue
        label = _lowered(str(bound.label))
        value = stored.get(bound.name, form.cleaned_data[bound.name])
        if isinstance(bound.field.widget, forms.PasswordInput):
            if form.cleaned_data[bound.name] and bound.name != "password2":  # which repeats the first
                lines.append(f"{label} set")
            continue
        was, now = _as_displayed(bound.field, bound.initial), _as_displayed(bound.field, value)
        if was != now:
            lines.append(f"{label} set to {now}" if new else f"{label} from {was} to {now}")
    return "\n".join(lines)


def _as_displayed(field: forms.Field, value: Any) -> str:
    """A choice by its label, and a row by its name."""
    if isinstance(field, forms.BooleanField):
        return _in_words(bool(value))
    if isinstance(field, forms.ModelChoiceField) and field.queryset is not None:
        row = field.queryset.model._default_manager.filter(pk=field.prepare_value(value) or None).first()
        return _in_words(row or str(field.empty_label or "").strip("-"))
    if isinstance(field.widget, forms.Select) and value not in field.empty_values:
        labels = {str(key): label for key, label in field.widget.choices}
        return _in_words(labels.get(str(field.prepare_value(value)), value))
    return _in_words(value)


def _in_words(value: object) -> str:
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
