"""Finds all that is stored of form letters' copies. It imports no Django, so the sandbox can run it."""

from collections.abc import Mapping
from typing import NamedTuple
from uuid import UUID

from apps.letters.form_letters import Span, Wording, grouped


class Copy(NamedTuple):
    """A copy of a form letter, and how it differs."""

    letter: UUID
    own_words: list[Span]  # in the copy
    left_out: list[Span]  # in the form letter


class Copies(NamedTuple):
    """The copies among some letters, by their form letter."""

    of_known_forms: dict[UUID, list[Copy]]
    new_forms: list[tuple[str, list[Copy]]]  # each with its text


def find_copies(letters: Mapping[UUID, str], forms: Mapping[UUID, str], bill_text: str) -> Copies:
    wordings = {pk: Wording(text) for pk, text in letters.items()}
    known = {pk: Wording(text) for pk, text in forms.items()}
    grouping = grouped(wordings, known, bill_text)

    def compared(pk: UUID, form: Wording) -> Copy:
        return Copy(pk, wordings[pk].not_in(form), form.not_in(wordings[pk]))

    found = Copies({}, [])
    for pk, form_pk in grouping.of_known_forms.items():
        found.of_known_forms.setdefault(form_pk, []).append(compared(pk, known[form_pk]))
    for text, pks in grouping.new_forms:
        form = Wording(text)
        found.new_forms.append((text, [compared(pk, form) for pk in pks]))
    return found
