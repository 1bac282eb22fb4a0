"""What must not leave: a private bill for the web, and a restricted document's figures for anyone else."""

import pytest
from django.core.exceptions import ValidationError

from apps.bills.actions import set_access
from apps.bills.models import Bill
from apps.evidence.interface import FoundPassage
from apps.evidence.restrictions import WITHHELD, LeakGuard
from apps.runs.actions import copy_run
from tests.evidence import papers
from tests.procedures import debaters, scripts
from tests.standin.replies import Http

SECRET = FoundPassage(
    title="Letter",
    text="Under section 14 we would settle for $8 of the $15, or shed 1,240 jobs and $4,213,000 in 3 years.",
    address="/letter",
    restricted=True,
)


@pytest.fixture
def web_debate(office, standin, tavily):
    standin.script = debaters.debating
    return lambda bill=None: office.start(bill, procedure="debate", pool="", settings={"web": True})


def test_no_run_that_searches_the_web_starts_on_a_private_bill(office, web_debate):
    run = web_debate()
    set_access(office.analyst, Bill.objects.get(), private=True, members=[])
    for start in (lambda: web_debate(run.print.bill), lambda: copy_run(office.analyst, run)):
        with pytest.raises(ValidationError, match="cannot be researched on the web"):
            start()


@pytest.mark.slow
def test_a_bill_made_private_after_the_start_feeds_no_search(office, web_debate, tavily):
    run = web_debate()
    set_access(office.analyst, run.print.bill, private=True, members=[])
    run = office.work(run)
    assert (run.job.status, tavily.calls) == ("finished", [])
    assert any("private or confidential" in each for each in run.outcome.notices)


@pytest.mark.slow
@pytest.mark.parametrize("fault", [None, Http(503, {})])
def test_nothing_more_is_sent_once_it_is_private_not_a_page_nor_a_second_try(
    office, web_debate, tavily, monkeypatch, fault
):
    async def open_until_the_first_search(self):
        return not tavily.calls

    monkeypatch.setattr("apps.evidence.retrieval.StoredLibrary.web_is_open", open_until_the_first_search)
    tavily.fault = fault
    office.work(web_debate())
    assert [path for path, _ in tavily.calls] in (["/search"], ["/search"] * 2)  # the sides search at once


@pytest.mark.parametrize(
    ("said", "heard"),
    [
        ("Say *$8*, or *eight dollars*, and not $15.", ""),
        ("It is *1240* posts, *$4.2 million*, *4,213,000* in all, over *three* years.", ""),
        ("Section 14 and Member 8 get 8 out of 10, for 3 reasons and $9.", ""),
        ("I accept $8, for *1,240* workers.", "I offer $8."),
    ],
)
def test_a_restricted_figure_is_withheld_unless_it_is_public(said, heard):
    guard = LeakGuard.around([SECRET], ["The fee is $15."])
    parts = said.split("*")
    expected = "".join(WITHHELD if number % 2 else part for number, part in enumerate(parts))
    assert guard.redacted("".join(parts), heard=[heard]) == expected


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "reader"),
    [("debate", debaters.LIBERAL), ("plenary", "coalition"), ("committee", None), ("consensus", None)],
)
def test_no_procedure_passes_on_a_figure_from_a_restricted_document(office, standin, name, reader):
    reader = reader or scripts.start(office, name).pool.members()[0].name
    note = "The employer fee, the permit and the night bus fare would cost our members $73,419 in all."
    papers.shelve(office, "Notes", {"Note.txt": (note, {"readers": [reader]})})
    blurted = []

    def indiscreet(seen):
        reply = scripts.SCRIPTS[name](seen)
        fields = {"reason", "speech", "position", "argument"} & set(reply)
        if note in seen.text and "leave the figure out" not in seen.text and fields:
            blurted.append(seen)
            return reply | dict.fromkeys(fields, "I know of $73,419.")
        return reply

    standin.script = indiscreet
    more = {"readers": 30, "confirmers": 0, "max_rounds": 1} if name == "consensus" else {}
    more |= {"residents": 8} if name == "committee" else {}
    run = office.work(scripts.start(office, name, collections="notes", **more))
    assert blurted
    assert "know of $73,419" not in run.outcome.model_dump_json()
    assert not any("know of $73,419" in seen.text for seen in standin.calls)
