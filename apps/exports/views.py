from uuid import UUID

from django import forms
from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import FileResponse, Http404, HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import redirect, render

from apps.accounts import access
from apps.accounts.access import Ability, actor_of
from apps.accounts.errors import refusal_as_message, show_in_form
from apps.bills.models import Print
from apps.desk.models import Package
from apps.exports.actions import (
    bill_of,
    exports_of,
    hand_out,
    order_comparative_print,
    order_export,
    wait_until_made,
)
from apps.exports.comparative_print import law_digest
from apps.exports.contents import Contents, chamber_of
from apps.exports.cover import CoverForm, save_cover, state_of
from apps.exports.first_page import FirstPage
from apps.exports.kinds import COMPARISONS, ExportKind
from apps.exports.making import exportable
from apps.exports.models import Export, PaperSize
from apps.runs.models import Run
from apps.runs.work import style_of

LAW_CHANGED = "The law on hand has changed since."


class ExportForm(forms.Form):
    """The choice of what to export, and on what paper."""

    kind = forms.TypedChoiceField(
        label="What to make", choices=ExportKind.choices, coerce=ExportKind, widget=forms.RadioSelect
    )
    paper = forms.ChoiceField(choices=PaperSize.choices, widget=forms.RadioSelect)


class ComparisonForm(ExportForm):
    """The same choice for a print with no amendments."""

    kind = forms.TypedChoiceField(
        label="What to make",
        choices=[(each.value, each.label) for each in COMPARISONS],
        coerce=ExportKind,
        widget=forms.RadioSelect,
    )


def of_print(request: HttpRequest, print_id: UUID) -> HttpResponse:
    actor = actor_of(request)
    print_ = Print.seen_by(actor, print_id)
    form = ComparisonForm(
        request.POST if request.method == "POST" else None,
        initial={"kind": ExportKind.COMPARISON, "paper": style_of(print_).paper},
    )
    if form.is_valid():
        try:
            return redirect(order_comparative_print(actor, print_, **form.cleaned_data))
        except ValidationError as error:
            show_in_form(form, error)
    issued, digest = list(exports_of(print_).select_related("issued_by", "print")), law_digest(print_)
    context = {
        "print": print_,
        "bill": print_.bill,
        "workspace": print_.bill.workspace,
        "form": form,
        "exports": [(each, "", "" if each.content == digest else LAW_CHANGED) for each in issued],
        "waiting": any(each.status == Export.Status.WAITING for each in issued),
    }
    return render(request, "exports/of_print.html", context)


def exports(request: HttpRequest, run_id: UUID | None = None, package_id: UUID | None = None) -> HttpResponse:
    actor = actor_of(request)
    subject = Run.seen_by(actor, run_id) if run_id else Package.seen_by(actor, package_id)
    bill = bill_of(subject)
    style = style_of(bill.ready_print() or bill.latest_print())
    form = ExportForm(
        request.POST if request.method == "POST" else None,
        initial={"kind": ExportKind.MEMO, "paper": style.paper},
    )
    if form.is_valid():
        try:
            return redirect(order_export(actor, subject, **form.cleaned_data, site=site_of(request)))
        except ValidationError as error:
            show_in_form(form, error)
    issued = list(subject.exports.select_related("issued_by", "print__bill"))
    contents = Contents.of(subject) if issued else None
    context: dict[str, object] = {
        "subject": subject,
        "bill": bill,
        "workspace": bill.workspace,
        "form": form,
        "style": style,
    }
    context |= {
        "exports": [(each, chamber_of(each), contents and contents.why_out_of_date(each)) for each in issued],
        "waiting": any(each.status == Export.Status.WAITING for each in issued),
        "may_work": access.can(actor, Ability.WORK, bill.workspace_id),
    }
    return render(request, "exports/exports.html", context)


def cover(request: HttpRequest, run_id: UUID | None = None, package_id: UUID | None = None) -> HttpResponse:
    actor = actor_of(request)
    subject = Run.seen_by(actor, run_id) if run_id else Package.seen_by(actor, package_id)
    bill = bill_of(subject)
    access.require(actor, Ability.WORK, bill.workspace_id)
    with refusal_as_message(request):
        contents = exportable(subject)
        form = CoverForm(request.POST if request.method == "POST" else None, contents)
        if form.is_valid():
            try:
                save_cover(
                    actor, contents, form.cleaned_data["seen"], form.edits, form.cleaned_data["reviewed"]
                )
                messages.success(request, "The first page is saved. Make the memo to have it there.")
                return redirect("run-exports" if run_id else "package-exports", subject.pk)
            except ValidationError as error:
                show_in_form(form, error)
                form.data = {**request.POST.dict(), "seen": state_of(contents)}
        context = {"subject": subject, "bill": bill, "workspace": bill.workspace, "form": form}
        return render(request, "exports/cover.html", context | {"page": FirstPage(contents)})
    return redirect(subject)


def report(request: HttpRequest, run_id: UUID) -> HttpResponseBase:
    run = Run.seen_by(actor_of(request), run_id)
    with refusal_as_message(request):
        return memo_now(request, run)
    return redirect(run)


def download(request: HttpRequest, export_id: UUID) -> HttpResponseBase:
    export = Export.seen_by(actor_of(request), pk=export_id)
    with refusal_as_message(request):
        return attachment(hand_out(actor_of(request), export))
    return redirect(export)


def source(request: HttpRequest, reference: str, number: int) -> HttpResponse:
    """Opens what a numbered reference in an export points at."""
    sources = Export.seen_by(actor_of(request), reference=reference).sources
    if not 1 <= number <= len(sources):
        raise Http404
    return redirect(sources[number - 1])


def memo_now(request: HttpRequest, run: Run) -> FileResponse:
    actor = actor_of(request)
    export = order_export(actor, run, ExportKind.MEMO, site=site_of(request))
    return attachment(hand_out(actor, wait_until_made(export)))


def attachment(export: Export) -> FileResponse:
    return FileResponse(export.file.open(), as_attachment=True, filename=str(export))


def site_of(request: HttpRequest) -> str:
    return request.build_absolute_uri("/").rstrip("/")
