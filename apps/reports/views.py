from uuid import UUID

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import FileResponse, HttpRequest
from django.http.response import HttpResponseBase
from django.shortcuts import redirect

from apps.accounts.access import actor_of
from apps.reports.actions import issue_report
from apps.reports.models import Report
from apps.runs.models import Run


def download(request: HttpRequest, run_id: UUID) -> HttpResponseBase:
    run = Run.seen_by(actor_of(request), run_id)
    try:
        return attachment(issue_report(actor_of(request), run))
    except ValidationError as error:
        messages.error(request, error.messages[0])
        return redirect(run)


def attachment(report: Report) -> FileResponse:
    return FileResponse(report.file.open(), as_attachment=True, filename=str(report))
