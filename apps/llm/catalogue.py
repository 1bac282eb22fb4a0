"""Which models a workspace can use, and where text goes when it does."""

from collections.abc import Iterable
from typing import cast
from urllib.parse import urlsplit

from django.conf import settings
from django.core.exceptions import ValidationError

from apps.accounts.models import Workspace
from apps.llm.approval import recipient
from apps.llm.credentials import credentials_of, missing_key
from apps.llm.interface import ModelSpec, Thinking
from apps.llm.models import ModelProfile
from apps.llm.prices import price_of
from apps.llm.registry import LOCAL, PROVIDERS

LONGEST_ID = 200
FREE_TIER = "on Gemini's free tier, Google may train on the text and have people read it"


def usable_profiles(workspace: Workspace, confidential: bool = False) -> list[ModelProfile]:
    """The default comes first: the one last chosen by a site admin, or else a shipped one, a trial last."""
    offered = ModelProfile.offered_in(workspace).values()
    usable = [profile for profile in offered if credentials_of(profile).suffice_for(profile.provider)]
    if confidential:
        usable = [profile for profile in usable if is_approved(profile)]
    return sorted(usable, key=lambda profile: (-profile.preference, profile.trial, profile.shipped))


def choose_model(workspace: Workspace, name: str, *, any_local: bool = False) -> ModelSpec:
    """`name` is a profile's short name, PROVIDER:ID, or empty for the default.

    Naming an unlisted local model makes this machine download it or read a folder, so that takes `any_local`.
    """
    usable = usable_profiles(workspace)
    if not name:
        if not usable:
            raise ValidationError({"model": "No model is offered in this workspace. Ask a site admin."})
        return spec_of(usable[0])
    provider, colon, model = name.partition(":")
    if not colon and provider not in PROVIDERS:
        profile = ModelProfile.named(workspace, name, "model")
        if profile not in usable:
            raise ValidationError({"model": missing_key(profile.provider)})
        return spec_of(profile)
    if provider not in PROVIDERS:
        known = ", ".join(PROVIDERS)
        raise ValidationError({"model": f"There is no provider “{provider}”. There are: {known}."})
    if len(model) > LONGEST_ID or not model.isprintable():
        raise ValidationError({"model": f"A model id is at most {LONGEST_ID} printable characters."})
    return _model_at(provider, model, usable, any_local)


def _model_at(provider: str, model: str, usable: list[ModelProfile], any_local: bool) -> ModelSpec:
    """A model that no profile names takes the settings of the provider's first profile."""
    of_provider = [profile for profile in usable if profile.provider == provider]
    # A profile that an admin made comes first, so that choosing a default never changes where this goes.
    of_provider.sort(
        key=lambda profile: (profile.trial, profile.shipped, bool(profile.workspace_id), profile.pk)
    )
    if exact := [profile for profile in of_provider if not model or model_id(profile) == model]:
        return spec_of(exact[0])
    if provider == LOCAL and not any_local:
        raise ValidationError(
            {"model": f"“{model}” is not among this site's local models. Ask a site admin."}
        )
    if not of_provider:
        is_local = provider == LOCAL
        unlisted = ModelProfile(provider=provider, model=model, trial=is_local, two_step=is_local)
        if not credentials_of(unlisted).suffice_for(provider):
            raise ValidationError({"model": missing_key(provider)})
        if any_local and model_id(unlisted):
            return spec_of(unlisted)
        raise ValidationError({"model": f"No {provider} model is offered in this workspace."})
    return spec_of(of_provider[0], model)


def check_offered(workspace: Workspace, specs: Iterable[ModelSpec]) -> None:
    """For new work with the models of an earlier job."""
    offered = {profile.pk for profile in ModelProfile.offered_in(workspace).values()}
    if gone := [spec.name for spec in specs if spec.profile and spec.profile not in offered]:
        raise ValidationError(f"{gone[0]} is no longer offered in this workspace. Start a new run.")


def recipient_of(profile: ModelProfile) -> str:
    return recipient(profile.provider, profile.model, credentials_of(profile).address)


def is_approved(profile: ModelProfile) -> bool:
    """False once its model id or its address, which may be the environment's, is not the approved one."""
    return profile.approved and profile.approved_for == recipient_of(profile)


def sibling(spec: ModelSpec, model: str) -> ModelSpec:
    """Another model at the same address."""
    profile = ModelProfile.objects.filter(pk=spec.profile or 0).first()
    return spec_of(profile or ModelProfile(provider=spec.provider), model)


def model_id(profile: ModelProfile) -> str:
    return profile.model or (settings.LOCAL_MODEL if profile.is_local else "")


def spec_of(profile: ModelProfile, model: str = "") -> ModelSpec:
    return ModelSpec(
        provider=profile.provider,
        model=model or model_id(profile),
        base_url=credentials_of(profile).address,
        window=profile.window,
        max_output=profile.max_output,
        timeout=profile.timeout,
        temperature=profile.temperature,
        trial=profile.trial,
        profile=profile.pk,
        concurrency=1 if profile.is_local else profile.concurrency,
        typical_seconds=profile.typical_seconds,
        account_limit=profile.account_limit,
        price=price_of(profile, model or model_id(profile)),
        thinking=cast(Thinking, profile.thinking),
        strong_thinking=cast(Thinking, profile.strong_thinking),
        two_step=profile.two_step,
    )


def is_gemini(provider: str, address: str) -> bool:
    """Google also serves it through OpenAI's API."""
    return provider == "gemini" or "//generativelanguage.googleapis.com" in address


def destination(spec: ModelSpec) -> str:
    if spec.is_local:
        return "this machine only"
    if spec.base_url:
        place = f"the server at {urlsplit(spec.base_url).netloc.rpartition('@')[2]}"
    else:
        place = f"{PROVIDERS[spec.provider].company}, over the internet"
    return f"{place} ({FREE_TIER})" if is_gemini(spec.provider, spec.base_url) else place
