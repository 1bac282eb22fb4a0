"""A provider's address and key, which always travel as a pair: from the profile, or else the environment."""

import os
from dataclasses import dataclass, field

from cryptography.fernet import InvalidToken

from apps.accounts.stored_secrets import cipher
from apps.llm.interface import BlockedError, ModelSpec
from apps.llm.models import ModelProfile
from apps.llm.registry import LOCAL, PROVIDERS


@dataclass(frozen=True)
class Credentials:
    """A provider's address and the key for it."""

    address: str = ""
    key: str = field(default="", repr=False)

    def suffice_for(self, provider: str) -> bool:
        if provider == LOCAL or self.key:
            return True
        return PROVIDERS[provider].self_hostable and bool(self.address)


def credentials_of(profile: ModelProfile) -> Credentials:
    if profile.is_local:
        return Credentials()
    if profile.base_url or profile.sealed_key:
        return Credentials(profile.base_url, _unseal(profile.sealed_key))
    info = PROVIDERS[profile.provider]
    address = os.environ.get(info.address_variable, "")
    key = os.environ.get(info.key_variable, "")
    return Credentials(address.strip(), key.strip())


def key_for(spec: ModelSpec) -> str:
    """Looked up each time a job is taken up, so a mended key works on resuming."""
    profile = ModelProfile.objects.filter(pk=spec.profile).first() if spec.profile else None
    if spec.profile and (profile is None or profile.provider != spec.provider):
        raise BlockedError(f"The profile for {spec.name} has been removed or changed. Start a new run.")
    current = credentials_of(profile or ModelProfile(provider=spec.provider))
    if not current.suffice_for(spec.provider):
        raise BlockedError(missing_key(spec.provider))
    if current.address != spec.base_url:
        raise BlockedError(
            f"The address for {spec.name} has changed since this run was started, and text goes only "
            "where it was agreed to go. Restore the address, or start a new run."
        )
    return current.key


def missing_key(provider: str) -> str:
    info = PROVIDERS[provider]
    variables = f"{info.key_variable} or {info.address_variable}" if info.self_hostable else info.key_variable
    return f"No key is set for {provider}. Set {variables}, or have a site admin add one to a model profile."


def seal(key: str) -> str:
    """Encrypts a key for storing."""
    return cipher("provider-keys").encrypt(key.encode()).decode() if key else ""


def _unseal(sealed: str) -> str:
    try:
        return cipher("provider-keys").decrypt(sealed).decode() if sealed else ""
    except InvalidToken:
        return ""  # the site's secret key was replaced, so the provider's must be entered again
