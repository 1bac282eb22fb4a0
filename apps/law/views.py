"""The workspace's laws, what a print would do to them, and each section's views of the law."""

from uuid import UUID

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.template.defaultfilters import pluralize

from apps.accounts import access
from apps.accounts.access import Ability, actor_of
from apps.accounts.errors import show_in_form
from apps.accounts.models import Workspace
from apps.bills.models import Print
from apps.law import actions
from apps.law.changes import Outcome
from apps.law.citations import Citation
from apps.law.comparison import Comparison
from apps.law.forms import LawUploadForm
from apps.law.marked import around, current_lines, lines_of, touched_by
from apps.law.models import Law
from apps.law.stored import law_of
from apps.law.summary import by_law, summed_up

ON_A_PAGE = 50
SHORT_SECTION = 25  # lines, up to which a section is shown whole


def laws(request: HttpRequest, slug: str) -> HttpResponse:
    actor = actor_of(request)
    workspace = access.workspace_for(actor, slug)
    access.require(actor, Ability.READ, workspace.pk)
    form = _upload_form(request)
    if _added(request, form, workspace):
        return redirect("laws", slug)
    page = Paginator(workspace.laws.select_related("added_by"), ON_A_PAGE).get_page(request.GET.get("page"))
    context = {"workspace": workspace, "page": page, **_upload_context(request, form, workspace)}
    return render(request, "law/laws.html", context)


def remove(request: HttpRequest, law_id: UUID) -> HttpResponse:
    law = Law.seen_by(actor_of(request), law_id)
    access.require(actor_of(request), Ability.WORK, law.workspace_id)
    if request.method == "POST":
        actions.remove_law(actor_of(request), law)
        messages.success(request, f"{law} is removed.")
        return redirect("laws", law.workspace.slug)
    return render(request, "law/remove.html", {"law": law, "workspace": law.workspace})


def of_print(request: HttpRequest, print_id: UUID) -> HttpResponse:
    print_ = _ready_print(request, print_id)
    workspace = print_.bill.workspace
    form = _upload_form(request)
    if _added(request, form, workspace):
        return redirect("print-law", print_id)
    law = law_of(print_)
    comparison = law.comparison
    context = {
        **_page_context(print_),
        **_upload_context(request, form, workspace),
        "groups": [(summed_up(changes, law.place), changes) for changes in by_law(comparison)],
        "findings": _failures(comparison, are_findings=True),
        "declined": _failures(comparison, are_findings=False),
        "elsewhere": comparison.elsewhere,
    }
    return render(request, "law/print.html", context)


def _failures(comparison: Comparison, are_findings: bool) -> list[tuple[Citation, list[Outcome]]]:
    """By the section of law, where that is on hand."""
    held = (each for each in comparison.sections if not each.is_missing)
    found = ((each.citation, [o for o in each.failures if o.is_finding == are_findings]) for each in held)
    return [(citation, outcomes) for citation, outcomes in found if outcomes]


def of_section(request: HttpRequest, print_id: UUID, key: str, view: str) -> HttpResponse:
    """`view` is "current" or "changed"."""
    print_ = _ready_print(request, print_id)
    section = get_object_or_404(print_.sections, key=key).section()
    law, is_whole = law_of(print_), "whole" in request.GET
    shown = []
    for amending in law.amended_by(key):
        lines = lines_of(amending.change.redline)
        touched = touched_by(amending.change, lines, amending.instructions)
        if view == "current":
            words = {line.before for line in touched} | {
                line.holder.before for line in touched if line.holder
            }
            lines = current_lines(amending.change)
            touched = {line for line in lines if line.before in words}
        rows = lines if is_whole or not touched or len(lines) <= SHORT_SECTION else around(lines, touched, 1)
        shown.append((amending, rows, summed_up([amending.change], law.place).publisher))
    context = {
        **_page_context(print_),
        "section": section,
        "view": view,
        "shown": shown,
        "is_whole": is_whole,
        "is_cut": any(row is None for _, rows, _ in shown for row in rows),
        "elsewhere": [each for each in law.comparison.elsewhere if each.instruction.source.section == key],
    }
    return render(request, "law/section.html", context)


def _ready_print(request: HttpRequest, print_id: UUID) -> Print:
    print_ = Print.seen_by(actor_of(request), print_id)
    if print_.status != Print.Status.READY:
        raise Http404
    return print_


def _page_context(print_: Print) -> dict[str, object]:
    return {"print": print_, "bill": print_.bill, "workspace": print_.bill.workspace}


def _upload_form(request: HttpRequest) -> LawUploadForm:
    return LawUploadForm(request.POST, request.FILES) if request.method == "POST" else LawUploadForm()


def _added(request: HttpRequest, form: LawUploadForm, workspace: Workspace) -> bool:
    if request.method == "POST":
        access.require(actor_of(request), Ability.WORK, workspace.pk)
    if not form.is_valid():
        return False
    given = form.cleaned_data
    try:
        added = actions.add_laws(actor_of(request), workspace, given["laws"], given["name"], given["as_of"])
    except ValidationError as error:
        show_in_form(form, error)
        return False
    if copies := len(given["laws"]) - len(added):
        messages.info(request, f"{copies} file{pluralize(copies, ' was,s were')} there already.")
    return True


def _upload_context(request: HttpRequest, form: LawUploadForm, workspace: Workspace) -> dict[str, object]:
    return {
        "form": form,
        "may_work": access.can(actor_of(request), Ability.WORK, workspace.pk),
        "unready": workspace.laws.exclude(status=Law.Status.READY).order_by("-created")[:ON_A_PAGE],
        "is_reading": workspace.laws.filter(status=Law.Status.READING).exists(),
    }
