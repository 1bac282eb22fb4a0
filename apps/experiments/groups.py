"""What an ensemble and an experiment share, as groups of runs that are controlled together."""

from abc import abstractmethod
from collections.abc import Iterable, Sequence

from django.core.exceptions import ValidationError

from apps.accounts import access
from apps.accounts.access import Ability
from apps.accounts.models import User
from apps.experiments.models import Ensemble, Experiment
from apps.jobs.controls import Controls
from apps.journal.actions import cancel_job, pause_job, resume_job
from apps.journal.models import Job
from apps.runs.continuing import continue_run
from apps.runs.models import Run


class GroupControls(Controls):
    """The controls of an ensemble or an experiment."""

    def __init__(self, group: Ensemble | Experiment) -> None:
        self.group = group

    @property
    @abstractmethod
    def jobs(self) -> Sequence[Job]: ...

    @property
    def pk(self) -> object:
        return self.group.pk

    @property
    def noun(self) -> str:
        return self.route

    def require_control(self, actor: User) -> None:
        access.require(actor, Ability.WORK, self.group.workspace_id)


def control_runs(actor: User, runs: Iterable[Run], verb: str) -> None:
    """Pauses, resumes or cancels each run that can be. The caller has locked their jobs.

    If none could be, it raises the first one's refusal, so that a button never silently does nothing.
    """
    changed, refusals = False, []
    for run in runs:
        try:
            changed |= _control_run(actor, run, verb)
        except ValidationError as error:
            refusals.append(error)
    if refusals and not changed:
        raise refusals[0]


def _control_run(actor: User, run: Run, verb: str) -> bool:
    """Whether the verb applied to it."""
    job = run.job
    if verb == "pause" and job.can_pause:
        pause_job(actor, job)
    elif verb == "cancel" and job.can_cancel:
        cancel_job(actor, job)
    elif verb == "resume" and job.can_resume and not job.capped:
        resume_job(actor, job)
    elif verb == "resume" and job.can_continue_as_fork:
        continue_run(actor, run)
    elif verb == "resume" and job.capped and not job.managed:  # an experiment resumes its own
        raise ValidationError(job.reason)
    else:
        return False
    return True
