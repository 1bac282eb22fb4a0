from uuid import UUID

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST
from django_htmx.http import HttpResponseClientRefresh

from apps.accounts import access
from apps.accounts.access import Ability, actor_of
from apps.accounts.errors import show_in_form
from apps.accounts.models import Workspace
from apps.bills import actions
from apps.bills.forms import AccessForm, BillUploadForm, IdentityForm, TitleForm, TypedForm
from apps.bills.models import Bill, Print


def upload(request: HttpRequest, slug: str) -> HttpResponse:
    workspace = _workplace(request, slug)
    form = BillUploadForm(request.POST, request.FILES) if request.method == "POST" else BillUploadForm()
    if form.is_valid():
        try:
            bill, new = actions.upload_bill(actor_of(request), workspace, **form.cleaned_data)
            if not new:
                messages.info(request, "This file is here already, so it was not added a second time.")
            return redirect(bill)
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
                actions.type_bill(
                    actor_of(request), workspace, question=question, once=True, **form.cleaned_data
                )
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


def who_sees(request: HttpRequest, bill_id: UUID) -> HttpResponse:
    actor = actor_of(request)
    bill = Bill.seen_by(actor, bill_id)
    actions.require_access_setter(actor, bill)
    form = AccessForm(request.POST if request.method == "POST" else None, bill, actor)
    if form.is_valid():
        try:
            actions.set_access(actor, bill, **form.cleaned_data)
        except ValidationError as error:
            show_in_form(form, error)
        else:
            seen = "private" if bill.private else "open to the workspace"
            confidential = " It is confidential." if bill.confidential else ""
            messages.success(request, f"It is {seen}.{confidential}")
            return redirect(bill)
    return render(request, "bills/access.html", {"bill": bill, "workspace": bill.workspace, "form": form})


def rename(request: HttpRequest, bill_id: UUID) -> HttpResponse:
    actor = actor_of(request)
    bill = Bill.seen_by(actor, bill_id)
    access.require(actor, Ability.WORK, bill.workspace_id)
    form = TitleForm(request.POST if request.method == "POST" else None, initial={"title": bill.title})
    if form.is_valid():
        try:
            actions.rename_bill(actor, bill, form.cleaned_data["title"])
            return redirect(bill)
        except ValidationError as error:
            show_in_form(form, error)
    return render(request, "bills/rename.html", {"bill": bill, "workspace": bill.workspace, "form": form})


def identity(request: HttpRequest, bill_id: UUID) -> HttpResponse:
    actor = actor_of(request)
    bill = Bill.seen_by(actor, bill_id)
    access.require(actor, Ability.WORK, bill.workspace_id)
    form = IdentityForm(request.POST if request.method == "POST" else None, initial=bill.identity._asdict())
    if form.is_valid():
        actions.correct_identity(actor, bill, **form.cleaned_data)
        return redirect(bill)
    return render(request, "bills/identity.html", {"bill": bill, "workspace": bill.workspace, "form": form})


def _workplace(request: HttpRequest, slug: str) -> Workspace:
    workspace = access.workspace_for(actor_of(request), slug)
    access.require(actor_of(request), Ability.WORK, workspace.pk)
    return workspace
