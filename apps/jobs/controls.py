"""Pausing, resuming, cancelling and capping. Pages and the API do all four through `Controls.apply`."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import Any

from django.core.exceptions import PermissionDenied, ValidationError
from django.db import transaction

from apps.accounts.models import User
from apps.journal.actions import Caps, cancel_job, cap_job, caps_of, pause_job, resume_job
from apps.journal.kinds import KINDS
from apps.journal.models import Job
from apps.procedures.forms import CapsForm, new_caps

VERBS = ("pause", "resume", "cancel", "cap")
STILL_CAPPED = "It would pause again at once under this cap. Give a higher one, or empty the box for no cap."


class Controls(ABC):
    """A job, or a group of runs, as `jobs/status.html` shows it and as its buttons change it."""

    route: str  # its buttons post to the routes named `<route>-pause` and so on
    cap_name = "the cap"

    @property
    @abstractmethod
    def pk(self) -> object: ...

    @property
    @abstractmethod
    def noun(self) -> str: ...

    @property
    @abstractmethod
    def status(self) -> str: ...

    @property
    @abstractmethod
    def reason(self) -> str:
        """Why it has stopped, if it has."""

    @property
    @abstractmethod
    def capped(self) -> bool:
        """Whether it needs a higher cap to go on."""

    @property
    @abstractmethod
    def caps(self) -> Caps: ...

    @property
    @abstractmethod
    def priced(self) -> bool:
        """Whether its cost can be capped, and not only its calls."""

    @property
    @abstractmethod
    def offers(self) -> set[str]:
        """The verbs that its page has a button for, as it now stands."""

    @abstractmethod
    def require_control(self, actor: User) -> None:
        """Raises PermissionDenied unless the actor may change it."""

    @abstractmethod
    def reloaded(self) -> "Controls":
        """The same work, as it is stored now."""

    @abstractmethod
    def _set_caps(self, actor: User, given: Mapping[str, Any]) -> None: ...

    @abstractmethod
    def _do(self, actor: User, verb: str) -> None:
        """Does any verb but `cap`."""

    @transaction.atomic
    def apply(self, actor: User, verb: str, given: Mapping[str, Any]) -> None:
        """`cap` needs new caps in `given`, and `resume` may have them. A refusal changes nothing."""
        self.require_control(actor)
        if verb == "cap":
            self._set_caps(actor, given)
        elif verb == "resume" and given:
            self._set_caps(actor, given)
            now = self.reloaded()
            if now.capped:
                raise ValidationError(STILL_CAPPED)
            now._do(actor, verb)
        else:
            self._do(actor, verb)

    def allows(self, user: User) -> bool:
        try:
            self.require_control(user)
        except PermissionDenied:
            return False
        return True

    @property
    def caps_form(self) -> CapsForm:
        """A page may have several, so their fields' ids differ."""
        return CapsForm(self.caps, self.priced, f"%s-{self.pk}")


class JobControls(Controls):
    """The controls of one job, of any kind."""

    route = "job"

    def __init__(self, job: Job) -> None:
        self.job = job

    @property
    def pk(self) -> object:
        return self.job.pk

    @property
    def noun(self) -> str:
        return KINDS[self.job.kind].noun

    @property
    def status(self) -> str:
        return "pausing" if self.job.pausing else self.job.status

    @property
    def reason(self) -> str:
        if self.job.capped and self.job.managed:
            return "It has used its share of its experiment's cap, and waits for more."
        return self.job.reason

    @property
    def capped(self) -> bool:
        return self.job.capped

    @property
    def caps(self) -> Caps:
        return caps_of(self.job)

    @property
    def priced(self) -> bool:
        return self.job.priced

    @property
    def offers(self) -> set[str]:
        job = self.job
        # An offer has a form of its own, and an experiment resumes the runs that wait for its money.
        waits_for_something_else = bool(job.offered) or (job.capped and job.managed)
        possible = {
            "pause": job.can_pause,
            "resume": job.can_resume and not waits_for_something_else,
            "cancel": job.can_cancel,
            "cap": job.can_cancel and not job.managed,
        }
        return {verb for verb, offered in possible.items() if offered}

    def require_control(self, actor: User) -> None:
        KINDS[self.job.kind].require_control(actor, self.job.workspace_id)

    def reloaded(self) -> "JobControls":
        return JobControls(Job.objects.get(pk=self.job.pk))

    def _set_caps(self, actor: User, given: Mapping[str, Any]) -> None:
        cap_job(actor, self.job, new_caps(self.caps, given))

    def _do(self, actor: User, verb: str) -> None:
        if verb == "pause":
            pause_job(actor, self.job)
        elif verb == "resume":
            resume_job(actor, self.job)
        else:
            cancel_job(actor, self.job)
