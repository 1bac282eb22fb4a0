import pytest

from apps.accounts.models import Role
from apps.bills.models import Bill
from apps.desk.models import Retest
from tests.api.calling import FEES, MODEL, Script

DEARER = "(a) The fee for a permit shall be $60 a year."


def write(api, bill, status=201, **given):
    usual = {"kind": "reword", "section": "s1", "at": "s1.1", "text": DEARER}
    return api.post(f"bills/{bill.pk}/amendments/", status, **usual | given)


@pytest.mark.slow
def test_a_print_can_be_read_searched_and_compared_with_the_next(api, bill):
    first = f"prints/{api.get(f'bills/{bill.pk}/')['print']}"
    assert [row["key"] for row in api.rows(f"bills/{bill.pk}/outline/")] == ["s1", "s2"]
    assert "$40" in api.get(f"{first}/sections/s1/")["content"]["passages"][0]["text"]
    (found,) = api.rows(f"{first}/search/", q="SHALL PUBLISH")
    assert [(hit["citation"], hit["words"]) for hit in found["hits"]] == [("Section 1(b)", "shall publish")]
    assert [(row["term"], row["section"]) for row in api.rows(f"{first}/terms/")] == [("board", "s2")]
    assert api.get(f"{first}/file/") == FEES.encode()

    second = api.reprint(bill, FEES.replace("$40", "$45"))
    (change,) = api.rows(f"prints/{second}/changes/")
    assert (change["state"], change["new"]) == ("changed", "s1")
    assert "45" in "".join(p["text"] for p in change["rows"][0]["pieces"] if p["kind"] == "inserted")
    assert api.post(f"bills/{bill.pk}/read-again/", language="")["status"] == "reading"
    assert [row["status"] for row in api.rows(f"bills/{bill.pk}/prints/")] == ["reading", "ready", "ready"]


def test_a_change_of_access_keeps_what_it_does_not_name(office, api, owner, bill):
    path, viewer = f"bills/{bill.pk}/access/", Script(office, office.member(Role.VIEWER))
    viewer.patch(path, 403, private=True)
    api.patch(path, confidential=True, members=["viewer"])
    now = api.send("patch", path, 200, {"private": True})  # as a form, where an absent box is usually false
    assert now == {"private": True, "confidential": True, "members": ["analyst", "viewer"]}
    assert (owner.rows("bills/"), len(viewer.rows("bills/", private="true"))) == ([], 1)
    assert "members" in api.patch(path, 400, members=["nobody"])["errors"]


def test_only_its_keeper_deletes_a_bill(office, api, bill):
    office.start(bill)
    Script(office, office.member(Role.ANALYST, "other")).delete(f"bills/{bill.pk}/", 403)
    told = api.get(f"bills/{bill.pk}/inventory/")
    assert "1 run" in told["contents"]
    assert api.delete(f"bills/{bill.pk}/", 200)["contents"] == told["contents"]
    assert not Bill.objects.exists()


def test_an_amendment_is_written_edited_and_decided_but_never_from_an_old_version(office, api, bill):
    item = write(api, bill)
    path = f"bills/{bill.pk}/amendments/{item['id']}/"
    assert "60" in item["amendment"]["new_text"]
    assert api.send("post", f"{path}decide/", 200, {"status": "accepted", "version": 1})["version"] == 2
    assert "after you opened" in api.patch(path, 409, version=1, statement="Late.")["detail"]
    assert "version" in api.patch(path, 400, statement="Blind.")["errors"]
    assert api.patch(path, version=2, statement="It raises the fee.")["status"] == "accepted"
    edited = api.patch(path, version=3, text=DEARER.replace("60", "70"))
    assert (edited["status"], "70" in edited["amendment"]["new_text"]) == ("open", True)
    api.post(f"{path}comment/", text="Too dear?")
    assert api.rows(f"{path}history/")[-1]["text"] == "Too dear?"
    Script(office, office.member(Role.VIEWER)).patch(path, 403, version=4, statement="Mine.")
    assert "own words" in write(api, bill, 400, text=DEARER.replace("60", "40"))["detail"]
    assert "at" in write(api, bill, 400, at="s1.2", through="s1.1")["errors"]
    assert api.put(f"bills/{bill.pk}/wording/", chamber="uk")["chamber"] == "uk"
    assert api.get(path)["amendment"]["instruction"] != edited["amendment"]["instruction"]


@pytest.mark.slow
def test_a_package_is_mended_and_then_tested_once(office, api, bill):
    desk = f"bills/{bill.pk}"
    items = [write(api, bill)["id"], write(api, bill, kind="strike")["id"]]
    assert [(row["one"], row["other"]) for row in api.rows(f"{desk}/conflicts/")] == [(1, 2)]
    package = api.post(f"{desk}/packages/", 201, name="Ours", items=items)
    path, order = f"{desk}/packages/{package['id']}/", {"package": package["id"], "size": 12, "model": MODEL}
    assert "Change the package" in api.post(f"{desk}/retests/", 400, **order)["detail"]
    mended = api.patch(path, version=1, items=items[:1])
    assert (mended["name"], mended["conflicts"], mended["version"]) == ("Ours", [], 2)
    api.patch(path, 409, version=1, name="Theirs")
    assert [row["section"] for row in api.rows(f"{path}text/")] == ["s1"]

    assert api.post(f"{desk}/retests/estimate/", **order)["calls"]["fewest"] == 48
    retest = f"{desk}/retests/{api.twice(f'{desk}/retests/', **order)['id']}/"
    assert api.post(f"{retest}pause/")["status"] == "paused"
    api.post(f"{retest}resume/")
    office.work(Retest.objects.get())
    tested = api.get(retest)["confirmation"]
    assert tested["paired"] == 12
    assert api.get(path)["confirmation"] == tested
    assert api.rows(f"{desk}/amendments/", package=package["id"])[0]["amendment"]["confirmation"] == tested


def test_a_row_is_found_only_under_its_own_bill(office, api, bill):
    item, other = write(api, bill)["id"], office.bill(b"SEC. 1. BUSES.\nBuses shall be free.")
    api.get(f"bills/{other.pk}/amendments/{item}/", 404)
    api.post(f"bills/{other.pk}/retests/", 404, item=item)
    assert "items" in api.post(f"bills/{other.pk}/packages/", 400, name="Stray", items=[item])["errors"]
