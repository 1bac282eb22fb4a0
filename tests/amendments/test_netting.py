from contextlib import suppress
from random import Random

from hypothesis import given
from hypothesis import strategies as st

from apps.amendments.clashes import clashes_in
from apps.amendments.draft import Draft, DraftChange, NoChangeError
from apps.amendments.marking import marked
from apps.amendments.net_changes import alterations_of
from apps.bills.provisions import provisions_of
from tests.amendments.test_packages import TEXT


@given(st.integers(0, 10**9))
def test_however_a_draft_was_changed_its_alterations_stand_together_and_give_its_text(seed):
    dice = Random(seed)
    draft = Draft.of(dice.choice(provisions_of(TEXT.sections.values(), 6_000)))
    for number in range(dice.randint(1, 6)):
        if draft.live:
            action = dice.choice(["rewrite", "strike", "add_after"])
            with suppress(NoChangeError):
                change = DraftChange(action, dice.randrange(len(draft.live)), f"Rule {number} applies.")
                draft = draft.apply(change, str(number))
    alterations = [net.alteration for net in alterations_of(draft)]
    assert not clashes_in(TEXT, alterations)
    rows = list(marked(draft.provision.section, alterations))
    assert "\n".join(row.after for row in rows if row.after and not row.heading) == draft.text
    assert rows[0].after or not draft.text
