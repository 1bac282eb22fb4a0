import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from apps.accounts.models import Role
from apps.amendments.alteration import rewording
from apps.desk.actions import edit_amendment
from apps.desk.models import Item
from apps.desk.reading_cache import text_of
from apps.markup.actions import record_outcome
from tests.chambers import assembly
from tests.whip.sheets import BILL, SHEET


def reword(office, item):
    section = text_of(item.print_id).sections[item.alteration.section]
    passage = item.alteration.passages(section)[0]
    edit_amendment(office.analyst, item, item.version, rewording(section, passage, "It is free."), "")


def decide(office, item, outcome):
    record_outcome(office.analyst, item.filing, item.filing.version, outcome)


def test_a_spreadsheet_gives_the_smallest_package_which_can_be_kept_once(whip):
    assert whip.load().context["imported"].added == 7
    count = whip.count()
    assert (count.needed, count.firm.package, count.firm.won) == (4, ["2", "3"], ["Ed Eklund", "Flo Farrow"])
    assert (count.with_leaners.package, count.clashes) in ((["1"], [("1", "2")]), (["2"], [("1", "2")]))
    page = whip.words()
    assert "The smallest package is amendments 2 and 3. With it the bill has 4 votes, and needs 4." in page
    assert "too few are yet down as for it: 0 on amendment 2, 3 on amendment 3." in page
    assert (whip.member("Gaunt").won_by, whip.member("Gaunt").note) == ([], "Not amendment 1")
    for shown in ([1], [2, 3], [2, 3]):  # the first is from a page that is out of date
        whip.client.post(whip.url("whip-package"), {"amendment": [whip.items[n].pk for n in shown]})
    assert [item.number for item in whip.bill.packages.get().items.all()] == [2, 3]


def test_it_says_how_far_short_the_nearest_package_without_a_clash_is(whip):
    whip.load()
    whip.client.post(whip.url(), {"needed": 6})
    nearest = "The nearest is amendments 2 and 3, with 4 votes: 2 short of the 6 needed."
    assert f"No package reaches a majority. {nearest}" in whip.words()


@pytest.mark.parametrize(
    ("event", "caution"),
    [
        ("deleted", "Flo Farrow asked for an amendment that was deleted"),
        ("rejected", "Amendment 3 is left out, as it was rejected on the desk"),
        ("defeated", "Amendment 3 is left out, as it was defeated in the markup"),
        ("reworded", "Amendment 3 has changed since it was said to win Flo Farrow"),
        ("opposed", "4 of 7 members are against it"),
        ("struck from the bill", "it has no place in the current print"),
    ],
)
def test_a_promise_is_void_once_one_of_its_amendments_is(whip, office, event, caution):
    whip.load()
    item = whip.items[3]
    if event == "deleted":
        item.delete()
    elif event == "rejected":
        Item.objects.filter(pk=item.pk).update(status="rejected")
    elif event == "defeated":
        decide(office, item, "defeated")
    elif event == "reworded":
        reword(office, item)
    elif event == "opposed":
        whip.load("member,amendment,position\nCastell,3,no\nEklund,Amdt 3,no\nGaunt,#3,no\n")
    else:
        whip.desk.reprint(BILL.replace("The fee for a permit shall be $20 a year.", "Repealed.").encode())
    assert (whip.count().firm.votes, whip.count().firm.short) == (3, 1)
    assert caution in whip.words()


@pytest.mark.parametrize(
    ("adopted", "as_it_stands", "package", "votes"),
    [
        (2, 3, ["3"], 4),  # wins Eklund, and half of what Farrow asks
        (1, 3, [], 3),  # wins Dunmore, and fells what Eklund and Farrow ask
        (4, 2, ["1"], 3),  # wins Eklund, and loses Quillfeather
    ],
)
def test_what_the_markup_adopted_is_part_of_the_bill(whip, office, adopted, as_it_stands, package, votes):
    whip.load()
    decide(office, whip.items[adopted], "adopted")
    found = whip.count().firm
    assert (found.as_it_stands, found.package, found.votes) == (as_it_stands, package, votes)
    page = whip.words()
    assert f"counted with amendment {adopted}, as adopted in the markup" in page
    assert f"Amendment {adopted} (Ms. Okoro)" in page


def test_only_asking_again_renews_what_was_said_of_earlier_words(whip, office):
    whip.load()
    reword(office, whip.items[3])
    farrow = whip.member("Farrow")
    path = farrow.get_absolute_url()
    whip.load()
    whip.client.post(path, whip.form(path) | {"note": "Rang on Monday."})
    assert (whip.count().firm.short, whip.count().totals_on("3")["not_asked"]) == (1, 7)
    whip.client.post(path, whip.form(path) | {"asked_again": "on"})
    path = reverse("whip-amendment", args=[whip.items[3].pk])
    whip.client.post(path, whip.form(path) | {f"m{farrow.pk}-reaffirmed": "on"})
    assert (whip.count().firm.short, whip.count().totals_on("3")["for"]) == (0, 1)


def test_two_clerks_keep_each_others_work_and_are_told_when_they_differ(whip):
    whip.load()
    path = whip.url("whip-positions")
    castell, dunmore = (f"m{whip.member(name).pk}" for name in ("Castell", "Dunmore"))
    opened = whip.form(path)
    for change in ({f"{castell}-stance": "for"},) * 2 + ({f"{dunmore}-note": "Wants a call."},):
        assert whip.client.post(path, opened | change).status_code == 302
    assert (whip.member("Castell").stance, whip.member("Castell").changes.count()) == ("for", 2)

    refused = whip.client.post(path, opened | {f"{castell}-stance": "against", f"{dunmore}-stance": "for"})
    assert "someone changed Cy Castell: position on the bill is now for" in refused.text
    assert whip.member("Dunmore").stance == "undecided"
    whip.client.post(path, whip.form(path, refused))
    dunmore = whip.member("Dunmore")
    assert (whip.member("Castell").stance, dunmore.stance, dunmore.note) == (
        "against",
        "for",
        "Wants a call.",
    )
    assert "Position on the bill: from for to against." in whip.words(
        whip.member("Castell").get_absolute_url()
    )


def test_terms_are_typed_beside_positions_and_a_fault_loses_nothing_that_was_typed(whip):
    whip.load()
    path, gaunt = whip.url("whip-positions"), f"m{whip.member('Gaunt').pk}"
    refused = whip.client.post(path, whip.form(path) | {f"{gaunt}-won_by": "9", f"{gaunt}-note": "Rang."})
    assert "Gus Gaunt: There is no amendment 9" in refused.text
    whip.client.post(path, whip.form(path, refused) | {f"{gaunt}-won_by": "1"})
    assert (whip.count().firm.package, whip.member("Gaunt").note) == (["1"], "Rang.")


def test_a_sheet_by_hand_refuses_a_second_copy_of_a_member_and_terms_that_cannot_be(whip):
    def add(**given):
        return whip.client.post(
            whip.url("whip-member-new"), {"name": "Di Dunmore", "stance": "undecided"} | given
        )

    assert "no amendment 9" in add(won_by="9").text
    assert "cannot both win and lose" in add(won_by="1 and 3", lost_by="3").text
    assert add(won_by="3 & 1").status_code == 302
    assert "on the sheet already" in add(name="DUNMORE, Di").text
    assert whip.count().firm.package == ["1", "3"]
    whip.client.post(whip.member("Dunmore").get_absolute_url(), {"remove": ""})
    assert "From a spreadsheet" in whip.words()


def test_a_sheet_from_a_roster_outlives_it_and_takes_names_as_clerks_write_them(whip):
    chamber = assembly.imported()
    for _ in range(2):
        whip.client.post(whip.url("whip-start"), {"chamber": "assembly"})
    chamber.delete()
    imported = whip.load("Last name,Party,Vote\nMunoz,E,Y\nSen. Quill (E),E,N\nTotal,,2\n").context[
        "imported"
    ]
    assert (list(imported.changes), whip.member("Muñoz").party) == (["Pat Muñoz", "Pat Quill"], "Elm")
    assert (len(whip.count().rows), whip.count().needed) == (18, 10)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("member,bill\nBrandt,no\nBrant,yes\n", "row 3: “Brant” is not on the sheet"),
        ("member,bill\nBrandt,no\nDiana Dunmore,yes\n", "If you mean Di Dunmore"),
        ("member,bill\nBrandt,no\nBo Brandt,no\n", "is in row 2 too"),
        ("member,bill\nBrandt,no\nGaunt,5\n", "“5” is no position"),
        ("member,bill,amendment 9\nBrandt,no,yes\n", "no amendment 9"),
        ('member,bill,won by\nBrandt,no,"1, 3"\n', "could mean all or any"),
        ("member,HR 12\nBrandt,no\n", "“HR 12” in sheet.csv holds positions"),
        ("who,what\nBrandt,no\n", "should have a header"),
    ],
)
def test_a_faulty_spreadsheet_changes_nothing(whip, text, cause):
    whip.load()
    assert cause in whip.load(text).text
    assert (whip.member("Brandt").stance, whip.bill.whipped_members.count()) == ("for", 7)


def test_rows_with_only_a_name_change_the_majority_only_if_staff_say_that_they_are_members(whip):
    filled = "member,bill\nAnn Abara,yes\nBo Brandt,yes\nCy Castell,no\nVacant,\nDi Dunmore,\n"
    refused = whip.load(f"{filled}Democrats,-\nUpdated 3 March,\n")
    assert "the votes needed: Di Dunmore, Democrats, Updated 3 March. Remove" in refused.text
    assert not whip.count().rows
    assert "Row 5 is a vacant seat" in whip.load(filled, bare_names="on").text
    assert whip.load(filled).context["imported"].added == 0  # she is known now
    assert (len(whip.count().rows), whip.count().needed) == (4, 3)


def test_a_list_of_names_alone_is_a_roster(whip):
    assert whip.load("member,bill\nAnn Abara,\nBo Brandt,\n").context["imported"].added == 2


@pytest.mark.slow
def test_a_download_imports_again_as_the_same_sheet_with_text_as_text(whip):
    def state():
        return [{**each, "id": 0} for each in whip.api.rows(f"{whip.path}members/")]

    whip.load(SHEET.replace("A Zanzibar ferry", "=1+1") + "Hal Hurst,,,,,,\n", bare_names="on")
    before = sorted(state(), key=str)
    for kind in ("csv", "xlsx"):
        data = whip.api.get(f"{whip.path}file/", kind=kind)
        assert kind == "xlsx" or b"'=1+1" in data
        whip.api.delete(whip.path)
        whip.api.post_files(f"{whip.path}import/", file=SimpleUploadedFile(f"a.{kind}", data))
        assert sorted(state(), key=str) == before


@pytest.mark.slow
def test_the_api_keeps_the_same_sheet(whip):
    api, members = whip.api, f"{whip.path}members/"
    api.post(members, 201, name="Ann Abara", stance="for")
    made = api.post(members, 201, name="Bo Brandt", stance="undecided", won_by="1 or 3")
    own = f"{members}{made['id']}/"
    assert api.patch(own, version=1, won_by="3 and 4")["version"] == 2
    api.patch(own, 409, version=1, stance="against")
    said = api.post(f"{own}position/", amendment=3, stance="for")["positions"]
    assert said == [{"amendment": "3", "stance": "for", "note": "", "outdated": False}]
    count = api.get(whip.path)
    assert (count["simulated"], count["firm"]["package"], count["firm"]["won"]) == (
        False,
        ["3", "4"],
        ["Bo Brandt"],
    )
    assert [each["wins"] for each in api.rows(f"{whip.path}amendments/")] == [0, 0, 1, 1]
    assert api.post(f"{whip.path}package/")["name"] == "Amendments No. 3 and No. 4"
    assert api.put(whip.path, needed=3)["firm"]["short"] == 1
    assert len(api.rows(f"{own}history/")) == 3
    api.delete(own)
    assert api.get(whip.path)["members"] == 1


def test_a_viewer_reads_everything_and_changes_nothing(whip, office):
    whip.load()
    viewer, member = office.member(Role.VIEWER), whip.member("Castell")
    client = whip.desk.client_of(viewer)
    for path in (whip.url(), whip.url("whip-positions"), member.get_absolute_url()):
        assert "Zanzibar" in client.get(path).text
        assert client.post(path, {"needed": 1, "remove": ""}).status_code == 403
    api, own = office.api(viewer), f"/api/v1/{whip.path}members/{member.pk}/"
    sent = [
        api.delete(own),
        api.patch(own),
        api.put(f"/api/v1/{whip.path}"),
        api.delete(f"/api/v1/{whip.path}"),
    ]
    assert {each.status_code for each in sent} == {403}
