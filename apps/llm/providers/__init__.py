"""One file per provider, listed in `apps.llm.registry`. Each sends one request and classifies the result."""

from pathlib import Path
from pkgutil import resolve_name

from apps.llm.interface import ModelSpec, Provider
from apps.llm.registry import PROVIDERS


def open_provider(spec: ModelSpec, *, key: str, home: Path) -> Provider:
    """Imports the chosen SDK, which takes seconds. Raises BlockedError for an unusable key or address."""
    implementation = resolve_name(PROVIDERS[spec.provider].implementation)
    provider: Provider = implementation(spec, home) if spec.is_local else implementation(spec, key)
    return provider
