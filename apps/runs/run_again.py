"""An earlier run's choices and settings, as the start forms take them."""

from django.http import QueryDict

from apps.llm.catalogue import model_id
from apps.procedures.forms import fields_of
from apps.procedures.settings import BRIEF
from apps.runs.forms import ChoiceForm
from apps.runs.models import Run


def choices_like(run: Run, offered: ChoiceForm) -> dict[str, str]:
    """Any that is no longer on offer is left for the analyst to choose."""
    named = "" if run.seats_stakeholders else run.pool_name
    pools = (slug for slug, pool in offered.pools.items() if pool.name == named)
    return {
        "procedure": run.preset_slug,
        "pool": next(pools, ""),
        "model": _profile_slug(run.job.specs["cheap"].profile, offered),
    }


def settings_like(run: Run, chosen: ChoiceForm) -> QueryDict:
    """Without its brief, since the bill's own may be newer."""
    given = QueryDict(mutable=True)
    current = run.current
    for name, field in fields_of(run.procedure.settings_type).items():
        value = current.get(name, field.initial)
        if name not in BRIEF:
            given[name] = "" if value is None else str(field.prepare_value(value))
    given["settings_of"] = run.preset_slug
    cheap, strong = run.job.specs["cheap"], run.job.specs["strong"]
    profile = chosen.profiles[chosen.cleaned_data["model"]]
    if profile.pk == cheap.profile and cheap.model != model_id(profile):
        given["model_id"] = cheap.model
    if strong.profile != cheap.profile:
        given["strong_model"] = _profile_slug(strong.profile, chosen)
    return given


def _profile_slug(profile: int | None, offered: ChoiceForm) -> str:
    return next((slug for slug, each in offered.profiles.items() if each.pk == profile), "")
