import pytest

from apps.journal.models import Call, CallOutcome
from apps.trace.reply_fields import fields_of


def test_every_value_of_a_reply_gets_a_label():
    reply = '{"new_text": "Fees.", "rating": 0, "effects": [{"group": "Renters", "sure": false}], "asks": []}'
    assert fields_of(Call(outcome=CallOutcome.ANSWERED, reply=reply)) == [
        ("new text", "Fees."),
        ("rating", "0"),
        ("effects, no. 1: group", "Renters"),
        ("effects, no. 1: sure", "No"),
        ("asks", "None"),
    ]


@pytest.mark.parametrize(
    ("outcome", "reply"),
    [(CallOutcome.UNUSABLE, '{"rating": 7}'), (CallOutcome.ANSWERED, '<think>Hm.</think>{"rating": 1}')],
)
def test_a_reply_that_was_not_used_or_has_more_in_it_is_left_as_it_came(outcome, reply):
    assert fields_of(Call(outcome=outcome, reply=reply)) == []
