from apps.render.typeset import typeset
from apps.reports.actions import order_export
from apps.reports.models import Kind
from apps.reports.tasks import make_export


def exported(office, subject, kind, paper="", typesetter=typeset):
    export = order_export(office.analyst, subject, Kind(kind), paper)
    make_export(str(export.pk), typesetter)
    export.refresh_from_db()
    assert export.status == "ready", export.error
    with export.file.open() as file:
        return file.read()


def squeezed(text):
    return "".join(text.split())


def text_of(*pages):
    return squeezed("".join(page.get_text(flags=0) for page in pages))
