"""Requests take their shape from the pages' forms, and responses from the types that the code has."""

import functools
from collections.abc import Mapping
from typing import Any, TypeVar

from django import forms
from django.core.exceptions import NON_FIELD_ERRORS, ValidationError
from django.utils.datastructures import MultiValueDict
from pydantic import TypeAdapter
from rest_framework import serializers

F = TypeVar("F", bound=forms.BaseForm)
Shape = serializers.Serializer[Any]


class Typed(serializers.Field[Any, Any, Any, Any]):
    """A part of a response, written and described by its type."""

    def __init__(self, hint: Any, source: str | None = None, **options: Any) -> None:
        super().__init__(source=source, read_only=True, **options)
        self.hint = hint

    @property
    def adapter(self) -> TypeAdapter[Any]:
        return _adapter(self.hint)

    def to_representation(self, value: Any) -> Any:
        # Stored JSON has the type's shape without being an instance of it.
        return self.adapter.dump_python(value, mode="json", warnings=False)


@functools.cache
def _adapter(hint: Any) -> TypeAdapter[Any]:
    return TypeAdapter(hint)


def body(name: str, form: type[Any] = forms.Form, /, *, optional: bool = False, **more: Any) -> type[Shape]:
    """A serializer for a request, with a form's fields. It checks types, which a form takes on trust.

    `more` adds fields or, with None, drops one of the form's. With `optional`, the form's may be left out.
    """
    fields = {key: _field(each, optional) for key, each in form.base_fields.items()} | more
    return type(name, (serializers.Serializer,), {key: each for key, each in fields.items() if each})


def texts(**options: Any) -> serializers.ListField:
    return serializers.ListField(child=serializers.CharField(), **options)


def files() -> serializers.ListField:
    return serializers.ListField(child=serializers.FileField(allow_empty_file=True), min_length=1)


def row_id() -> serializers.IntegerField:
    return serializers.IntegerField(min_value=1, max_value=2**63 - 1)


def workspace_slug() -> serializers.SlugField:
    return serializers.SlugField(default="", help_text="Needed only if you can work in several.")


def valid(form: F) -> F:
    """The form, if it is valid. Otherwise its errors are raised, for the API to show."""
    if not form.is_valid():
        named: dict[str, str] = {NON_FIELD_ERRORS: "non_field_errors"}
        raise ValidationError({named.get(key, key): each for key, each in form.errors.as_data().items()})
    return form


def refuse_unstorable(given: object) -> None:
    """Refuses text, at any depth, that a database cannot hold."""
    if isinstance(given, str):
        if "\0" in given:
            raise ValidationError("The request holds a NUL character, which cannot be stored or looked for.")
        try:
            given.encode()
        except UnicodeEncodeError:
            raise ValidationError("The request holds half a character: a lone surrogate.") from None
    elif isinstance(given, Mapping):
        pairs = given.lists() if isinstance(given, MultiValueDict) else given.items()
        refuse_unstorable(list(pairs))
    elif isinstance(given, list | tuple):
        for each in given:
            refuse_unstorable(each)


def _field(field: forms.Field, optional: bool) -> Any:
    options: dict[str, Any] = {"help_text": field.help_text or field.label}
    if field.initial is None or callable(field.initial) or optional:
        options["required"] = field.required and not (optional or field.initial)
    else:
        options["default"] = field.initial
    if isinstance(field, forms.BooleanField):
        return serializers.BooleanField(**options)
    if isinstance(field, forms.IntegerField):
        limits: dict[str, Any] = {"min_value": field.min_value, "max_value": field.max_value}
        return serializers.IntegerField(**limits, **options)
    if isinstance(field, forms.FileField):
        return serializers.FileField(allow_empty_file=True, **options)
    if type(field) in (forms.ChoiceField, forms.TypedChoiceField) and (choices := field.choices):  # type: ignore[attr-defined]
        return serializers.ChoiceField([choice for choice in choices if choice[0]], **options)
    longest = getattr(field, "max_length", None)
    return serializers.CharField(max_length=longest, allow_blank=not field.required, **options)
