"""Stores which of a bill's letters are copies of a form letter."""

from apps.bills.models import Bill
from apps.bills.provisions import whole_text
from apps.letters.form_letters import Wording, grouped
from apps.letters.models import Letter


def group_letters(bill: Bill, new: list[Letter]) -> None:
    """Saves the `new` letters, each under its form letter if it has one. The caller holds the bill.

    An earlier letter that stood alone may become a copy too. It keeps any positions that it has.
    """
    ready = bill.letters.filter(status=Letter.Status.READY, form=None, stands_alone=False)
    earlier = list(ready.only("bill", "text", "is_form", "progress"))
    rows = {each.pk: each for each in (*earlier, *new) if each.status == Letter.Status.READY}
    wordings = {pk: Wording(each.text) for pk, each in rows.items()}
    forms = {pk: wordings.pop(pk) for pk, each in rows.items() if each.is_form}
    print_ = bill.ready_print()
    found = grouped(wordings, forms, whole_text(print_.read_sections()) if print_ else "")

    form_of = dict(found.of_known_forms)
    for text, copies in found.new_forms:
        form = bill.letters.create(is_form=True, senders=0, text=text, status=Letter.Status.READY)
        forms[form.pk] = Wording(text)
        form_of |= dict.fromkeys(copies, form.pk)
    for pk, form_pk in form_of.items():
        copy = rows[pk]
        copy.form_id = form_pk
        copy.own_words = wordings[pk].not_in(forms[form_pk])
        copy.left_out = forms[form_pk].not_in(wordings[pk])
        if not copy.own_words:
            copy.progress = Letter.Progress.READ  # as far as its own words go
    changed = [each for each in earlier if each.pk in form_of]
    Letter.objects.bulk_update(changed, ["form", "own_words", "left_out", "progress"], batch_size=200)
    Letter.objects.bulk_create(new, batch_size=500)
