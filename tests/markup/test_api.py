import pytest

from tests.amendments.test_packages import BILL
from tests.api.calling import MODEL, Script, upload
from tests.filed.test_papers import paper_of
from tests.markup.clerking import DAYS, FEE, LOST


@pytest.mark.slow
def test_a_script_goes_from_the_paper_to_the_bill_as_amended(office, standin):
    api, bill = Script(office), office.bill(BILL.encode())
    filed, markup = f"bills/{bill.pk}/filed/", f"bills/{bill.pk}/markup/"
    paper = upload(
        "paper.txt", paper_of(FEE.format(8), FEE.format(2), DAYS, "Strike “fined” wherever you like.")
    )
    assert api.post_files(filed, 201, files=[paper])["placed"] == 3
    one, two, _, lost = api.rows(filed)
    assert (one["net_change"], two["falls_if"], lost["status"]) == (3, [one["id"]], "unplaced")
    assert [each["number"] for each in api.rows(filed, sort="money")[:2]] == ["2", "1"]

    placing = {"version": 1, "section": "s4", "kind": "strike_section"}
    assert api.post(f"{filed}{lost['id']}/place/", **placing)["effect"] == "Strikes section 4 (FINES)."
    changed = api.patch(
        f"{filed}{one['id']}/", version=1, position="accepted", outcome="adopted", sponsor="Al Roe"
    )
    assert (changed["position"], changed["outcome"], changed["sponsor"]) == ("accepted", "adopted", "Al Roe")
    api.patch(f"{filed}{one['id']}/", 409, version=1, outcome="defeated")
    api.patch(f"{filed}{two['id']}/", 400, version=1, position="accepted", outcome="adopted")
    assert api.get(f"{filed}{two['id']}/")["position"] == "open"

    assert api.post(f"{markup}estimate/", model=MODEL, size=12)["left_out"] == {}
    test = api.twice(f"{markup}test/", model=MODEL, size=12)
    assert api.get(f"bills/{bill.pk}/retests/{test['id']}/")["confirmation"] is None
    assert [each["section"] for each in api.rows(f"{markup}as-amended/")] == ["s2"]
    assert api.get(f"{markup}book/", kind="docx").startswith(b"PK")

    api.delete(f"{filed}{two['id']}/")
    assert len(api.rows(filed)) == len(api.rows(f"bills/{bill.pk}/amendments/")) == 3


def test_our_own_amendment_joins_the_markup_and_leaves_it_without_being_lost(office):
    api, bill = Script(office), office.bill(BILL.encode())
    filed = f"bills/{bill.pk}/filed/"
    item = api.post(f"bills/{bill.pk}/amendments/", 201, section="s3", kind="strike_section")
    ours = api.post(f"{filed}our-own/", 201, item=item["id"], number="A1")
    assert (ours["status"], ours["order"]) == ("placed", 1)
    api.post(f"{filed}our-own/", 400, item=item["id"])
    assert api.post(filed, 201, text=LOST)["unplaced"] == 1
    api.delete(f"{filed}{ours['id']}/")
    assert api.get(f"bills/{bill.pk}/amendments/{item['id']}/")["status"] == "open"
