from collections.abc import Callable
from uuid import UUID

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from apps.accounts import access
from apps.accounts.access import Ability, actor_of
from apps.accounts.errors import refusal_as_message
from apps.bills.models import Bill
from apps.deletion import actions, amendments, collections
from apps.deletion.inventory import inventory_of
from apps.desk.models import Item, Package
from apps.desk.views.common import bill_context
from apps.evidence.models import Collection
from apps.markup.models import Filing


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


@require_POST
def remove_failed_upload(request: HttpRequest, bill_id: UUID) -> HttpResponse:
    actor = actor_of(request)
    bill = Bill.seen_by(actor, bill_id)
    with refusal_as_message(request):
        actions.remove_failed_upload(actor, bill)
        messages.success(request, "The failed upload is removed.")
        return redirect(bill.workspace)
    return redirect("bill-delete", bill.pk)


def delete_collection(request: HttpRequest, collection_id: int) -> HttpResponse:
    actor = actor_of(request)
    collection = Collection.seen_by(actor, collection_id)
    access.require(actor, Ability.WORK, collection.workspace_id)
    if request.method == "POST" and "sure" in request.POST:
        with refusal_as_message(request):
            collections.delete_collection(actor, collection, request.POST["sure"])
            messages.success(request, f"“{collection}” is deleted.")
            return redirect("library", collection.workspace.slug)
        return redirect("collection-delete", collection.pk)
    context = {
        "collection": collection,
        "workspace": collection.workspace,
        "size": collection.current.count(),
        "listed": collections.listed_in(collection),
        "obstacle": collections.why_it_must_stay(collection),
    }
    return render(request, "deletion/delete_collection.html", context)


def delete_item(request: HttpRequest, item_id: UUID) -> HttpResponse:
    actor = actor_of(request)
    item = Item.seen_by(actor, item_id)
    return _confirmed(request, item, "item", lambda seen: amendments.delete_item(actor, item, seen))


def delete_package(request: HttpRequest, package_id: UUID) -> HttpResponse:
    actor = actor_of(request)
    package = Package.seen_by(actor, package_id)
    return _confirmed(
        request, package, "package", lambda seen: amendments.delete_package(actor, package, seen)
    )


def delete_filing(request: HttpRequest, bill_id: UUID, filing_id: UUID) -> HttpResponse:
    actor = actor_of(request)
    filing = Filing.seen_by(actor, bill_id, filing_id)
    return _confirmed(request, filing, "filing", lambda seen: amendments.delete_filing(actor, filing, seen))


def _confirmed(
    request: HttpRequest, row: Item | Package | Filing, noun: str, delete: Callable[[int], None]
) -> HttpResponse:
    """Asks first. The button carries the version that was shown."""
    context = bill_context(request, row.bill, working=True)
    if request.method == "POST" and (seen := request.POST.get("sure", "")[:9]).isdecimal():
        with refusal_as_message(request):
            delete(int(seen))
            messages.success(request, f"{row} is deleted.")
            return redirect("markup" if isinstance(row, Filing) else "desk", row.bill_id)
    return render(request, "deletion/delete_one.html", context | {"row": row, noun: row})
