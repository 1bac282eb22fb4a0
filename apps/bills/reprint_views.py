"""Pages that change which print is the current one."""

from uuid import UUID

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from apps.accounts import access
from apps.accounts.access import Ability, actor_of
from apps.accounts.errors import refusal_as_message, show_in_form
from apps.bills import prints
from apps.bills.forms import ReprintForm
from apps.bills.models import Bill, Print


def reprint(request: HttpRequest, bill_id: UUID) -> HttpResponse:
    bill = Bill.seen_by(actor_of(request), bill_id)
    access.require(actor_of(request), Ability.WORK, bill.workspace_id)
    form = ReprintForm(request.POST, request.FILES) if request.method == "POST" else ReprintForm()
    if form.is_valid():
        try:
            prints.add_reprint(actor_of(request), bill, form.cleaned_data["file"])
            return redirect(bill)
        except ValidationError as error:
            show_in_form(form, error)
    return render(request, "bills/reprint.html", {"bill": bill, "workspace": bill.workspace, "form": form})


@require_POST
def read_again(request: HttpRequest, bill_id: UUID) -> HttpResponse:
    bill = Bill.seen_by(actor_of(request), bill_id)
    with refusal_as_message(request):
        prints.read_again(actor_of(request), bill, request.POST.get("language", ""))
    return redirect(bill)


@require_POST
def confirm(request: HttpRequest, print_id: UUID) -> HttpResponse:
    print_ = Print.seen_by(actor_of(request), print_id)
    with refusal_as_message(request):
        prints.confirm_print(actor_of(request), print_)
        messages.success(request, f"{print_} is now the current print.")
    return redirect(print_.bill)


@require_POST
def discard(request: HttpRequest, print_id: UUID) -> HttpResponse:
    print_ = Print.seen_by(actor_of(request), print_id)
    with refusal_as_message(request):
        prints.discard_print(actor_of(request), print_)
        messages.success(request, f"{print_} is discarded. The bill is as it was.")
    return redirect(print_.bill)


def withdraw(request: HttpRequest, print_id: UUID) -> HttpResponse:
    print_ = Print.seen_by(actor_of(request), print_id)
    bill = print_.bill
    access.require(actor_of(request), Ability.WORK, bill.workspace_id)
    if request.method == "POST":
        with refusal_as_message(request):
            restored = prints.withdraw_print(actor_of(request), print_)
            messages.success(request, f"{print_} is withdrawn, and {restored} is the current print again.")
    elif print_ == bill.latest_print() and (replaced := print_.replaced()):
        context = {"bill": bill, "workspace": bill.workspace, "print": print_, "replaced": replaced}
        return render(request, "bills/withdraw.html", context)
    return redirect(bill)
