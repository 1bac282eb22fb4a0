from collections.abc import Sequence

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.http import content_disposition_header
from django.views.decorators.http import require_POST

from apps.accounts import access
from apps.accounts.access import actor_of
from apps.accounts.errors import show_in_form
from apps.accounts.publishing import publish_from_page
from apps.personas.actions import copy_pool
from apps.personas.composition import Composition
from apps.personas.exporting import about_rows, persona_rows, sheet_rows, source_rows
from apps.personas.forms import CopyForm, PanelForm
from apps.personas.models import Pool
from apps.personas.persona import Member

ON_A_PAGE = 25
XLSX = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"


def show(request: HttpRequest, pool_id: int) -> HttpResponse:
    actor = actor_of(request)
    pool = Pool.seen_by(actor, pool_id)
    members = pool.members()
    context = {
        "pool": pool,
        "composition": Composition(members, pool.provenance),
        "page": Paginator(pool.personas.all(), ON_A_PAGE).get_page(request.GET.get("page")),
        "form": PanelForm(initial={"size": min(30, len(members))}),
        "copying": CopyForm(actor),
        "may_edit": access.may_curate(actor, pool.workspace_id),
    }
    return render(request, "personas/pool.html", context)


def panel(request: HttpRequest, pool_id: int) -> HttpResponse:
    pool = Pool.seen_by(actor_of(request), pool_id)
    form = PanelForm(request.GET or None)
    context: dict[str, object] = {"pool": pool, "form": form}
    if form.is_valid():
        members = pool.members()
        size, seed = form.cleaned_data["size"], form.cleaned_data["seed"]
        try:
            seated = form.seat(members)
        except ValidationError as error:
            show_in_form(form, error)
        else:
            if "download" in request.GET:
                return pool_file(pool, seated, f"{pool.slug}-panel-{size}-{seed}.csv")
            context |= {"members": seated, "composition": Composition(seated, pool.provenance, members)}
    return render(request, "personas/panel.html", context)


def export(request: HttpRequest, pool_id: int, ending: str) -> HttpResponse:
    pool = Pool.seen_by(actor_of(request), pool_id)
    return pool_file(pool, pool.members(), f"{pool.slug}.{ending}")


@require_POST
def copy(request: HttpRequest, pool_id: int) -> HttpResponse:
    actor = actor_of(request)
    pool = Pool.seen_by(actor, pool_id)
    form = CopyForm(actor, request.POST)
    if form.is_valid():
        pool = copy_pool(actor, pool, form.cleaned_data["workspace"], draft=True)
        messages.success(request, "This is the copy, which you can change.")
    else:
        messages.error(request, "Choose a workspace that you curate.")
    return redirect(pool)


@require_POST
def publish(request: HttpRequest, pool_id: int) -> HttpResponse:
    pool = Pool.seen_by(actor_of(request), pool_id)
    publish_from_page(request, pool)
    return redirect(pool)


def pool_file(pool: Pool, members: Sequence[Member], name: str) -> HttpResponse:
    from apps.tables.writing import csv_file, workbook  # slow to load

    if name.endswith(".csv"):
        response = HttpResponse(csv_file(persona_rows(members)), "text/csv; charset=utf-8")
    else:
        sheets = {
            "Personas": sheet_rows(members),
            "Source": source_rows(pool.provenance),
            "About": about_rows(pool.credit),
        }
        response = HttpResponse(workbook(sheets), XLSX)
    response["Content-Disposition"] = content_disposition_header(True, name) or ""
    return response
