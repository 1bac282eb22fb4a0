from uuid import UUID

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from apps.accounts.access import actor_of
from apps.bills.models import Bill
from apps.deletion import actions
from apps.deletion.inventory import inventory_of


def delete_bill(request: HttpRequest, bill_id: UUID) -> HttpResponse:
    actor = actor_of(request)
    bill = Bill.seen_by(actor, bill_id)
    actions.require_may_delete(actor, bill)
    if request.method == "POST" and "sure" in request.POST:
        try:
            gone = actions.delete_bill(actor, bill, request.POST.get("listed", ""))
        except actions.InventoryChangedError as error:
            messages.error(request, f"{error.messages[0]} This is the list as it is now.")
            return redirect("bill-delete", bill.pk)
        messages.success(request, f"The bill is deleted, with {'; '.join(gone)}.")
        return redirect(bill.workspace)
    context = {"bill": bill, "workspace": bill.workspace, "inventory": inventory_of(bill, actor)}
    return render(request, "deletion/delete.html", context)
