"""Reads settings from the environment, and says which one is wrong without quoting it."""

import os

from django.core.exceptions import ImproperlyConfigured


def env_text(name: str) -> str:
    return os.environ.get(name, "").strip()


def env_int(name: str, default: int, unit: str, *, least: int, most: int = 86_400) -> int:
    given = env_text(name) or str(default)
    if not (given.isdecimal() and least <= int(given) <= most):
        raise ImproperlyConfigured(f"{name} must be a whole number of {unit}, from {least} to {most}.")
    return int(given)
