"""The filters of the API's lists.

They compare plain values. One that looked its value up would tell outsiders what exists.
"""

from collections.abc import Iterable
from typing import Any

from django import forms
from django_filters import rest_framework as filters

LARGEST_NUMBER = 2**31 - 1


class _IntegerFilter(filters.NumberFilter):  # type: ignore[misc]
    field_class = forms.IntegerField


def by(**named: Any) -> Any:
    """A FilterSet class with these filters."""
    return type("Filters", (filters.FilterSet,), named)


def text(field: str, lookup: str = "exact", **options: Any) -> Any:
    return filters.CharFilter(field, lookup, max_length=300, **options)


def words(field: str) -> Any:
    return text(field, "icontains", help_text=f"Part of its {field}.")


def uuid(field: str) -> Any:
    return filters.UUIDFilter(field)


def number(field: str, lookup: str = "exact") -> Any:
    return _IntegerFilter(field, lookup, min_value=0, max_value=LARGEST_NUMBER)


def one_of(field: str, values: Iterable[str]) -> Any:
    return filters.ChoiceFilter(field, choices=[(each, each) for each in values])


def yes_no(field: str) -> Any:
    choices = [("true", "true"), ("false", "false")]
    return filters.TypedChoiceFilter(field, choices=choices, coerce=lambda given: given == "true")


def dates(field: str) -> dict[str, Any]:
    return {
        "since": filters.DateFilter(field, "date__gte", help_text="The first day, in UTC."),
        "until": filters.DateFilter(field, "date__lte", help_text="The last day, in UTC."),
    }
