"""A provider's address and key, which always travel as a pair: from the profile, or else the environment."""

import os
from dataclasses import dataclass, field

from cryptography.fernet import InvalidToken

from apps.accounts.stored_secrets import cipher
from apps.llm.interface import BlockedError, ModelSpec
from apps.llm.models import ModelProfile

KEY_VARIABLES = {"anthropic": "ANTHROPIC_API_KEY", "gemini": "GEMINI_API_KEY", "openai": "OPENAI_API_KEY"}
ADDRESS_VARIABLES = {
    "anthropic": "ANTHROPIC_BASE_URL",
    "gemini": "GOOGLE_GEMINI_BASE_URL",
    "openai": "OPENAI_BASE_URL",
}


@dataclass(frozen=True)
class Credentials:
    address: str = ""
    key: str = field(default="", repr=False)

    def suffice_for(self, provider: str) -> bool:
        return bool(provider == "local" or self.key or (provider == "openai" and self.address))


def credentials_of(profile: ModelProfile) -> Credentials:
    if profile.provider == "local":
        return Credentials()
    if profile.base_url or profile.sealed_key:
        return Credentials(profile.base_url, _unseal(profile.sealed_key))
    variables = ADDRESS_VARIABLES[profile.provider], KEY_VARIABLES[profile.provider]
    return Credentials(*(os.environ.get(name, "").strip() for name in variables))


def key_for(spec: ModelSpec) -> str:
    """Looked up each time a job is taken up, so a mended key works on resuming."""
    profile = ModelProfile.objects.filter(pk=spec.profile).first() if spec.profile else None
    if spec.profile and (profile is None or profile.provider != spec.provider):
        raise BlockedError(f"The profile for {spec.name} has been removed or changed. Start a new run.")
    now = credentials_of(profile or ModelProfile(provider=spec.provider))
    if not now.suffice_for(spec.provider):
        raise BlockedError(missing_key(spec.provider))
    if now.address != spec.base_url:
        raise BlockedError(
            f"The address for {spec.name} has changed since this run was started, and text goes only "
            "where it was agreed to go. Restore the address, or start a new run."
        )
    return now.key


def missing_key(provider: str) -> str:
    variables = KEY_VARIABLES[provider] + (" or OPENAI_BASE_URL" if provider == "openai" else "")
    return f"No key is set for {provider}. Set {variables}, or have a site admin add one to a model profile."


def seal(key: str) -> str:
    return cipher("provider-keys").encrypt(key.encode()).decode() if key else ""


def _unseal(sealed: str) -> str:
    try:
        return cipher("provider-keys").decrypt(sealed).decode() if sealed else ""
    except InvalidToken:
        return ""  # the site's secret key was replaced, so the provider's must be entered again
