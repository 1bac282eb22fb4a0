"""The two pages of an import: uploading its files, and previewing what they would make."""

from typing import Any
from uuid import UUID

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_list_or_404, redirect, render

from apps.accounts.access import actor_of
from apps.accounts.errors import show_in_form
from apps.personas import uploads
from apps.personas.actions import fill_pool, plan_import, require_curator, require_pool_maker
from apps.personas.composition import Composition
from apps.personas.forms import NewPoolForm, PoolImportForm, PoolUploadForm
from apps.personas.importing.interface import ImportOptions
from apps.personas.models import Pool, Upload

PERSONAS_PREVIEWED = 8


def upload(request: HttpRequest, pool_id: int | None = None) -> HttpResponse:
    actor = actor_of(request)
    pool = Pool.seen_by(actor, pool_id) if pool_id else None
    if pool:
        require_curator(actor, pool.workspace_id)
    else:
        require_pool_maker(actor)
    form = PoolUploadForm(request.POST, request.FILES) if request.method == "POST" else PoolUploadForm()
    if form.is_valid():
        try:
            return redirect("pool-preview", uploads.keep(actor, pool, form.cleaned_data["tables"]))
        except ValidationError as error:
            show_in_form(form, error)
    return render(request, "personas/upload.html", {"pool": pool, "form": form})


def preview(request: HttpRequest, batch: UUID) -> HttpResponse:
    """Shows what would be imported, and imports exactly that."""
    actor = actor_of(request)
    own = Upload.objects.filter(batch=batch, uploaded_by=actor)
    files = get_list_or_404(own)
    pool = files[0].pool
    importing = "import" in request.POST
    if pool:
        require_curator(actor, pool.workspace_id)
    form = PoolImportForm(request.POST)
    naming = NewPoolForm(actor, request.POST if importing else None)
    if not pool:
        del form.fields["add"]
    context: dict[str, Any] = {"pool": pool, "files": files, "form": form, "naming": naming}
    if form.is_valid():
        try:
            options = ImportOptions.of(form.cleaned_data)
            add = form.cleaned_data.get("add", False)
            planned = plan_import(pool or Pool(), uploads.contents(files), options, add)
            if importing and (pool or naming.is_valid()):
                if pool is None:
                    pool = naming.pool()
                    pool.start_as_draft()
                fill_pool(actor, pool, planned)
                uploads.discard(own)
                messages.success(request, f"Imported: {planned.effect}")
                return redirect(pool)
            composition = Composition(planned.members, planned.provenance)
            context |= {
                "planned": planned,
                "composition": composition,
                "members": planned.imported.members[:PERSONAS_PREVIEWED],
            }
        except ValidationError as error:
            context["problems"] = error.messages
    return render(request, "personas/preview.html", context)
