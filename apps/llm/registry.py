"""The table of providers. A new one takes a row here and a file in `providers/`.

It names each provider's class instead of importing it, as an SDK takes seconds to load.
"""

from dataclasses import dataclass

LOCAL = "local"  # the embedded model, which has no address, key or price


@dataclass(frozen=True)
class ProviderInfo:
    """One row of the table: what the rest of Plenum knows about a provider without loading its SDK."""

    label: str  # in the admin's list of choices
    implementation: str  # "module:Class"
    company: str = ""  # who receives the text at the usual address
    key_variable: str = ""
    address_variable: str = ""
    price_list: str = ""  # its id in genai-prices; empty if it is not listed there
    cache_write_factor: float = 1  # times the price of input
    shortest_cached_tokens: int = 1_024  # the shortest start of a prompt that it caches
    takes_temperature: bool = True
    self_hostable: bool = False  # a user's own server needs no key, and is asked for its context window


PROVIDERS = {
    "anthropic": ProviderInfo(
        label="Anthropic",
        implementation="apps.llm.providers.anthropic:AnthropicProvider",
        company="Anthropic",
        key_variable="ANTHROPIC_API_KEY",
        address_variable="ANTHROPIC_BASE_URL",
        price_list="anthropic",
        cache_write_factor=1.25,
        takes_temperature=False,
    ),
    "gemini": ProviderInfo(
        label="Google Gemini",
        implementation="apps.llm.providers.gemini:GeminiProvider",
        company="Google",
        key_variable="GEMINI_API_KEY",
        address_variable="GOOGLE_GEMINI_BASE_URL",
        price_list="google",
        shortest_cached_tokens=4_096,
    ),
    "openai": ProviderInfo(
        label="OpenAI or a compatible server",
        implementation="apps.llm.providers.openai:OpenAIProvider",
        company="OpenAI",
        key_variable="OPENAI_API_KEY",
        address_variable="OPENAI_BASE_URL",
        price_list="openai",
        self_hostable=True,
    ),
    LOCAL: ProviderInfo(label="This machine", implementation="apps.llm.providers.local:LocalProvider"),
}


def provider_choices() -> list[tuple[str, str]]:
    """Given to the model field as a callable, so that a new row needs no migration."""
    return [(name, info.label) for name, info in PROVIDERS.items()]
