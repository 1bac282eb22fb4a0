from collections.abc import Sequence

from django.core.exceptions import ValidationError

from apps.bills.reading.document import Section, UnreadableError
from apps.bills.reading.plain import read_text
from apps.llm.interface import ModelSpec
from apps.procedures.matter import Matter

TITLE = "A proposed law"


def matter_in(text: str | Sequence[Section], spec: ModelSpec, title: str = TITLE) -> Matter:
    try:
        sections = read_text(text).sections if isinstance(text, str) else text
    except UnreadableError as error:
        raise ValidationError({"text": str(error)}) from error
    matter = Matter.read(title, sections, spec.window)
    if not matter.provisions:
        raise ValidationError({"text": "There are no words in this text."})
    return matter
