"""One file per provider. Each sends a single request and classifies what came back."""

from pathlib import Path

from apps.llm.interface import ModelSpec, Provider


def open_provider(spec: ModelSpec, *, key: str, home: Path) -> Provider:
    """Imports the chosen SDK, which takes seconds. Raises BlockedError for an unusable key or address."""
    match spec.provider:
        case "anthropic":
            from apps.llm.providers.anthropic import AnthropicProvider

            return AnthropicProvider(spec, key)
        case "gemini":
            from apps.llm.providers.gemini import GeminiProvider

            return GeminiProvider(spec, key)
        case "openai":
            from apps.llm.providers.openai import OpenAIProvider

            return OpenAIProvider(spec, key)
        case "local":
            from apps.llm.providers.local import LocalProvider

            return LocalProvider(spec, home)
