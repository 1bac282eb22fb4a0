from apps.exports.actions import order_export
from apps.exports.kinds import ExportKind
from apps.exports.tasks import make_export
from apps.render.typeset import typeset


def exported(office, subject, kind, paper="", typesetter=typeset):
    export = order_export(office.analyst, subject, ExportKind(kind), paper)
    make_export(str(export.pk), typesetter)
    export.refresh_from_db()
    assert export.status == "ready", export.error
    with export.file.open() as file:
        return file.read()


def squeezed(text):
    return "".join(text.split())


def text_of(*pages):
    return squeezed("".join(page.get_text(flags=0) for page in pages))
