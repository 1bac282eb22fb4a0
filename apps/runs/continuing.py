"""Lets a run go on as a fork, after an upgrade changed its prompts or a prompt did not fit the model."""

from django.core.exceptions import ValidationError
from django.db import transaction
from django.dispatch import Signal

from apps.accounts import access
from apps.accounts.access import Ability
from apps.accounts.models import User
from apps.journal.forking import continue_as_fork
from apps.llm.catalogue import check_offered
from apps.procedures.settings import SettingError
from apps.runs.actions import caps_like
from apps.runs.models import Run
from apps.runs.work import setup_for

# Sent with `run` and `fork`, so that an ensemble or an experiment can put the one in the other's place.
run_continued = Signal()


@transaction.atomic
def continue_run(actor: User, run: Run, *, queue: bool = True) -> Run:
    bill = run.print.bill
    access.require(actor, Ability.WORK, bill.workspace_id)
    bill.hold()
    check_offered(bill.workspace, run.job.specs.values())
    fork = Run.objects.get(pk=run.pk)
    fork.job = continue_as_fork(actor, run.job, caps_like(run), queue=queue and not run.job.managed)
    try:
        fork.procedure.estimate(setup_for(fork))  # which refuses a window that is too small
    except SettingError as error:
        raise ValidationError(f"{error} The server's is smaller, so raise it there and resume.") from error
    fork.save(force_insert=True)
    run_continued.send(Run, run=run, fork=fork)
    return fork
