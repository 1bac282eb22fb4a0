"""Each kind of instruction is carried out exactly, or is declined with its reason."""

from random import Random

import pytest

from apps.amendments.draft import Draft
from apps.bills.provisions import provisions_of
from apps.law.extracts import LawExtracts
from apps.law.marked import lines_of
from apps.law.shelf import HeldSections
from apps.law.text import plain_text
from tests.law.statutes import FERRIES, HARBOURS, OF_THE_TITLE, SHARE, against, amending, changed, section_of

BEFORE = plain_text(section_of(FERRIES).text)
# A place, a clause, and what it should do to the text: pairs of old and new words.
EXACT = [
    ("901(a)", "by striking “50 per centum” and inserting “25 percent”.", [("50 per centum", "25 percent")]),
    (
        "901(a)",
        "by inserting “, or a tribe,” after “a State”.",
        [("a State for", "a State, or a tribe, for")],
    ),
    ("901(a)", "by adding at end the following: “No more.”.", [("Guard.", "Guard. No more.")]),
    ("901(a)", "by inserting the following before “ferry”: “new”.", [("a ferry.", "a new ferry.")]),
    (
        "901",
        "as follows:\n(1) By striking subsection (a) and inserting the following:\n“(a) None.”.\n"
        "(2) In subsection (b)(1), by striking “safe” and inserting “clean”.",
        [(BEFORE.splitlines()[1], "(a) None."), ("safe", "clean")],
    ),
    ("901(a)", "by inserting “public” before “ferry”.", [("a ferry.", "a public ferry.")]),
    (
        "901(a)",
        "by striking “Secretary” each place it appears and inserting “Board”.",
        [("Secretary", "Board")],
    ),
    (
        "901(a)",
        "by striking “Secretary” the second place it appears and inserting “Board”.",
        [("Secretary shall", "Board shall")],
    ),
    (
        "901(a)",
        ", in the third sentence, by striking “grant” and inserting “loan”.",
        [("each grant", "each loan")],
    ),
    ("901(a)", "by striking the second sentence.", [("The grant shall be 50 per centum of the cost. ", "")]),
    (
        "901(a)",
        "by adding at the end the following: “No more is due.”.",
        [("Guard.", "Guard. No more is due.")],
    ),
    ("901(a)", "by inserting “yearly” before the period at the end.", [("Guard.", "Guard yearly.")]),
    (
        "901(a)",
        "by striking “shall be” and all that follows through “the cost” and inserting “is free”.",
        [("shall be 50 per centum of the cost", "is free")],
    ),
    (
        "901(b)(3)",
        "by striking “, or of” and all that follows and inserting a period.",
        [(", or of $5,000,000 for a fleet", "")],
    ),
    ("901(b)(3)", "by striking “$5,000” and inserting “$6,000”.", [("$5,000, or", "$6,000, or")]),
    (
        "901(b)",
        ", in the heading, by striking “CONDITIONS” and inserting “Terms”.",
        [("Conditions", "Terms")],
    ),
    (
        "901",
        "in the section heading, by inserting “and loans” after “grants”.",
        [("grants", "grants and loans")],
    ),
    (
        "901(b)",
        ", in the matter preceding paragraph (1), by striking “shall” and inserting “must”.",
        [("grant shall—", "grant must—")],
    ),
    ("901(c)", "in the definition of “ferry”, by striking “boat” and inserting “ship”.", [("boat", "ship")]),
    ("901(b)", "by striking paragraph (1).", [("(1) keep the ferry safe;\n", "")]),
    (
        "901(b)(1)",
        "to read as follows:\n“(1) keep the ‘logbook’ aboard;”.",
        [("ferry safe", "“logbook” aboard")],
    ),
    (
        "901(b)(2)",
        "by striking subparagraphs (A) and (B) and inserting the following:\n“(A) a car; and”.",
        [("a passenger; or\n(B) a bicycle", "a car")],
    ),
    (
        "901(b)",
        "by striking “and” at the end of paragraph (2), by striking the period at the end of paragraph "
        "(3) and inserting “; and”, and by adding at the end the following:\n“(4) fly a flag.”.",
        [("bicycle; and", "bicycle;"), ("fleet.", "fleet; and\n(4) fly a flag.")],
    ),
    (
        "901(b)",
        "by striking “or” at the end of paragraph (2)(A), by inserting “or” at the end of paragraph (1).",
        [("passenger; or", "passenger;"), ("safe;", "safe; or")],
    ),
    (
        "901(b)",
        "—\n(1) by redesignating paragraphs (1) through (3) as paragraphs (2) through (4), respectively;\n"
        "(2) by inserting before paragraph (2), as so redesignated, the following:\n“(1) own it;”; and\n"
        "(3) in paragraph (3)(A), as so redesignated, by striking “passenger” and inserting “child”.",
        [
            ("(1) keep", "(1) own it;\n(2) keep"),
            ("(2) charge", "(3) charge"),
            ("(3) pay", "(4) pay"),
            ("a passenger", "a child"),
        ],
    ),
    (
        "901",
        "—\n(1) by inserting after subsection (b) the following:\n“(c) FARES.—Fares are posted.”; and\n"
        "(2) by redesignating subsection (c) as subsection (d).",
        [("(c) Def", "(c) FARES.—Fares are posted.\n(d) Def")],
    ),
    (
        "901(a)",
        "—\n(1) by striking “The Secretary may” and inserting the following:\n"
        "“(1) IN GENERAL.—The Secretary may”;\n(2) in paragraph (1), as so designated, by striking "
        "“ferry” and inserting “boat”; and\n(3) by adding at the end the following:\n"
        "“(2) LIMIT.—One a year.”.",
        [
            ("—The Secretary may", "—\n(1) IN GENERAL.—The Secretary may"),
            ("a ferry.", "a boat."),
            ("Guard.", "Guard.\n(2) LIMIT.—One a year."),
        ],
    ),
    (
        "901(b)(2)",
        "by moving subparagraph (A) so as to appear after subparagraph (B).",
        [("(A) a passenger; or\n(B) a bicycle; and", "(B) a bicycle; and\n(A) a passenger; or")],
    ),
    # The second instruction's words are not the first's.
    (
        "901(a)",
        "—\n(1) by striking “Secretary” and inserting “Board”; and\n(2) by striking the last sentence.",
        [(" The Secretary shall report each grant to the U.S. Coast Guard.", ""), ("Secretary", "Board")],
    ),
]


@pytest.mark.parametrize(("place", "clause", "replacements"), EXACT)
def test_an_instruction_changes_exactly_what_it_says(place, clause, replacements):
    expected = BEFORE
    for old, new in replacements:
        assert old in expected
        expected = expected.replace(old, new)
    change = changed(amending(clause, place))
    assert ([each.reason for each in change.failures], change.after) == ([], expected)
    assert change.before == BEFORE


DECLINED = [
    ("901(a)", "by striking “Secretary” and inserting “Board”.", "is in subsection (a) twice"),
    ("901(a)", "by striking “50 percent”.", "“50 percent” is not in subsection (a)."),
    ("901(a)", "by striking “he” and inserting “she”.", "“he” is not in subsection (a)."),
    ("901(a)", "by striking “grant” both places it appears.", "3 times, not 2"),
    ("901(b)(2)", "by striking “$5,000”.", "is not in subsection (b)(2)."),
    ("901(b)(1)", "by striking the period at the end.", "The period is not at the end of subsection (b)(1)."),
    ("901(b)", "by striking “Conditions”.", "is not in subsection (b)."),
    ("901(d)", "by adding at the end the following: “So be it.”.", "There is no subsection (d)"),
    ("901(a)", "by striking the fourth sentence.", "There are 3 sentences"),
    ("901", "by adding at the end the following:\n“(7) fly a flag.”.", "does not follow on"),
    ("901(a)", "by striking “grant” each place it appears (other than the last).", "cannot read"),
    ("901(a)", "by putting the grant up a bit.", "cannot read"),
    ("901(a)", "by adding at the end the following:\n“(1) A grant is a gift.", "no closing quotation mark"),
]


@pytest.mark.parametrize(("place", "clause", "reason"), DECLINED)
def test_an_instruction_that_does_not_fit_changes_nothing_and_says_why(place, clause, reason):
    change = changed(amending(clause, place))
    assert (change.status, change.after) == ("not_applied", BEFORE)
    assert reason in change.failures[0].reason


def test_what_follows_a_failed_redesignation_is_held_back():
    change = changed(
        amending(
            "—\n(1) in subsection (a), by striking “may” and inserting “shall”;\n"
            "(2) by redesignating subsections (c) and (d) as subsections (b) and (c), respectively; and\n"
            "(3) by striking subsection (b)."
        )
    )
    assert (change.status, change.after) == ("partly", BEFORE.replace("may make", "shall make"))
    assert "relies on the labels that Section 2(2) gives" in change.failures[1].reason


def test_a_later_sunset_does_not_undo_what_the_bill_does_now():
    sunset = (
        "Effective January 1, 2040, such section is amended by striking “25 percent” and inserting “half”."
    )
    change = changed(SHARE, sunset)
    assert "25 percent" in change.after
    assert "takes effect later" in change.failures[0].reason


def test_several_units_that_are_restated_together_take_the_new_text_once():
    change = changed(
        f"Subsections (b) and (c) of section 901 {OF_THE_TITLE} are amended to read as follows:\n“(b) None.”."
    )
    assert change.after.endswith("Coast Guard.\n(b) None.")


def test_sections_are_added_renumbered_and_repealed():
    law = against(
        f"Chapter 9 {OF_THE_TITLE} is amended by redesignating section 901 as section 902 and by inserting "
        "before section 902 the following:\n“§ 901. Purpose\n“Ferries matter.”.",
        "Section 902(a) of such title is amended by striking “may” and inserting “shall”.",
        "The table of sections for such chapter is amended by adding at the end “902. Grants.”.",
        "Section 3 of the Harbours Act (33 U.S.C. 2012) is repealed.",
    )
    moved, new, repealed = law.comparison.sections
    assert str(moved.citation) == "46 U.S.C. 902"
    assert moved.after == BEFORE.replace("901", "902").replace("may make", "shall make")
    assert (new.before, new.after, new.status) == (None, "§ 901. Purpose\nFerries matter.", "applied")
    assert (repealed.after, repealed.is_repealed) == ("", True)
    assert "table of contents" in law.comparison.elsewhere[0].reason


def test_an_acts_section_is_found_by_its_code_citation_such_act_or_the_codes_source_credit():
    fees = HARBOURS.replace("2012", "2013").replace("§ 3,", "§ 4,")
    law = against(
        "Section 3(b) of the Harbours Act (33 U.S.C. 2012(b)) is amended by striking “$10” and "
        "inserting “$12”.",
        "Section 3(b) of such Act is amended by striking “day” and inserting “night”.",
        "Section 4(b) of the Harbours Act is amended by striking “$10” and inserting “$1”.",
        "Section 9 of the Harbours Act (33 U.S.C. 2012 note) is amended by adding at the end “So be it.”.",
        laws=[HARBOURS, fees],
    )
    first, second, note = law.comparison.sections
    assert first.after.endswith("The dues are $12 a night.")
    assert (str(second.citation), second.after[-9:]) == ("33 U.S.C. 2013", "$1 a day.")
    assert (str(note.citation), note.is_missing) == ("Harbours Act, section 9", True)


def test_a_slip_in_the_code_citation_is_a_finding_and_changes_no_other_section():
    change = changed(
        "Section 8 of the Harbours Act (33 U.S.C. 2012) is amended by adding at the end “So be it.”."
    )
    assert "So be it" not in change.after
    assert change.failures[0].is_finding
    assert "for section 8, but that is section 3" in change.failures[0].reason


def test_words_that_the_code_rewords_are_no_finding_for_counsel():
    change = changed("Section 3(a) of the Harbours Act (33 U.S.C. 2012) is amended by striking “section 2”.")
    assert not change.failures[0].is_finding
    assert "The Code rewords" in change.failures[0].reason


def test_a_bill_can_say_once_which_law_its_sections_mean():
    references = (
        "Except as otherwise expressly provided, whenever in this Act an amendment is expressed in terms of "
        "an amendment to a section or other provision, the reference shall be considered to be made to a "
        "section or other provision of title 46, United States Code."
    )
    assert (
        "a ship"
        in changed(references, "Section 901(c)(1) is amended by striking “boat” and inserting “ship”.").after
    )


@pytest.mark.parametrize(
    "other",
    [
        "Chapter 9 of such title is amended by striking “ferry” each place it appears and inserting “boat”.",
        "So much of 901 of the shipping title as precedes its list is amended to read as follows: “None.”.",
    ],
)
def test_a_section_is_not_called_applied_while_some_other_instruction_may_touch_it(other):
    assert changed(SHARE, other).status == "partly"


def test_an_instruction_to_a_whole_title_reaches_each_section_on_hand():
    change = changed(
        "Title 46, United States Code, is amended by striking “Secretary” each place it appears."
    )
    assert (change.status, "Secretary" in change.after) == ("applied", False)


def test_a_plan_that_is_amended_is_no_instruction():
    assert not against(
        "If the plan is amended by the Secretary, funds are transferred to it."
    ).instructions.all


def test_unnumbered_words_whose_owner_plain_text_does_not_show_are_not_struck():
    law = "46 U.S.C. 901\n§ 901. Fines\n(a) Whoever—\n(1) sails—\n(A) fast; or\n(B) blind,\nis fined."
    change = changed(amending("by striking paragraph (1).", "901(a)"), laws=[law])
    assert "does not show whether the unnumbered words" in change.failures[0].reason


def test_nothing_is_put_after_a_list_that_has_lost_the_words_that_lead_into_it():
    law = "46 U.S.C. 901\n§ 901. Notices\n(a) It gives—\n(1) the time; and\n(2) the place.\n(A) to rafts."
    change = changed(
        amending("by inserting after paragraph (2) the following:\n“(3) a map.”.", "901(a)"), laws=[law]
    )
    assert "no words lead into the list" in change.failures[0].reason


def test_a_table_that_the_bill_names_is_found_in_its_section():
    law = "46 U.S.C. 901\n§ 901. Fees\n(a) A ferry pays, until 2030:\nSmall | $5 until 2030\nLarge | $9"
    change = changed(
        f"The ferry fee table in section 901(a) {OF_THE_TITLE} is amended "
        "by striking “2030” and inserting “2031”.",
        laws=[law],
    )
    assert change.after.endswith("until 2030:\nSmall | $5 until 2031\nLarge | $9")


@pytest.mark.slow
def test_the_marks_always_give_back_both_the_old_law_and_the_new():
    dice = Random(1)
    for _ in range(40):
        change = changed(*(amending(clause, place) for place, clause, _ in dice.sample(EXACT, 5)))
        lines = lines_of(change.redline)
        assert "".join(line.before for line in lines).replace(" ", "") == "".join(change.before.split())
        assert "".join(line.after for line in lines).replace(" ", "") == "".join(change.after.split())


WHOLE = f"section 901 {OF_THE_TITLE}"
UNREAD = [
    amending("by striking “State” each place it appears.", "901 (other than subsection (c))"),
    amending("by striking subsection (b) (other than paragraph (3))."),
    amending("by striking paragraph (1) (and redesignating the rest accordingly).", "901(b)"),
    amending("by striking paragraph (1) and by conforming the paragraph numbers accordingly.", "901(b)"),
    amending(
        "by striking “may” and “shall” each place they appear and inserting “shall” and “may”.", "901(a)"
    ),
    f"Except for subsection (c), {WHOLE} is repealed.",
    f"During fiscal year 2030, {WHOLE} is amended by striking subsection (c).",
    f"Strike {WHOLE} at once.",
    f"There is added at the end of {WHOLE} the following: “No more.”.",
    f"Subsection (b) of {WHOLE} is revised to read as follows: “(b) None.”.",
]


@pytest.mark.parametrize("words", UNREAD)
def test_words_that_limit_an_instruction_are_never_passed_over(words):
    change = changed(SHARE, words)
    assert (change.status, change.after) == ("partly", BEFORE.replace("50 per centum", "25 percent"))


@pytest.mark.parametrize(
    ("clause", "reason"),
    [
        (
            "—\n(1) by striking the first sentence; and\n(2) in the second sentence, by striking “The”.",
            "count",
        ),
        ("—\n(1) by adding at the end “Be kind.”; and\n(2) by striking the period at the end.", "later date"),
        ("to read as follows: “None at all.”.", "has no label"),
    ],
)
def test_an_instruction_that_could_mean_two_things_is_declined(clause, reason):
    assert reason in changed(amending(clause, "901(a)")).failures[0].reason


def test_another_codes_title_is_not_the_us_codes():
    assert (
        "Ferry grants"
        in changed(SHARE, "Section 901 of title 46, Code of Federal Regulations, is repealed.").after
    )


def test_a_sunset_that_is_dated_only_by_its_heading_is_held_back():
    change = changed(f"(a) SHARE.—{SHARE}\n(b) SUNSET.—{amending('by striking subsection (a).')}")
    assert "25 percent" in change.after


def test_a_second_unit_with_the_same_label_is_a_finding():
    (failure,) = changed(amending("by adding at the end the following:\n“(c) LIMIT.—One a year.”.")).failures
    assert (failure.is_finding, failure.reason[-15:]) == (True, "subsection (c).")


def test_a_range_takes_the_lettered_sections_in_it():
    laws = [FERRIES, "46 U.S.C. 901a\nFares are free."]
    changes = against(f"Sections 901 through 902 {OF_THE_TITLE} are repealed.", laws=laws).comparison.sections
    assert [each.citation.section for each in changes if each.is_repealed] == ["901", "901a"]


def test_such_act_is_the_last_one_named_even_where_nothing_is_amended():
    first = "Section 3(b) of the Harbours Act (33 U.S.C. 2012(b)) is amended by striking “$10”."
    later = "The Secretary shall study the Boat Act. Section 3(b) of such Act is amended by striking “a day”."
    assert changed(first, later).after.endswith("a day.")


def test_a_runs_copy_of_the_law_gives_the_same_result():
    law = against(
        f"Section 901 {OF_THE_TITLE} is redesignated as section 902.", laws=[FERRIES, "46 U.S.C. 902\nA."]
    )
    again = law.against(HeldSections(law.consulted))
    assert [each.comparison.sections[0].status for each in (law, again)] == ["not_applied"] * 2


def test_a_prompt_shows_a_provisions_own_figure_and_stays_within_its_room():
    later = amending("by striking “25 percent” and inserting “10 percent”.", "901(a)")
    law = against(SHARE, later, "Sections 1 through 300 of the Long and Winding Harbours Act are repealed.")
    _, own, _, repeal = map(Draft.of, provisions_of(law.sections.values(), 5_000))
    assert "[new: 25 percent]" in " ".join(LawExtracts(law).of(own, 2_000).shown[0].lines)
    assert LawExtracts(law).of(repeal, 2_000).missing[-1] == "and 297 more"
