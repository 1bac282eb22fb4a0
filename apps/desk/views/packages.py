"""The pages of a package: choosing its amendments, its tests, and the bill as amended."""

from uuid import UUID

from django.core.exceptions import ValidationError
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from apps.accounts.access import actor_of
from apps.accounts.errors import show_in_form
from apps.amendments.marking import marked
from apps.bills.models import Bill
from apps.desk import actions
from apps.desk.bundle import Bundle
from apps.desk.entries import entries_of
from apps.desk.forms import PackageForm
from apps.desk.models import Package
from apps.desk.reprints import carry_over
from apps.desk.views.common import bill_context, posted, update_version
from apps.jobs.views import looked_at
from apps.runs.results import assurance
from apps.runs.work import style_of

SECTIONS_ON_A_PAGE = 20


def edit(request: HttpRequest, bill_id: UUID | None = None, package_id: UUID | None = None) -> HttpResponse:
    actor = actor_of(request)
    package = Package.seen_by(actor, package_id) if package_id else Package(bill=Bill.seen_by(actor, bill_id))
    context = bill_context(request, package.bill, working=True)
    if (print_ := package.bill.ready_print()) is None:
        return redirect(package.bill)
    form = PackageForm(posted(request), package, new=not package_id)
    if form.is_valid():
        try:
            return redirect(actions.save_package(actor, package, **form.cleaned_data))
        except ValidationError as error:
            show_in_form(form, error)
            if isinstance(error, actions.StaleVersionError):
                package.refresh_from_db()
                update_version(form, package.version)
                context["theirs"] = package.items.all()
    entries = entries_of(package.bill.items.all(), style_of(print_))
    return render(
        request, "desk/package_form.html", context | {"package": package, "form": form, "entries": entries}
    )


def show(request: HttpRequest, package_id: UUID) -> HttpResponse:
    package = Package.seen_by(actor_of(request), package_id)
    carry_over(package.bill)
    bundle = Bundle.of(package)
    retests = package.retests.select_related("job__started_by")
    looked_at(request, [each.job for each in retests])
    context = {
        **assurance(package.bill, bundle.card),
        "package": package,
        "bundle": bundle,
        "retests": retests,
    }
    return render(request, "desk/package.html", bill_context(request, package.bill) | context)


def as_amended(request: HttpRequest, package_id: UUID) -> HttpResponse:
    package = Package.seen_by(actor_of(request), package_id)
    bundle = Bundle.of(package)
    if bundle.conflicts:
        return redirect(package)
    sections = bundle.text.sections if "all" in request.GET else bundle.amended_sections
    page = Paginator(list(sections.values()), SECTIONS_ON_A_PAGE).get_page(request.GET.get("page"))
    context = {
        "package": package,
        "bundle": bundle,
        "page": page,
        "sections": [list(marked(section, bundle.alterations)) for section in page],
        "clean": "clean" in request.GET,
        "all": "all" in request.GET,
    }
    return render(request, "desk/as_amended.html", bill_context(request, package.bill) | context)
