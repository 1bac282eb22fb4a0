"""Works out which of a bill's letters are copies of a form letter, and stores that."""

from collections.abc import Sequence

from apps.bills.models import Bill
from apps.bills.provisions import whole_text
from apps.letters.form_letters import Wording, grouped
from apps.letters.models import Letter


class Regrouping:
    """The form letters that a bill has once some new letters have come.

    It is worked out before the bill is locked, since that takes seconds for a large docket.
    """

    def __init__(self, bill: Bill, new: Sequence[Letter]) -> None:
        self._bill, self._new = bill, new
        ready = bill.letters.filter(status=Letter.Status.READY, form=None, stands_alone=False)
        self._ungrouped = ready.exclude(pk__in=[each.pk for each in new if not each._state.adding])
        self._work_out()

    def _work_out(self) -> None:
        earlier = list(self._ungrouped.only("bill", "text", "is_form"))
        self._seen = {each.pk for each in earlier}
        self._rows = {each.pk: each for each in earlier}
        self._rows |= {each.pk: each for each in self._new if each.status == Letter.Status.READY}
        self._wordings = {pk: Wording(each.text) for pk, each in self._rows.items()}
        self._forms = {each.pk: self._wordings.pop(each.pk) for each in earlier if each.is_form}
        print_ = self._bill.ready_print()
        self._found = grouped(
            self._wordings, self._forms, whole_text(print_.read_sections()) if print_ else ""
        )

    def save(self) -> None:
        """Saves any new letter that is not yet stored, too. The caller holds the bill.

        An earlier letter that stood alone may become a copy. It keeps any positions that it has.
        """
        if self._seen != set(self._ungrouped.values_list("pk", flat=True)):
            self._work_out()
        form_of = dict(self._found.of_known_forms)
        for text, copies in self._found.new_forms:
            form = self._bill.letters.create(is_form=True, senders=0, text=text, status=Letter.Status.READY)
            self._forms[form.pk] = Wording(text)
            form_of |= dict.fromkeys(copies, form.pk)
        for pk, form_pk in form_of.items():
            own, shared = self._wordings[pk], self._forms[form_pk]
            values = {"form_id": form_pk, "own_words": own.not_in(shared), "left_out": shared.not_in(own)}
            if not values["own_words"]:
                values["progress"] = Letter.Progress.READ  # as far as its own words go
            if self._rows[pk]._state.adding:
                vars(self._rows[pk]).update(values)
            else:
                Letter.objects.filter(pk=pk).update(**values)
        Letter.objects.bulk_create([each for each in self._new if each._state.adding], batch_size=500)
