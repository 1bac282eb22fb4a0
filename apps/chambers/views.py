"""The pages for importing a chamber, and for seeing what it is made of."""

from django.core.exceptions import ValidationError
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from apps.accounts import access
from apps.accounts.access import actor_of
from apps.accounts.errors import show_in_form
from apps.accounts.publishing import publish_from_page
from apps.chambers.actions import is_as_imported, require_importer
from apps.chambers.forms import ChamberImportForm
from apps.chambers.models import Chamber

ROLL_CALLS_ON_A_PAGE = 25


def upload(request: HttpRequest) -> HttpResponse:
    actor = actor_of(request)
    require_importer(actor)
    sent = (request.POST, request.FILES) if request.method == "POST" else (None, None)
    form = ChamberImportForm(actor, *sent)
    if form.is_valid():
        try:
            return redirect(form.store(actor, form.plan(), draft=True))
        except ValidationError as error:
            show_in_form(form, error)
    return render(request, "chambers/import.html", {"form": form})


def show(request: HttpRequest, chamber_id: int) -> HttpResponse:
    actor = actor_of(request)
    chamber = Chamber.seen_by(actor, chamber_id)
    parties = list(chamber.parties.prefetch_related("legislators"))
    context: dict[str, object] = {
        "chamber": chamber,
        "workspace": chamber.workspace if chamber.workspace in access.workspaces(actor) else None,
        "parties": parties,
        "seats": sum(party.seats for party in parties),
        "may_edit": access.may_curate(actor, chamber.workspace_id),
    }
    if imported := chamber.imported:
        voting = [party for party in parties if party.tallies]
        roll_calls = imported.roll_calls_with({party.name: party.tallies for party in voting})[::-1]
        context |= {
            "report": imported.report,
            "edited": not is_as_imported(chamber),
            "voting": voting,
            "page": Paginator(roll_calls, ROLL_CALLS_ON_A_PAGE).get_page(request.GET.get("page")),
        }
    return render(request, "chambers/chamber.html", context)


@require_POST
def publish(request: HttpRequest, chamber_id: int) -> HttpResponse:
    chamber = Chamber.seen_by(actor_of(request), chamber_id)
    publish_from_page(request, chamber)
    return redirect(chamber)
