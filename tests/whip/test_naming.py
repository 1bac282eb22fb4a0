"""A number on the whip sheet is the filed number, whatever the desk calls that amendment."""

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from apps.markup import actions
from apps.whip.naming import name_in
from apps.whip.positions import ways_in, ways_in_words
from tests.api.calling import Script
from tests.markup.clerking import MarkupPages
from tests.whip.sheets import BILL, Whip
from tests.whip.test_sheet import reword

FEE = "In section {0}(a), strike “${0}0” and insert “$5”."
NOWHERE = "At the appropriate place, insert the following:\nSEC. __. Ferries are exempt."


class Papers(Whip):
    """One amendment of staff's own is on the desk before any paper comes."""

    def __init__(self, office):
        self.office, self.desk = office, MarkupPages(office, BILL)
        self.bill, self.client, self.api = self.desk.bill, self.desk.client, Script(office)
        self.path = f"bills/{self.bill.pk}/whip/"
        self.ours = self.desk.write(self.passage(3), change=("$30", "$25"))

    def filing(self, serial):
        return self.bill.filings.get(serial=serial)

    def renumber(self, serial, number):
        filing = self.filing(serial)
        actions.rename(self.office.analyst, filing, filing.version, number, filing.sponsor)

    def terms(self, surname):
        return next(row.won_by_in_words for row in self.count().rows if row.member.name.endswith(surname))


@pytest.fixture
def papers(office):
    return Papers(office)


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("Amdt. No. 02", "2"),
        ("2.0", "2"),
        ("nc 1", "NC1"),
        ("A3", "A3"),
        ("#12-a", "12A"),
        ("Desk amendment 3", "desk 3"),
        ("filing 5", "filing 5"),
        ("not amendment 3", ""),
        ("note 1", ""),
    ],
)
def test_a_name_is_read_as_clerks_write_it(text, name):
    assert name_in(text) == name


def test_a_number_after_one_on_the_desk_must_say_which_it_is():
    with pytest.raises(ValueError, match=r"“No\. 5” for the one filed as that, or “desk 5”"):
        ways_in("desk 3 and 5")
    ways = [["desk 3"], ["5", "NC1"]]
    assert ways_in(ways_in_words(ways)) == ways


def test_a_number_is_the_filed_number_and_not_the_desks(papers):
    papers.desk.take_in(FEE.format(1), FEE.format(2))
    second = papers.filing(2).item
    assert second.number == 3
    papers.load("member,bill,won by,amendment 2\nAnn Abara,yes,,for\nBo Brandt,no,2,for\nCy Castell,no,,no\n")
    assert "The smallest package is amendment 2." in papers.words()
    assert "Positions on amendment 2 Ms. Doe" in papers.words(papers.count().package[0].positions_url)
    counted = [(each["name"], each["totals"]["for"]) for each in papers.api.rows(f"{papers.path}amendments/")]
    assert counted == [("1", 0), ("2", 2), ("desk 1", 0)]
    assert papers.api.post(f"{papers.path}package/")["name"] == "Amendment No. 2"
    assert papers.bill.packages.get().items.get() == second
    assert "write “desk 3”" in papers.load("member,won by\nBrandt,3\n").text
    assert not papers.load("member,won by\nBrandt,desk 3\n").context["imported"].changes
    assert "gives another position" in papers.load("member,2,desk 3\nBrandt,yes,no\n").text


def test_terms_and_an_old_download_keep_their_amendment_when_papers_come(papers, office):
    assert "write “desk 1”" in papers.load("member,won by\nBo Brandt,1\n").text
    papers.load("member,won by,desk 1\nBo Brandt,desk 1,for\n")
    old = papers.api.get(f"{papers.path}file/", kind="csv")
    papers.desk.take_in(FEE.format(1))
    assert papers.terms("Brandt") == "desk 1"
    actions.file_our_own(office.analyst, papers.ours, number="NC1")
    assert not papers.load(old.decode()).context["imported"].changes
    assert (papers.terms("Brandt"), papers.count().totals_on("NC1")["for"]) == ("NC1", 1)
    assert papers.count().package[0].item == papers.ours


def test_a_number_that_two_share_is_refused_and_every_name_survives_a_download(papers):
    papers.desk.take_in(FEE.format(1), FEE.format(2), NOWHERE, "Strike section 3.")
    papers.load("member,won by\nBo Brandt,1\n")
    for serial, number in ((2, "1"), (3, ""), (4, "NC1")):
        papers.renumber(serial, number)
    assert papers.terms("Brandt") == "filing 1"
    assert "Write “filing 1” for No. 1 by Ms. Doe or “filing 2”" in papers.load("member,1\nBrandt,for\n").text
    papers.load(
        "member,won by,lost by,NC1,filing 3,filing 3 note,Q1\nBrandt,filing 2 or nc1,desk 1,yes,no,Dear,x\n"
    )
    (before,) = papers.api.rows(f"{papers.path}members/")
    assert [each["amendment"] for each in before["positions"]] == ["NC1", "filing 3"]
    for kind in ("csv", "xlsx"):
        data = papers.api.get(f"{papers.path}file/", kind=kind)
        papers.api.delete(papers.path)
        papers.api.post_files(f"{papers.path}import/", file=SimpleUploadedFile(f"a.{kind}", data))
        (after,) = papers.api.rows(f"{papers.path}members/")
        assert after | {"id": 0, "version": 0} == before | {"id": 0, "version": 0}


@pytest.mark.slow
@pytest.mark.parametrize("change", ["edit", "reprint"])
def test_one_with_no_place_is_whipped_and_joins_the_search_once_placed(papers, office, change):
    papers.desk.take_in(NOWHERE)
    papers.load("member,bill,won by,amendment 1\nAnn Abara,yes,,for\nBo Brandt,no,1,\nCy Castell,no,,\n")
    path = papers.count().amendments.called("1").positions_url
    papers.client.post(path, papers.form(path) | {f"m{papers.member('Brandt').pk}-stance": "for"})
    assert "Amendment 1 is left out, as it has not been placed in the bill, so its clashes" in papers.words()
    assert (papers.count().firm.short, papers.count().totals_on("1")["for"]) == (1, 2)

    filing = papers.filing(1)
    wording = "At the end of section 1, add the following:\n(b) Ferries are exempt."
    actions.correct_wording(office.analyst, filing, filing.version, wording)
    papers.desk.reprint(BILL.replace("$20", "$21").encode())
    assert (papers.count().firm.package, papers.count().totals_on("1")["for"]) == (["1"], 2)

    if change == "edit":
        reword(office, papers.filing(1).item)
    else:
        papers.desk.reprint(BILL.replace("$10", "$11").encode())
    assert "Amendment 1 has changed since it was said to win Bo Brandt" in papers.words()


def test_one_that_is_adopted_with_no_place_wins_and_loses_members(papers):
    papers.desk.take_in(NOWHERE)
    papers.load(
        "member,bill,won by,lost by\nAnn Abara,yes,,1\nBo Brandt,no,1,\nCy Castell,no,1 and desk 1,\n"
    )
    papers.desk.choose("outcome", {1: "adopted"})
    assert (papers.count().firm.as_it_stands, papers.count().firm.package) == (1, ["desk 1"])
    assert "what fell with it is unknown" in papers.words()
