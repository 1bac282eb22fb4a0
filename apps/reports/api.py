from typing import Any
from uuid import UUID

from django.http import FileResponse
from rest_framework.request import Request
from rest_framework.views import APIView

from apps.accounts.access import actor_of
from apps.reports.actions import issue_report
from apps.reports.views import attachment
from apps.runs.models import Run


class ReportView(APIView):
    def perform_content_negotiation(self, request: Request, force: bool = False) -> Any:
        """A client may ask for application/pdf. Errors are JSON all the same."""
        return super().perform_content_negotiation(request, force=True)

    def get(self, request: Request, run_id: UUID) -> FileResponse:
        return attachment(issue_report(actor_of(request), Run.seen_by(actor_of(request), run_id)))
