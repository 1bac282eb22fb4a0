"""Pools, the library and people."""

from rest_framework.test import APIClient

from apps.accounts.models import Role
from apps.evidence.tasks import read_document
from apps.personas.models import Pool
from tests.api.calling import Script, upload
from tests.evidence import papers

LIST = "name,description,age\nNurse,You work nights.,30\nBaker,You rise early.,50\n"


def test_a_pool_is_previewed_imported_copied_and_exported(api, owner):
    def bring(who, path, status=200, text=LIST, **more):
        return who.post_files(path, status, tables=[upload("people.csv", text)], **more)

    new, before = {"name": "Town", "workspace": "office"}, Pool.objects.count()
    bring(api, "pools/import/", 403, **new)
    assert bring(owner, "pools/import/", preview=True, **new)["size"] == 2
    assert "row 2" in bring(owner, "pools/import/", 400, "name,description\nNurse,\n", **new)["detail"]
    assert Pool.objects.count() == before
    path = f"pools/{bring(owner, 'pools/import/', **new)['pool']}/"
    more = bring(owner, f"{path}import/", text="name,description\nPorter,You carry.\n", add=True)
    assert more["effect"] == "1 added, 0 replaced, 0 removed."
    assert [row["attributes"] for row in api.rows(f"{path}personas/", q="NIGHTS")] == [{"age": "30"}]
    assert b"Porter" in api.get(f"{path}file/")
    assert len(api.rows(f"{path}panel/", size=2)) == 2
    assert "only 3" in api.get(f"{path}panel/", 400, size=4)["detail"]
    copy = owner.post(f"{path}copy/", 201, workspace="office")
    assert (copy["slug"], copy["size"]) == ("town-2", 3)
    bring(owner, f"pools/{api.rows('pools/', slug='general')[0]['id']}/import/", 403)


def test_a_document_keeps_its_restriction_when_it_is_described(office, api):
    path = f"collections/{api.post('collections/', 201, name='Letters')['id']}/"
    files = [upload(name, papers.LETTER) for name in ("letter.txt", "copy.txt")]
    sent = api.post_files(f"{path}documents/", 201, documents=files, readers=["Baker"], published="2020")
    assert (len(sent["added"]), sent["copies"]) == (1, 1)
    read_document(sent["added"][0]["id"])
    document = f"documents/{sent['added'][0]['id']}/"
    before, after = api.get(document), api.patch(document, kind="official")
    assert (after["readers"], after["published"], after["title"]) == (["Baker"], "2020-01-01", "letter")
    assert after["credibility"]["score"] > before["credibility"]["score"]
    assert papers.SECRET in api.get(f"{path}search/", q="shops fee")["found"][0]["text"]
    record = upload("votes.csv", "subject,Reds,Blues\nFree buses,for,against\n")
    assert api.post_files(f"{path}votes/", 201, record=record)["voters"] == ["Blues", "Reds"]
    Script(office, office.member(Role.VIEWER)).delete(document, 403)
    api.delete(document)
    assert api.get(path)["size"] == 1


def test_an_owner_invites_and_sets_roles_but_cannot_leave_nobody_in_charge(api, owner, client):
    office = "workspaces/office"
    assert api.rows("workspaces/") == [{"slug": "office", "name": "Office", "role": "analyst"}]
    api.post(f"{office}/invitations/", 403, guest="Grace")
    invited = owner.post(f"{office}/invitations/", 201, guest="Grace", role="viewer")
    assert client.get(invited["link"]).status_code == 200
    assert "link" not in owner.rows(f"{office}/invitations/")[0]
    owner.delete(f"{office}/invitations/{invited['id']}/")
    assert client.get(invited["link"]).status_code == 404

    analyst, own = (f"{office}/members/{row['id']}/" for row in owner.rows(f"{office}/members/"))
    api.put(analyst, 403, role="owner")
    assert "needs an owner" in owner.delete(own, 400)["detail"]
    owner.put(analyst, role="owner")
    assert owner.put(own, role="viewer")["role"] == "viewer"
    api.delete(own)
    assert owner.rows("workspaces/") == []


def test_a_token_is_shown_once_and_can_be_revoked_only_by_its_holder(office, api, owner, client):
    client.force_login(office.analyst)
    made = client.post("/api/v1/tokens/", {"name": "Notebook"}).json()
    notebook = APIClient(headers={"Authorization": f"Token {made['token']}"})
    listed = notebook.get("/api/v1/tokens/")
    assert (made["token"] in listed.text, "no-store" in listed["Cache-Control"]) == (False, True)
    owner.delete(f"tokens/{made['id']}/", 404)
    api.delete(f"tokens/{made['id']}/")
    assert notebook.get("/api/v1/tokens/").status_code == 401
