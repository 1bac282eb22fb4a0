"""Makes the working text for an audition or a casting, from a print's sections or from typed text."""

from collections.abc import Sequence

from django.core.exceptions import ValidationError

from apps.llm.interface import ModelSpec
from apps.procedures.shared.working_text import WorkingText
from apps.reader.document import Section, UnreadableError
from apps.reader.formats.text.plain import read_text
from apps.reader.typed import as_typed

TITLE = "A proposed law"


def working_text_in(text: str | Sequence[Section], spec: ModelSpec, title: str = TITLE) -> WorkingText:
    try:
        sections = as_typed(read_text(text).sections) if isinstance(text, str) else text
    except UnreadableError as error:
        raise ValidationError({"text": str(error)}) from error
    working_text = WorkingText.read(title, sections, spec.window)
    if not working_text.provisions:
        raise ValidationError({"text": "There are no words in this text."})
    return working_text
