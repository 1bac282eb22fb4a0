"""Which models a confidential bill may go to. An approval is of one model id at one address."""

import re
from collections.abc import Iterable

from apps.llm.interface import ModelSpec
from apps.llm.models import ModelProfile
from apps.llm.registry import LOCAL


def recipient(provider: str, model: str, address: str) -> str:
    """What an approval is bound to. Whichever model runs on this machine, the text stays here."""
    if provider == LOCAL:
        return ""
    address = re.sub(r"//[^/]*@", "//", address).rstrip("/")  # it is shown, so without any password
    return f"{provider}:{model} at {address or 'its usual address'}"


def unapproved(specs: Iterable[ModelSpec]) -> str:
    """Why a confidential bill may not go to them, if it may not."""
    approved = set(ModelProfile.objects.filter(approved=True).values_list("pk", "approved_for"))
    for spec in specs:
        if spec.is_local and not spec.profile:
            continue  # named on the command line
        if (spec.profile, recipient(spec.provider, spec.model, spec.base_url)) not in approved:
            return (
                f"This bill is confidential, and {spec.name} is not approved for confidential bills at its "
                "present address. Choose a model that is, or ask a site admin."
            )
    return ""
