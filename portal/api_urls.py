"""Everything under /api/. A path's parameters have the names that the audit log knows."""

import functools
from typing import Any

from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.urls import include, path, re_path
from django.views import defaults
from django.views.decorators.csrf import csrf_exempt
from django.views.generic import TemplateView
from drf_spectacular.generators import SchemaGenerator
from rest_framework.decorators import api_view, schema
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.routers import SimpleRouter

from apps.accounts import api as accounts
from apps.accuracy import api as accuracy
from apps.bills import print_api as prints
from apps.chambers import api as chambers
from apps.debate_quality import api as debate_quality
from apps.deletion import api as deletion
from apps.desk.api import desk, retests
from apps.evidence import api as evidence
from apps.experiments import api as ensembles
from apps.experiments.ab import api as experiments
from apps.exports import api as exports
from apps.law import api as law
from apps.letters import api as letters
from apps.markup import api as markup
from apps.overview import api as overview
from apps.personas import api as personas
from apps.pool_building import api as pool_building
from apps.runs import api as runs
from apps.runs import brief_api, letters_api
from apps.trace import api as trace
from apps.whip import api as whip

# A name starts with the heading that the description lists it under.
RESOURCES: list[tuple[str, str, Any]] = [
    ("bill", "bills", deletion.DeletableBillViewSet),
    ("bill-kept", "bills", brief_api.BriefViewSet),
    ("print", "prints", prints.PrintViewSet),
    ("print-section", "prints/<uuid:print_id>/sections", prints.SectionViewSet),
    ("print-reprint", "prints", desk.ReprintViewSet),
    ("print-law", "prints", law.PrintLawViewSet),
    ("law", "laws", law.LawViewSet),
    ("run", "runs", runs.RunViewSet),
    ("run-event", "runs/<uuid:run_id>/events", runs.EventViewSet),
    ("trace-call", "jobs/<uuid:job_id>/calls", trace.CallViewSet),
    ("trace-follow-up", "jobs/<uuid:job_id>/follow-ups", trace.FollowUpViewSet),
    ("desk-run", "runs", desk.RunDeskViewSet),
    ("desk-bill", "bills", desk.DeskViewSet),
    ("desk-item", "bills/<uuid:bill_id>/amendments", deletion.DeletableItemViewSet),
    ("desk-package", "bills/<uuid:bill_id>/packages", deletion.DeletablePackageViewSet),
    ("desk-retest", "bills/<uuid:bill_id>/retests", retests.RetestViewSet),
    ("whip", "bills", whip.WhipViewSet),
    ("whip-member", "bills/<uuid:bill_id>/whip/members", whip.WhippedMemberViewSet),
    ("whip-run", "runs", whip.SimulatedCountViewSet),
    ("letters-letter", "bills/<uuid:bill_id>/letters", letters.LetterViewSet),
    ("letters-position", "bills/<uuid:bill_id>/positions", letters.PositionViewSet),
    ("letters-reading", "bills/<uuid:bill_id>/letter-readings", letters.LetterReadingViewSet),
    ("letters-run", "runs", letters_api.RunLettersViewSet),
    ("markup-filing", "bills/<uuid:bill_id>/filed", deletion.DeletableFilingViewSet),
    ("markup-bill", "bills", markup.MarkupViewSet),
    ("export", "exports", exports.ExportViewSet),
    ("ensemble", "ensembles", ensembles.EnsembleViewSet),
    ("experiment", "experiments", experiments.ExperimentViewSet),
    ("measures-run", "runs", debate_quality.RunMeasuresViewSet),
    ("measures-transcript", "transcripts", debate_quality.TranscriptViewSet),
    ("measures-workspace", "workspaces", debate_quality.WorkspaceMeasuresViewSet),
    ("pool", "pools", personas.PoolViewSet),
    ("pool-persona", "pools/<int:pool_id>/personas", personas.PersonaViewSet),
    ("pool-audition", "auditions", pool_building.AuditionViewSet),
    ("pool-casting", "castings", pool_building.CastingViewSet),
    ("chamber", "chambers", chambers.ChamberViewSet),
    ("library-collection", "collections", deletion.DeletableCollectionViewSet),
    ("library-document", "documents", evidence.DocumentViewSet),
    ("accuracy-measurement", "measurements", accuracy.MeasurementViewSet),
    ("accuracy-benchmark", "benchmarks", accuracy.BenchmarkViewSet),
    ("catalogue", "workspaces", overview.CatalogueViewSet),
    ("workspace", "workspaces", accounts.WorkspaceViewSet),
    ("workspace-member", "workspaces/<slug:slug>/members", accounts.MemberViewSet),
    ("workspace-invitation", "workspaces/<slug:slug>/invitations", accounts.InvitationViewSet),
    ("token", "tokens", accounts.TokenViewSet),
]
router = SimpleRouter(use_regex_path=False)
for name, prefix, viewset in RESOURCES:
    router.register(prefix, viewset, basename=f"api-{name}")


@functools.cache
def description() -> dict[str, Any]:
    """The same for everyone, and slow to make."""
    return dict(SchemaGenerator().get_schema(public=True))  # type: ignore[no-untyped-call]


@api_view()
@schema(None)
def openapi(request: Request) -> Response:
    return Response(description())


@login_not_required
@csrf_exempt
def no_such_route(request: HttpRequest) -> HttpResponse:
    """Also in place of a redirect to the path with a slash, which would turn a POST into a GET."""
    detail = "There is no such route. Most end in a slash, and /api/v1/docs/ lists them all."
    return JsonResponse({"detail": detail}, status=404)


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    """For what Django refuses before any view is reached."""
    if request.path.startswith("/api/"):
        return JsonResponse({"detail": "The request is malformed, or names another host."}, status=400)
    return defaults.bad_request(request, exception)


report = exports.ReportViewSet.as_view({"get": "retrieve"}, basename="api-run-report", detail=True)
urlpatterns = [
    path("v1/schema/", openapi, name="api-schema"),
    path("v1/docs/", TemplateView.as_view(template_name="api.html"), name="api-docs"),
    path("v1/runs/<uuid:run_id>/report.pdf", report, name="api-report"),
    path("v1/", include(router.urls)),
    re_path("", no_such_route, name="api-unknown"),
]
