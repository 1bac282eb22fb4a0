import asyncio
import io
from dataclasses import replace
from types import SimpleNamespace

import docx
import pymupdf
import pytest
from django.core.exceptions import ValidationError

from apps.exports.contents import Contents
from apps.exports.kinds import ExportKind
from apps.letters import actions
from apps.letters.comparison import compared
from apps.llm.interface import CHARACTERS_A_TOKEN
from apps.procedures.interface import PanelView
from apps.procedures.letters import STANCES, LetterCount, Letters, SectionPositions
from apps.runs.work import setup_for
from tests import panel
from tests.exports.exporting import exported, squeezed, text_of
from tests.letters import writing
from tests.letters.writing import FORM, STRIKE, comments, read
from tests.procedures import scripts, small_model
from tests.procedures.offline import Offline


@pytest.fixture
def guild(office, bill):
    letter = writing.letter(office, bill)
    comments(office, bill, FORM, FORM)
    read(office, bill)
    letter.refresh_from_db()
    return letter


def sit(run, script, **changes):
    """Its prompts by key, and its outcome."""

    def answer(key, prompt, schema):
        return script(SimpleNamespace(text=f"{prompt.shared}\n{prompt.task}", schema=schema))

    journal, setup = Offline(answer), replace(setup_for(run), **changes)
    journal.two_step_tiers = setup.two_step_tiers
    return journal.prompts, asyncio.run(run.procedure.run(journal, setup))


def hearing(prompts, words=STRIKE):
    return {key for key, prompt in prompts.items() if words in prompt.task}


@pytest.mark.parametrize("name", scripts.SCRIPTS)
def test_the_letter_reaches_those_who_deliberate_as_data_and_no_confirmer(office, bill, guild, name):
    run = scripts.start(office, name, bill, **({"pinned": "3"} if name == "consensus" else {}))
    actions.delete_letter(office.analyst, guild)  # too late for this run
    prompts, outcome = sit(run, scripts.SCRIPTS[name])
    heard = hearing(prompts)
    assert heard
    for key in heard:
        assert prompts[key].speaker
        assert STRIKE in prompts[key].task.partition("<evidence>")[2].partition("</evidence>")[0]
        assert "Imke" not in prompts[key].task
    assert not [key for key in heard if key.startswith("confirm") or "/read/" in key]
    assert any("heard letters on" in each and "Section 3" in each for each in outcome.notices)
    without, _ = sit(run, scripts.SCRIPTS[name], letters=Letters())
    assert not hearing(without, "eal letters")


def test_in_a_consensus_it_reaches_every_proposer_and_rater_of_its_own_section_only(office, bill, guild):
    prompts, outcome = sit(scripts.start(office, "consensus", bill, pinned="3", provisions=1), panel.amending)
    in_rounds = {key for key in prompts if "/propose/" in key or "/rate/" in key or "/revise/" in key}
    assert hearing(prompts) == {key for key in in_rounds if key.startswith("s3/")}
    assert any(
        "nobody heard the letters on: The bill as a whole; Section" in each for each in outcome.notices
    )


def test_a_small_models_proposers_hear_it(office, bill, guild):
    run = office.start(bill, model=small_model.profile(window=4_096).slug, settings={"pinned": "3"})
    prompts, outcome = sit(run, small_model.answering())
    assert {key.split("/")[2] for key in hearing(prompts)} == {"propose"}
    assert any("take no account of the letters" in each for each in outcome.notices)


@pytest.mark.parametrize("name", scripts.SCRIPTS)
def test_a_flood_of_letters_fits_a_small_window_and_hides_no_side(office, bill, name):
    comments(
        office,
        bill,
        *(f"For {n} reasons, {'all good, ' * 30}I support section 3." for n in range(25)),
        STRIKE,
    )
    read(office, bill)
    run = scripts.start(office, name, bill, **({"pinned": "3"} if name == "consensus" else {}))
    prompts, outcome = sit(run, scripts.SCRIPTS[name], window=4_096)
    assert hearing(prompts, "Section 3: 1 against, 25 for.") == hearing(prompts) != set()
    assert max(each.length for each in prompts.values()) < (4_096 - 450) * CHARACTERS_A_TOKEN
    assert any("only the leading letters on: Section 3" in each for each in outcome.notices)


@pytest.mark.parametrize("name", ["consensus", "committee", "debate"])
def test_a_stakeholder_is_seated_from_their_letter_and_never_confirms(office, bill, guild, name):
    with pytest.raises(ValidationError, match="not the person"):
        actions.change_letter(office.analyst, guild, {"seat": "Ms Imke Varga"})
    guild.positions.filter(stance="for").delete()
    actions.change_letter(office.analyst, guild, {"seat": "Small workshops"})
    run = office.start(bill, procedure=name, pool="", settings=scripts.SMALL[name] | {"confirmers": 12})
    prompts, outcome = sit(run, scripts.SCRIPTS[name])
    seated = outcome.stakeholders.groups[0]
    assert (seated.name, seated.stakes) == ("Small workshops (simulated from a letter)", {"s3": -1})
    spoken = {key: each for key, each in prompts.items() if each.speaker == "letter1"}
    assert spoken
    assert not [key for key in spoken if key.startswith("confirm")]
    assert any(f"Section 3: against (Strike it). “{STRIKE}”" in each.task for each in spoken.values())
    assert seated.name not in outcome.losers


def section(key, **letters):
    counts = {
        each: LetterCount(letters=letters.get(each[0], 0), senders=letters.get(each[0], 0))
        for each in STANCES
    }
    return SectionPositions(key=key, label=key, title=key, counts=counts, positions=[])


@pytest.mark.parametrize(
    ("letters", "side", "amended", "said"),
    [
        (
            {"a": 2, "f": 1},
            "for",
            False,
            "against it: 2 against, 1 for. The simulated panel was for it.",
        ),
        ({"a": 1, "c": 1, "f": 1}, "for", False, "want it changed"),
        ({"f": 1}, "against", False, "for it: 1 for. The simulated panel was against it."),
        ({"f": 1}, None, True, "An amendment here would change it."),
        ({"c": 1}, "against", True, ""),
        ({"a": 1, "f": 1}, "for", True, ""),
        ({"a": 3}, "divided", False, ""),
        ({"a": 3}, None, False, ""),
    ],
)
def test_a_disagreement_needs_a_view_on_each_side(letters, side, amended, said):
    views = {"s1": PanelView(side)} if side else {}
    (row,) = compared([section("s1", **letters)], views, {"s1"} if amended else ())
    assert said in row.disagreement
    assert bool(row.disagreement) == bool(said)
    if said:
        assert ("an amendment here" in row.which_way) == (side is None)


def test_page_one_does_not_hide_a_campaign_behind_two_letters():
    counted = section("s1", f=2)
    counted.counts["against"] = LetterCount(letters=1, senders=900)
    (row,) = compared([counted], {"s1": PanelView("against")}, ())
    assert "are for it (counted by senders, they lean otherwise), but" in row.which_way


@pytest.mark.slow
def test_the_memo_sets_the_letters_apart_and_says_where_the_panel_disagrees(office, bill, guild):
    run = office.run(bill)
    pdf = pymupdf.open(stream=exported(office, run, ExportKind.MEMO))
    word = docx.Document(io.BytesIO(exported(office, run, ExportKind.WORD_MEMO)))
    which_way = "On Section 2, the letters are for it, but the simulated panel was against it."
    assert squeezed(which_way) in text_of(pdf[0])
    for text in (text_of(*pdf), squeezed("".join(each.text for each in word.paragraphs))):
        assert (
            squeezed("Section 2. The letters are for it: 1 for. The simulated panel was against it") in text
        )
        assert squeezed(f"asks: Strike it “{STRIKE}”") in text
        assert squeezed("Form letter that begins “I am writing as a resident who parks…”") in text
        assert squeezed("without having heard the letters") in text
    memo = bill.exports.filter(kind=ExportKind.MEMO).get()
    assert not Contents.of(run).why_out_of_date(memo)
    actions.delete_position(office.analyst, guild.positions.first())
    assert Contents.of(run).why_out_of_date(memo)
