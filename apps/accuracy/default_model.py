"""Which model is chosen for analysts. A site admin decides, and a failed fitness check undoes that."""

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Max

from apps.accounts import access, audit
from apps.accounts.models import User
from apps.accuracy.card import TrackRecord
from apps.accuracy.identity import subject_of
from apps.llm.catalogue import spec_of
from apps.llm.credentials import credentials_of, missing_key
from apps.llm.interface import ModelSpec
from apps.llm.models import ModelProfile


@transaction.atomic
def make_default(actor: User, profile: ModelProfile) -> None:
    """In every workspace that is offered it, until another is chosen."""
    access.require_site_admin(actor)
    if not profile.active:
        raise ValidationError("It is retired. Tick “Offered” and save first.")
    if not credentials_of(profile).suffice_for(profile.provider):
        raise ValidationError(missing_key(profile.provider))
    if TrackRecord(spec_of(profile)).failed:
        raise ValidationError("It failed its fitness check, so it cannot be the default until it passes one.")
    highest = ModelProfile.objects.aggregate(highest=Max("preference"))["highest"]
    ModelProfile.objects.filter(pk=profile.pk).update(preference=highest + 1)
    audit.record(actor, "make default", profile, profile.workspace_id)


@transaction.atomic
def unseat(failed: ModelSpec) -> None:
    """Puts the profiles of a model that failed its check back to where they started."""
    for profile in ModelProfile.objects.filter(provider=failed.provider):
        if subject_of(spec_of(profile)) == subject_of(failed):
            ModelProfile.objects.filter(pk=profile.pk).update(preference=1 if profile.shipped else 0)
