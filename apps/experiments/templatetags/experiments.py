from django import template

from apps.accounts.models import User
from apps.experiments.models import Experiment, Observation
from apps.runs.models import Run

register = template.Library()


@register.filter
def observation_for(run: Run, user: User) -> Observation | None:
    """The run's place in an experiment, unless another bill in that is hidden from the user."""
    observation: Observation | None = getattr(run, "observation", None)
    if observation is None:
        return None
    known = vars(user).setdefault("_sees_experiment", {})  # for this request, which may list many runs
    if (pk := observation.experiment_id) not in known:
        known[pk] = Experiment.visible_to(user).filter(pk=pk).exists()
    return observation if known[pk] else None
