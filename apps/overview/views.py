from uuid import UUID

from django.core.paginator import Paginator
from django.db.models import Count
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.template.loader import render_to_string
from django.views.decorators.http import require_POST
from django_htmx.http import trigger_client_event

from apps.accounts import access
from apps.accounts.access import Ability, actor_of
from apps.accounts.errors import refusal_as_message
from apps.bills.actions import may_set_access
from apps.bills.models import Bill, Print
from apps.bills.outline import outline_of
from apps.bills.provisions import whole_text
from apps.deletion import retention
from apps.experiments.models import Ensemble, EnsembleRun, Observation
from apps.exports.views import site_of
from apps.overview import example, findings, news
from apps.runs.forms import ChoiceForm, GoalForm
from apps.runs.models import Run

BILLS_ON_A_PAGE = 50
RUNS_ON_A_PAGE = 20
RECENT_RUNS = 8
FAILED_UPLOADS = 5


def home(request: HttpRequest) -> HttpResponse:
    workspaces = access.workspaces(actor_of(request))
    return redirect(workspaces[0]) if len(workspaces) == 1 else render(request, "overview/workspaces.html")


def workspace_home(request: HttpRequest, slug: str) -> HttpResponse:
    actor = actor_of(request)
    workspace = access.workspace_for(actor, slug)
    bills = (
        Bill.visible_to(actor)
        .filter(workspace=workspace)
        .select_related("added_by")
        .prefetch_related("prints")
    )
    may_manage = access.can(actor, Ability.MANAGE, workspace.pk)
    failed = bills.filter(Bill.unreadable())
    if not may_manage:  # only those who can remove one are told of it
        failed = failed.filter(added_by=actor)
    context = {
        "workspace": workspace,
        "bills": Paginator(bills.exclude(Bill.unreadable()), BILLS_ON_A_PAGE).get_page(
            request.GET.get("page")
        ),
        "failed": Paginator(failed, FAILED_UPLOADS).page(1),
        "runs": Run.listed(bills).exclude(pk__in=Observation.objects.values("run"))[:RECENT_RUNS],
        "may_read": access.can(actor, Ability.READ, workspace.pk),
        "may_work": access.can(actor, Ability.WORK, workspace.pk),
        "may_curate": access.can(actor, Ability.CURATE, workspace.pk),
        "may_manage": may_manage,
    }
    return render(request, "overview/workspace.html", context)


@require_POST
def open_example(request: HttpRequest, slug: str) -> HttpResponse:
    actor = actor_of(request)
    workspace = access.workspace_for(actor, slug)
    with refusal_as_message(request):
        return redirect(example.open_example(actor, workspace, site_of(request)))
    return redirect(workspace)


def bill_overview(request: HttpRequest, bill_id: UUID) -> HttpResponse:
    actor = actor_of(request)
    bill = Bill.seen_by(actor, bill_id)
    print_ = bill.latest_print()
    may_work = access.can(actor, Ability.WORK, bill.workspace_id)
    runs = (
        Run.listed(Bill.objects.filter(pk=bill.pk))
        .exclude(pk__in=EnsembleRun.objects.values("run"))
        .exclude(pk__in=Observation.objects.values("run"))
    )
    ensembles = Ensemble.visible_to(actor).filter(print__bill=bill).annotate(size=Count("cells"))
    context = {
        "bill": bill,
        "workspace": bill.workspace,
        "print": print_,
        "failed_prints": bill.prints.filter(status=Print.Status.FAILED, created__gt=print_.current_since),
        "held": bill.held_print(),
        "outline": outline_of(print_),
        "question": whole_text(print_.read_sections()) if bill.kind == Bill.Kind.QUESTION else "",
        "runs": Paginator(runs, RUNS_ON_A_PAGE).get_page(request.GET.get("page")),
        "ensembles": ensembles.order_by("-created"),
        "chosen": ChoiceForm(bill.workspace, confidential=bill.confidential) if may_work else None,
        "goal": GoalForm(None, bill.brief),
        "identity": bill.identity,
        "due": retention.due(bill),
        "may_set_access": may_set_access(actor, bill),
        **findings.bill_page_context(print_),
    }
    return render(request, "overview/bill.html", context)


def banner(request: HttpRequest) -> HttpResponse:
    """Outages and news. Nothing is sent if nothing changed, or a screen reader would say it again."""
    if request.method == "POST":
        news.dismiss(actor_of(request), request.POST.getlist("shown"))
    html = render_to_string("parts/banner.html", request=request)
    if f'data-shown="{request.GET.get("shown")}"' in html:
        return HttpResponse(status=204)
    return trigger_client_event(HttpResponse(html), "news")
