from itertools import permutations
from random import Random

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from apps.amendments import alteration as alter
from apps.amendments.anchors import PrintText
from apps.amendments.clashes import clashes_in
from apps.amendments.conforming_changes import Dependants
from apps.amendments.marking import marked
from apps.amendments.wording import WORDING_STYLES
from apps.reader.formats.text.plain import read_text
from tests.amendments import clerk
from tests.amendments.altering import any_alteration

BILL = """SEC. 1. DEFINITIONS.
In this Act, the term "small firm" means a firm with fewer than 10 employees.
SEC. 2. FEES.
(a) A small firm shall pay a fee of $5 within 30 days of each notice.
(b) The fee is waived for—
(1) charities; and
(2) schools.
(c) The board may double the fee under subsection (a).
SEC. 3. APPEALS.
Small firms may appeal a decision under section 2(c).
SEC. 4. FINES.
A person who ignores section 3 shall be fined.
"""
TEXT = PrintText(read_text(BILL).sections)
ONE, TWO, THREE, _ = TEXT.sections.values()
A, B, B1, B2, C = TWO.passages


def reword(old, new, passage=A, section=TWO):
    return alter.rewording(section, passage, passage.text.replace(old, new))


@pytest.mark.parametrize(
    ("one", "other", "kind"),
    [
        (reword("$5", "$6"), reword("$5", "$6"), "same"),
        (reword("$5", "$6"), reword("of $5", "below $9"), "overlap"),
        (reword("$5", "$6"), reword("$5", "$5 a year"), "overlap"),
        (reword("shall", "shall not"), reword("shall", "shall promptly"), "same_point"),
        (alter.adding(TWO, A, "One."), alter.adding(TWO, A, "Two."), "same_point"),
        (alter.adding_section(TWO, "SEC. __. ONE."), alter.adding_section(TWO, "SEC. __. TWO."), None),
        (reword("$5", "$5 (reduced by $1)"), reword("$5", "$5 (reduced by $1)"), None),
        (reword("$5", "$5 (reduced by $1)"), reword("$5", "$9"), "overlap"),
        (alter.striking(TWO, B, B2), reword("schools", "clinics", B2), "inside_struck"),
        (alter.striking(TWO, B, B2), alter.adding(TWO, B1, "(1A) clinics;"), "inside_struck"),
        (alter.striking(TWO, A, C), alter.adding(TWO, C, "More."), "inside_struck"),
        (alter.striking(TWO, B, B2), alter.striking(TWO, B1, B1), "overlap"),
        (reword("$5", "$6"), reword("each", "any"), None),
        (alter.striking(TWO, B, B2), alter.adding(TWO, B2, "(b) New.", B), None),
        (alter.striking(TWO, B, B2), alter.adding(TWO, B2, "(3) clinics."), "inside_struck"),
        (alter.striking(TWO, A, C), alter.adding_section(TWO, "SEC. 2. NEW."), None),
    ],
)
def test_clashes_are_found_in_either_order(one, other, kind):
    for pair in permutations([one, other]):
        assert [clash.kind for clash in clashes_in(TEXT, pair)] == [kind] * bool(kind)


@given(st.integers(0, 10**9))
def test_alterations_that_do_not_clash_give_one_text_in_any_order_and_keep_the_print(seed):
    dice = Random(seed)
    package = [any_alteration([TWO], dice) for _ in range(2)]
    assume(not clashes_in(TEXT, package))
    rows = list(marked(TWO, package))
    assert rows == list(marked(TWO, package[::-1]))
    assert [row.before for row in rows if row.before] == [each.text for each in (*TWO.head, *TWO.passages)]
    if {each.kind for each in package} != {"add", "add_section"}:
        instructions = [
            line for each in package for line in WORDING_STYLES["us_house"].word(TEXT.locator("s2"), each)
        ]
        made = clerk.Clerk([TWO]).amended(clerk.house, instructions)
        assert clerk.squeezed(made) == clerk.squeezed("".join(row.after for row in rows))


@pytest.mark.parametrize(
    ("alteration", "flags"),
    [
        (reword("10", "50", ONE.passages[0], ONE), [("define “small firm”", ["Section 2(a)", "Section 3"])]),
        (reword("$5", "$6"), [("changes a provision", ["Section 2(c)"])]),
        (alter.striking(TWO, C, C), [("strikes a provision", ["Section 3"])]),
        (alter.striking(TWO, B, B2), [("rest of this list", ["Section 3"])]),
        (reword("2(c)", "2(b)", THREE.passages[0], THREE), [("reference to “section 2(c)”", ["Section 3"])]),
        (alter.adding_section(TWO, "SEC. 3. NEW."), [("later sections", ["Section 4"])]),
        (reword("schools", "clinics", B2), []),
    ],
)
def test_the_definitions_and_references_that_it_disturbs_are_flagged(alteration, flags):
    found = Dependants(TEXT).disturbed_by(alteration)
    assert [[use.citation for use in each.uses] for each in found] == [places for _, places in flags]
    assert all(words in each.problem for each, (words, _) in zip(found, flags, strict=True))


def test_an_addition_after_a_list_is_cited_by_the_provision_that_it_ranks_with():
    words = WORDING_STYLES["us_house"].word(TEXT.locator("s2"), alter.adding(TWO, B2, "(c) New.", B))
    assert words == ["After section 2(b), insert the following: (c) New."]
