from django.core.exceptions import ValidationError
from django.core.files.base import ContentFile

from apps.accounts import access, audit
from apps.accounts.access import Ability
from apps.accounts.models import User
from apps.journal.models import Status
from apps.render.pdf import RenderError, render_pdf
from apps.reports.memo import memo_of
from apps.reports.models import Report
from apps.runs.models import Run


def issue_report(actor: User, run: Run) -> Report:
    """Made when first asked for, outside any transaction, since that takes seconds."""
    access.require(actor, Ability.READ, run.job.workspace_id)
    if run.job.status != Status.FINISHED:
        raise ValidationError(f"This run is {run.job.status}. Only a finished run has a report.")
    report = run.reports.order_by("pk").first()
    if report is None:
        try:
            content = render_pdf(memo_of(run))
        except RenderError as error:
            raise ValidationError(str(error)) from error
        report = Report(run=run, issued_by=actor)
        report.file.save("report", ContentFile(content))
    audit.record(actor, "download", report, run.job.workspace_id)
    return report
