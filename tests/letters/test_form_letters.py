import pytest
from hypothesis import given
from hypothesis import strategies as st

from apps.letters.form_letters import Wording, grouped, substance_of
from apps.letters.sentences import place_of, sentences_in, tidied
from tests.letters.writing import FORM


def forms_among(*texts, bill=""):
    found = grouped(dict(enumerate(map(Wording, texts))), {}, bill)
    return [(sorted(each.copies), " ".join(each.text.split())) for each in found.new_forms]


def added_to_the_form(text):
    return [text[start:end] for start, end in Wording(text).not_in(Wording(FORM))]


@given(st.lists(st.sampled_from(["Sec.", "7.", "no", "!", "\n", "\n\n", "“Yes.”", "x" * 600, " ", "é", "."])))
def test_sentences_hold_every_word_where_they_say(pieces):
    text = tidied(" ".join(pieces))
    sentences = sentences_in(text)
    assert "".join("".join(each.text.split()) for each in sentences) == "".join(text.split())
    assert all(" ".join(text[each.start : each.end].split()) == each.text for each in sentences)


def test_an_abbreviation_or_a_wrapped_line_ends_no_sentence():
    text = "1. Strike Sec. 7 as Mr. Lee asks, and spare the traders who stand in\n"
    text += "Market Street. It is wrong\nSo there"
    assert [each.text for each in sentences_in(text)] == [
        "1. Strike Sec. 7 as Mr. Lee asks, and spare the traders who stand in Market Street.",
        "It is wrong",
        "So there",
    ]


def test_near_copies_are_one_form_letter_with_nobodys_own_words():
    story = "My own van was towed twice last winter. " * 12
    copies = [
        f"Dear Ms. Ito,\n{FORM} I also dislike buses.\nRegards, Al Poe",
        FORM.upper().replace(",", ""),
        f"{story}{FORM}",
        FORM.rpartition(" I oppose")[0],
    ]
    ((members, text),) = forms_among(*copies, "I support this bill.")
    assert (members, text.lower().replace(",", "")) == ([0, 1, 2, 3], FORM.lower().replace(",", ""))


def test_one_changed_word_makes_a_sentence_the_senders_own():
    assert added_to_the_form(FORM.replace("Please strike", "Please do not strike")) == [
        "Please do not strike section 1, because a permit is a tax on people with no driveway."
    ]


@pytest.mark.parametrize(
    "ending", ["P.S. Keep The Buses", "Vote No", "THIS IS THEFT", "my rent doubled", "Thanks for nothing."]
)
def test_words_after_a_signature_are_not_taken_for_part_of_it(ending):
    assert " ".join(added_to_the_form(f"{FORM}\nSincerely,\nAl Poe\n\n{ending}")) == ending


def test_a_greeting_and_a_signature_are_nobodys_added_words():
    text = f"Dear Members of the Committee,\n{FORM}\nThank you.\n"
    text += "Al Poe\n12 Mill Road\nTampa, FL 33601\nal@example.org"
    assert [each.text for each in substance_of(text)] == [each.text for each in sentences_in(FORM)]


def test_letters_that_share_only_a_subject_line_or_the_bills_words_are_not_copies():
    subject = (
        "Re: the proposed ordinance on street parking permits, late buses and the employer transit fee. "
    )
    assert not forms_among(f"{subject}Pass it.", f"{subject}Bin it.")
    assert not forms_among(f"{FORM} That is right.", f"{FORM} That is wrong.", bill=FORM)


def test_short_comments_are_copies_only_if_they_are_the_same_and_too_long_for_chance():
    line = "Please strike section 1, because a permit is a tax on people with no driveway."
    assert forms_among(line, line.upper(), f"{line} Or not.") == [([0, 1], line)]
    assert not forms_among("I oppose it.", "i oppose it")


def test_a_ticked_position_makes_no_two_letters_alike():
    ticked = (
        "Position: I oppose the bill as introduced, and wish only to have my appearance put on the record"
    )
    assert not forms_among(ticked, ticked, f"{ticked}\n\nToo dear.", f"{ticked}\n\nToo dear.")
    ((members, _),) = forms_among(f"{ticked}\n\n{FORM}", FORM)
    assert members == [0, 1]


@pytest.mark.parametrize(
    ("quotation", "found"),
    [
        ("dont", None),
        ("we DON'T want  a $1,500 fee", "We don’t want a\n$1,500 fee."),
        ("want a $1", None),
        ("we want a fee", None),
        ("…", None),
    ],
)
def test_a_quotation_is_found_only_whole_and_unbroken(quotation, found):
    text = "Hello. We don’t want a\n$1,500 fee. Bye."
    place = place_of(quotation, text)
    assert (text[slice(*place)] if place else None) == found
