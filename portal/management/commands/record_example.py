from typing import Any

from django.core.management.base import CommandError

from apps.accounts.actions import command_line_actor
from apps.bills.actions import add_sample
from apps.bills.tasks import read_print
from apps.journal.models import Status
from apps.overview import example
from apps.runs.actions import start_run
from apps.runs.plan import RunRequest, choose, plan_run
from portal.management.base import PlenumCommand
from portal.management.files import check_writable
from portal.management.progress import work_run

ORDER = RunRequest(procedure="compact", model="local", seed=1)


class Command(PlenumCommand):
    """`plenum record_example`, which remakes the finished example that ships with Plenum."""

    help = "Runs the sample bill on the local model, and ships that run, unedited, as the finished example."

    def handle(self, *args: Any, **options: Any) -> None:
        check_writable(example.shipped())
        actor, workspace = command_line_actor("command-line")
        bill = add_sample(actor, workspace, queue=False)
        read_print(str(bill.latest_print().pk))
        bill.refresh_from_db()
        run = start_run(actor, plan_run(bill, choose(workspace, ORDER)), queue=False)
        work_run(run)
        if run.job.status != Status.FINISHED:
            raise CommandError(f"The run is {run.job.status}, so the example is unchanged. {run.job.reason}")
        example.record(run, example.shipped())
        self.stdout.write(f"Recorded {run.job.sent} calls in {example.shipped()}")
