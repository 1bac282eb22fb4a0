"""Streams a run's events over a WebSocket."""

from django.db.models import QuerySet

from apps.accounts import access
from apps.accounts.models import User
from apps.bills.models import Bill
from apps.journal.models import Job
from apps.journal.socket import JobSocket
from apps.runs.models import Run


class RunSocket(JobSocket):
    """The socket of one run, open to whoever may read its bill."""

    def visible_job(self, user: User) -> Job | None:
        run = Run.visible_to(user).filter(pk=self.scope["url_route"]["kwargs"]["run_id"]).first()
        return run.job if run else None

    def audience(self, job: Job) -> QuerySet[User]:
        bill = Bill.objects.filter(prints__runs=job.pk).first()
        return access.readers_of(bill) if bill else User.objects.none()
