from uuid import UUID

from django.contrib import messages
from django.core.exceptions import PermissionDenied, ValidationError
from django.http import FileResponse, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST
from django_htmx.http import HttpResponseClientRefresh

from apps.accounts import access, audit
from apps.accounts.access import Ability, actor_of
from apps.accounts.errors import show_in_form
from apps.accounts.models import Workspace
from apps.bills import actions
from apps.bills.forms import AccessForm, TypedForm, UploadForm
from apps.bills.models import Bill, Print


def upload(request: HttpRequest, slug: str) -> HttpResponse:
    workspace = _workplace(request, slug)
    form = UploadForm(request.POST, request.FILES) if request.method == "POST" else UploadForm()
    if form.is_valid():
        try:
            return redirect(actions.upload_bill(actor_of(request), workspace, **form.cleaned_data))
        except ValidationError as error:
            show_in_form(form, error)
    return render(request, "bills/upload.html", {"workspace": workspace, "form": form})


def type_in(request: HttpRequest, slug: str) -> HttpResponse:
    workspace = _workplace(request, slug)
    form = TypedForm(request.POST or None)
    if form.is_valid():
        question = form.cleaned_data.pop("kind") == Bill.Kind.QUESTION
        try:
            return redirect(
                actions.type_bill(actor_of(request), workspace, question=question, **form.cleaned_data)
            )
        except ValidationError as error:
            show_in_form(form, error)
    return render(request, "bills/type.html", {"workspace": workspace, "form": form})


@require_POST
def add_sample(request: HttpRequest, slug: str) -> HttpResponse:
    return redirect(actions.add_sample(actor_of(request), _workplace(request, slug)))


def reading_progress(request: HttpRequest, bill_id: UUID) -> HttpResponse:
    print_ = Bill.seen_by(actor_of(request), bill_id).latest_print()
    if print_.status != Print.Status.READING:
        return HttpResponseClientRefresh()
    return render(request, "bills/progress.html", {"print": print_})


def section(request: HttpRequest, print_id: UUID, key: str) -> HttpResponse:
    print_ = _print(request, print_id)
    row = get_object_or_404(print_.sections, key=key)
    neighbours = print_.sections.defer("content")
    context = {
        "bill": print_.bill,
        "workspace": print_.bill.workspace,
        "print": print_,
        "section": row.section(),
        "previous": neighbours.filter(position=row.position - 1).first(),
        "next": neighbours.filter(position=row.position + 1).first(),
    }
    return render(request, "bills/section.html", context)


def original(request: HttpRequest, print_id: UUID) -> FileResponse:
    print_ = _print(request, print_id)
    audit.record(actor_of(request), "download", print_, print_.bill.workspace_id)
    return FileResponse(
        print_.file.open(),
        as_attachment=True,
        filename=print_.file_name,
        content_type="application/octet-stream",
    )


def who_sees(request: HttpRequest, bill_id: UUID) -> HttpResponse:
    actor = actor_of(request)
    bill = Bill.seen_by(actor, bill_id)
    if not actions.may_set_access(actor, bill):
        raise PermissionDenied("Only whoever added this bill, or an owner, can change who sees it.")
    form = AccessForm(request.POST if request.method == "POST" else None, bill, actor)
    if form.is_valid():
        actions.set_access(actor, bill, **form.cleaned_data)
        messages.success(request, "It is private." if bill.private else "It is open to the workspace.")
        return redirect(bill)
    return render(request, "bills/access.html", {"bill": bill, "workspace": bill.workspace, "form": form})


def _workplace(request: HttpRequest, slug: str) -> Workspace:
    workspace = access.workspace_for(actor_of(request), slug)
    access.require(actor_of(request), Ability.WORK, workspace.pk)
    return workspace


def _print(request: HttpRequest, print_id: UUID) -> Print:
    prints = Print.objects.filter(bill__in=Bill.visible_to(actor_of(request)))
    return get_object_or_404(prints.select_related("bill__workspace"), pk=print_id)
