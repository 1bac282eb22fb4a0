from collections.abc import Mapping
from typing import Any

from django import forms
from django.core.exceptions import PermissionDenied, ValidationError

from apps.accounts import access
from apps.accounts.access import Ability
from apps.accounts.models import User, Workspace
from apps.bills.models import Bill
from apps.llm.catalogue import choose_model, destination, spec_of, usable_profiles
from apps.llm.interface import ModelSpec
from apps.llm.models import ModelProfile
from apps.personas.limits import LONGEST_DESCRIPTION, LONGEST_NAME
from apps.personas.models import Pool
from apps.pool_building import auditions
from apps.pool_building.models import Casting
from apps.pool_building.stakeholders import MOST_WANTED
from apps.pool_building.texts import TITLE
from apps.render.figures import dollars


def paying_workspace(actor: User, pool: Pool) -> Workspace:
    """Whose models are used: the pool's own workspace if the actor curates it, else one that they do."""
    curated = access.curated_workspaces(actor)
    workspace = (
        curated.filter(pk=pool.workspace_id or 0).first()
        or access.workspaces(actor, Ability.CURATE).first()
        or curated.first()
    )
    if not workspace:
        raise PermissionDenied("This is for curators, owners and site admins.")
    return workspace


class PoolJobForm(forms.Form):
    """The base of the forms that ask a model for help with a pool. It offers the models."""

    def __init__(self, actor: User, pool: Pool, data: Mapping[str, Any] | None) -> None:
        super().__init__(data)
        self.workspace = paying_workspace(actor, pool)
        profiles = usable_profiles(self.workspace)
        self.specs = [spec_of(each) for each in profiles]
        self.models = [(each.slug, self.offer(each)) for each in profiles]
        self.fields["model"] = forms.ChoiceField(choices=self.models)

    def offer(self, profile: ModelProfile) -> str:
        return f"{profile}, sent to {destination(spec_of(profile))}"

    @property
    def spec(self) -> ModelSpec:
        return choose_model(self.workspace, self.cleaned_data["model"])


class AuditionForm(PoolJobForm):
    """The clause that a persona is to rate, and the model that plays them."""

    text = forms.CharField(
        label="A clause", max_length=auditions.LONGEST_CLAUSE, widget=forms.Textarea(attrs={"rows": 6})
    )

    def offer(self, profile: ModelProfile) -> str:
        """With its cap, as an audition has no page of review."""
        cap = auditions.forecast(spec_of(profile)).caps.max_cost
        return f"{super().offer(profile)}, for at most {dollars(cap)}" if cap else super().offer(profile)


class CastingForm(PoolJobForm):
    """The bill or text from which to draft stakeholders, and how many."""

    bill = forms.ModelChoiceField(Bill.objects.none(), required=False, empty_label="None: use the text below")
    text = forms.CharField(
        label="Or its text", required=False, max_length=200_000, widget=forms.Textarea(attrs={"rows": 5})
    )
    wanted = forms.IntegerField(label="How many", min_value=1, max_value=MOST_WANTED, initial=6)

    def __init__(self, actor: User, pool: Pool, data: Mapping[str, Any] | None) -> None:
        super().__init__(actor, pool, data)
        self._pool = pool
        # Sending a bill to a model takes the same right as starting a run.
        working = access.workspaces(actor, Ability.WORK).filter(pk=self.workspace.pk)
        self.fields["bill"].queryset = Bill.visible_to(actor).filter(workspace__in=working)  # type: ignore[attr-defined]

    def casting(self) -> Casting:
        bill, text = self.cleaned_data["bill"], self.cleaned_data["text"]
        if bool(bill) == bool(text):
            raise ValidationError({"bill": "Choose a bill or give a text, and not both."})
        print_ = bill.ready_print() if bill else None
        if bill and not print_:
            raise ValidationError({"bill": "That bill has not been read yet."})
        title = bill.title if bill else TITLE
        return Casting(
            pool=self._pool, print=print_, text=text, title=title, wanted=self.cleaned_data["wanted"]
        )


class DraftForm(forms.Form):
    """A drafted stakeholder, to be edited before it is approved."""

    name = forms.CharField(max_length=LONGEST_NAME)
    description = forms.CharField(max_length=LONGEST_DESCRIPTION, widget=forms.Textarea(attrs={"rows": 4}))
