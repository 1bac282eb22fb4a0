from django.db import transaction

from apps.accounts import access, audit
from apps.accounts.access import Ability
from apps.accounts.models import User
from apps.journal.actions import cancel_job, create_job, pause_job, resume_job
from apps.runs.models import Run
from apps.runs.plan import Plan
from apps.runs.work import KIND

CONTROLS = {"pause": pause_job, "resume": resume_job, "cancel": cancel_job}


@transaction.atomic
def start_run(actor: User, plan: Plan, *, queue: bool = True) -> Run:
    """Without `queue`, the caller works the job itself."""
    bill, choices = plan.print.bill, plan.choices
    access.require(actor, Ability.WORK, bill.workspace_id)
    job = create_job(
        actor,
        bill.workspace,
        KIND,
        specs=choices.specs,
        seed=choices.seed,
        concurrency=choices.concurrency,
        queue=queue,
    )
    run = Run.objects.create(
        job=job,
        print=plan.print,
        title=bill.title,
        procedure_name=choices.preset.procedure,
        preset_slug=choices.preset.slug,
        preset_name=choices.preset.name,
        stored_settings=choices.settings.model_dump(),
        pool=choices.pool.freeze(),
        pool_name=choices.pool.name,
        pool_source=choices.pool.source,
    )
    audit.record(actor, "start", run, bill.workspace_id)
    return run
