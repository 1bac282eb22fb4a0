"""Works out which of a bill's letters are copies of a form letter, and stores that."""

from collections.abc import Sequence
from functools import partial
from uuid import UUID

from apps.bills.models import Bill
from apps.bills.provisions import whole_text
from apps.letters.copies import Copy, find_copies
from apps.letters.models import Letter
from apps.reader.big_imports import parse_import


class Regrouping:
    """The form letters that a bill has once some new letters have come.

    It is worked out before the bill is locked, since that takes seconds for a large docket.
    """

    def __init__(self, bill: Bill, new: Sequence[Letter], *, locked: bool = False) -> None:
        """`locked` says that the caller holds the bill already. Raises TableError, which names a limit."""
        self._bill, self._new = bill, new
        ready = bill.letters.filter(status=Letter.Status.READY, form=None, stands_alone=False)
        self._ungrouped = ready.exclude(pk__in=[each.pk for each in new if not each._state.adding])
        self._work_out(locked)

    def _work_out(self, locked: bool) -> None:
        earlier = list(self._ungrouped.only("bill", "text", "is_form"))
        self._seen = {each.pk for each in earlier}
        self._rows = {each.pk: each for each in earlier}
        self._rows |= {each.pk: each for each in self._new if each.status == Letter.Status.READY}
        letters = {pk: each.text for pk, each in self._rows.items() if not each.is_form}
        forms = {pk: each.text for pk, each in self._rows.items() if each.is_form}
        print_ = self._bill.ready_print()
        bill_text = whole_text(print_.read_sections()) if print_ else ""
        size = sum(len(each.text) for each in self._rows.values())
        find = partial(find_copies, letters, forms, bill_text)
        self._found = parse_import(find, size, take_turn=not locked)

    def save(self) -> None:
        """Saves any new letter that is not yet stored, too. The caller holds the bill.

        An earlier letter that stood alone may become a copy. It keeps any positions that it has.
        """
        if self._seen != set(self._ungrouped.values_list("pk", flat=True)):
            self._work_out(locked=True)
        for form_pk, copies in self._found.of_known_forms.items():
            self._mark(copies, form_pk)
        for text, copies in self._found.new_forms:
            form = self._bill.letters.create(is_form=True, senders=0, text=text, status=Letter.Status.READY)
            self._mark(copies, form.pk)
        Letter.objects.bulk_create([each for each in self._new if each._state.adding], batch_size=500)

    def _mark(self, copies: Sequence[Copy], form_pk: UUID) -> None:
        for pk, own_words, left_out in copies:
            values = {"form_id": form_pk, "own_words": own_words, "left_out": left_out}
            if not own_words:
                values["progress"] = Letter.Progress.READ  # as far as its own words go
            if self._rows[pk]._state.adding:
                vars(self._rows[pk]).update(values)
            else:
                Letter.objects.filter(pk=pk).update(**values)
