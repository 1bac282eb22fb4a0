import datetime
from typing import Any
from uuid import UUID

from django.contrib import messages
from django.core.exceptions import PermissionDenied, ValidationError
from django.core.paginator import Paginator
from django.db.models import Count, Q
from django.http import FileResponse, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from apps.accounts import access, audit
from apps.accounts.access import Ability, actor_of
from apps.accounts.errors import show_in_form
from apps.accounts.models import Workspace
from apps.evidence import actions
from apps.evidence.credibility import credibility
from apps.evidence.forms import CollectionForm, DocumentForm, DocumentUploadForm, RecordForm, RenameForm
from apps.evidence.interface import KINDS
from apps.evidence.models import Collection, Document, Standard, holdings_of
from apps.evidence.retrieval import StoredLibrary
from apps.evidence.vectors import why_by_words

ON_A_PAGE = 50
HITS = 20
LONGEST_QUERY = 400


def library(request: HttpRequest, slug: str) -> HttpResponse:
    workspace = access.workspace_for(actor_of(request), slug)
    access.require(actor_of(request), Ability.READ, workspace.pk)
    context = _page_context(request, workspace)
    form = CollectionForm(request.POST or None)
    if form.is_valid():
        try:
            return redirect(actions.add_collection(actor_of(request), workspace, form.cleaned_data["name"]))
        except ValidationError as error:
            show_in_form(form, error)
    rules = Standard.rules_in(workspace)
    context |= {
        "form": form,
        "collections": Collection.offered_in(workspace)
        .annotate(size=Count("documents", filter=Q(documents__withdrawn=False)))
        .order_by("name"),
        "by_words": why_by_words(Document.objects.filter(collection__workspace=workspace)),
        "rules": rules,
        "kinds": [(KINDS[kind], points) for kind, points in rules.kinds.items()],
    }
    return render(request, "evidence/library.html", context)


def collection(request: HttpRequest, collection_id: int) -> HttpResponse:
    shown = Collection.seen_by(actor_of(request), collection_id)
    context = _page_context(request, shown.workspace)
    form = (
        DocumentUploadForm(request.POST, request.FILES) if request.method == "POST" else DocumentUploadForm()
    )
    if form.is_valid():
        files = form.cleaned_data.pop("documents")
        try:
            added = actions.add_documents(actor_of(request), shown, files, form.cleaned_data)
            if copies := len(files) - len(added):
                messages.info(request, f"{copies} of the files were here already, and were not added again.")
            return redirect(shown)
        except ValidationError as error:
            show_in_form(form, error)
    page = Paginator(shown.current, ON_A_PAGE).get_page(request.GET.get("page"))
    rules, today = Standard.rules_in(shown.workspace), datetime.date.today()
    context |= {
        "collection": shown,
        "form": form,
        "page": page,
        "rows": [(each, credibility(each.snapshot, rules, today)) for each in page],
        "reading": shown.current.filter(status=Document.Status.READING).exists(),
        "by_words": why_by_words(shown.current),
    }
    if query := request.GET.get("q", "").strip():
        too_long = len(query) > LONGEST_QUERY
        context |= {"q": query, "too_long": LONGEST_QUERY if too_long else None}  # the page states the limit
        holdings = holdings_of(shown.workspace, [shown])
        everything = [] if too_long else [each.id for each in holdings.papers]
        searched = StoredLibrary(holdings)
        context["found"] = searched.find(query, everything, HITS)
        if searched.encoder_problem:
            context["by_words"] = f"This search was by words only, not by meaning. {searched.encoder_problem}"
    return render(request, "evidence/collection.html", context)


def rename(request: HttpRequest, collection_id: int) -> HttpResponse:
    shown = Collection.seen_by(actor_of(request), collection_id)
    access.require(actor_of(request), Ability.WORK, shown.workspace_id)
    form = RenameForm(request.POST or None, initial={"name": shown.name})
    if form.is_valid():
        try:
            actions.rename_collection(actor_of(request), shown, form.cleaned_data["name"])
            return redirect(shown)
        except ValidationError as error:
            show_in_form(form, error)
    return render(
        request, "evidence/rename.html", {"workspace": shown.workspace, "collection": shown, "form": form}
    )


def new_record(request: HttpRequest, collection_id: int) -> HttpResponse:
    shown = Collection.seen_by(actor_of(request), collection_id)
    access.require(actor_of(request), Ability.WORK, shown.workspace_id)
    form = RecordForm(request.POST, request.FILES) if request.method == "POST" else RecordForm()
    if form.is_valid():
        given = form.cleaned_data
        try:
            about = {"publisher": given["publisher"]}
            return redirect(
                actions.add_record(actor_of(request), shown, given["record"], about, given["language"])
            )
        except ValidationError as error:
            show_in_form(form, error)
    return render(
        request, "evidence/record.html", {"workspace": shown.workspace, "collection": shown, "form": form}
    )


def document(request: HttpRequest, document_id: UUID) -> HttpResponse:
    shown = Document.seen_by(actor_of(request), document_id)
    workspace = shown.collection.workspace
    context = _page_context(request, workspace)
    form = DocumentForm(request.POST or None, initial=vars(shown))
    if form.is_valid():
        actions.describe_document(actor_of(request), shown, form.cleaned_data)
        messages.success(request, "Saved. Runs that have started keep what they were given.")
        return redirect(shown)
    at = request.GET.get("at", "")
    cited = int(at) if at.isdecimal() and len(at) < 10 else 1
    pages = Paginator(shown.excerpts.defer("stems", "vector"), ON_A_PAGE)
    context |= {
        "document": shown,
        "form": form,
        "cited": cited if at else "",
        "page": pages.get_page(request.GET.get("page") or (cited - 1) // ON_A_PAGE + 1),
        "credibility": credibility(shown.snapshot, Standard.rules_in(workspace), datetime.date.today()),
    }
    return render(request, "evidence/document.html", context)


def original(request: HttpRequest, document_id: UUID) -> FileResponse:
    shown = Document.seen_by(actor_of(request), document_id)
    audit.record(actor_of(request), "download", shown, shown.collection.workspace_id)
    return FileResponse(
        shown.file.open(),
        as_attachment=True,
        filename=shown.file_name,
        content_type="application/octet-stream",
    )


@require_POST
def remove(request: HttpRequest, document_id: UUID) -> HttpResponse:
    shown = Document.seen_by(actor_of(request), document_id)
    actions.remove_document(actor_of(request), shown)
    # The same words either way, since such a run may be on a bill that is hidden from this user.
    messages.success(request, f"“{shown}” is removed. It is kept only if a run was given it.")
    return redirect(shown.collection)


def _page_context(request: HttpRequest, workspace: Workspace) -> dict[str, Any]:
    may_work = access.can(actor_of(request), Ability.WORK, workspace.pk)
    if request.method == "POST" and not may_work:
        raise PermissionDenied("Your role in this workspace does not let you change its evidence.")
    return {"workspace": workspace, "may_work": may_work}
