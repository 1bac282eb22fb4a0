"""An imported chamber on the site, in the API, at the command line and in a plenary."""

import io
import re

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError, call_command
from django.urls import reverse

from apps.accounts.audit_words import sentence
from apps.accounts.models import AuditEntry, Role
from apps.chambers.models import Chamber
from apps.runs.plan import RunRequest, choose, plan_run
from apps.runs.results import result_json
from tests import panel
from tests.api.calling import Script
from tests.chambers import assembly
from tests.needs import real_data
from tests.procedures import members

FOREIGN = r"(?i)dutch|kamer|netherlands|minister|coalition|opposition|the government|the House"


def uploads(files):
    return [SimpleUploadedFile(*each) for each in files]


def run_command(*arguments):
    printed = io.StringIO()
    call_command("import_chamber", *map(str, arguments), stdout=printed)
    return printed.getvalue()


def sitting(seen):
    if members.kind(seen) == "advice":
        return {"reason": "We can live with it.", "advice": "leave to the members"}
    return members.debating(seen)


def test_a_curator_imports_on_the_site_and_a_second_press_changes_nothing(office, client):
    client.force_login(office.member(Role.CURATOR))

    def send(files=None, **more):
        given = {"tables": uploads(files or assembly.by_vote()), "name": "Assembly", **more}
        return client.post(reverse("chamber-import"), given | {"workspace": office.workspace.pk}, follow=True)

    page, again = send().text, send()
    chamber = Chamber.objects.get(workspace=office.workspace)
    assert again.redirect_chain == [(chamber.get_absolute_url(), 302)]
    assert all(words in page for words in ("Oak crossovers", "Pat Gaunt", "100.0%", "Measure 90 on"))
    (entry,) = AuditEntry.objects.filter(action__startswith="import")
    assert sentence(entry) == "curator imported the chamber “Assembly”"

    Chamber.objects.filter(pk=chamber.pk).update(quorum=12)
    assert "already a chamber “Assembly”" in send(as_at="2025-01-05").text
    assert "is no vote" in send([("a.csv", b"member,party,subject,vote\nA,B,C,D\n")], replace="on").text
    assert chamber.parties.count() == 3
    send(as_at="2025-01-05", replace="on")
    chamber.refresh_from_db()
    assert (chamber.parties.count(), chamber.legislators.count(), chamber.quorum) == (2, 18, 12)


def test_the_api_imports_a_committee_and_shows_its_members_and_record(office):
    given = {"name": "Rules", "workspace": "office", "members": assembly.NAMES[6:14], "majority": ["elm"]}
    Script(office).post_files("chambers/import/", 403, tables=uploads(assembly.by_vote()), **given)
    api = Script(office, office.member(Role.CURATOR))
    made = api.post_files("chambers/import/", 201, tables=uploads(assembly.by_vote()), **given)
    assert [(p["name"], p["seats"], p["coalition"]) for p in made["parties"]] == [
        ("Elm", 4, True),
        ("Oak", 4, False),
    ]
    assert made["report"]["test"]["all_votes"]["roll_calls"] == 28
    assert api.rows(f"chambers/{made['id']}/members/")[0] == {
        "name": "Pat Gaunt",
        "party": "Oak",
        "district": "",
        "bloc": "Oak",
    }
    assert api.get(f"chambers/{made['id']}/roll-calls/")["count"] == 90
    Script(office, office.member(Role.OWNER, "other", "elsewhere")).get(f"chambers/{made['id']}/", 404)


def test_the_command_replaces_an_import_but_not_a_curators_work(office, tmp_path):
    (path := tmp_path / "votes.csv").write_bytes(assembly.by_vote()[0].data)
    for _ in range(2):
        assert "18 seats in 3 voting blocs" in run_command(path, "--chamber", "assembly")
    Chamber.objects.get(slug="assembly").parties.filter(name="Elm").update(outlook="You love elms.")
    for slug, cause in (
        ("assembly", "add --replace"),
        ("sample-council", "ships with"),
        ("a b", "short name"),
    ):
        with pytest.raises(CommandError, match=cause):
            run_command(path, "--chamber", slug)
    assert "party alone" in run_command(path, "--chamber", "assembly", "--replace")


def test_a_bloc_keeps_its_members_and_record_when_renamed_moved_or_copied(office):
    chamber = assembly.imported()
    before = chamber.snapshot().roll_calls[0].tallies["p1"]
    chamber.parties.filter(name="Elm").update(name="Elms", place=9)
    copy = chamber.copy_to(office.workspace)
    chamber.delete()
    snapshot = copy.snapshot()
    assert (snapshot.parties[2].name, snapshot.roll_calls[0].tallies["p3"]) == ("Elms", before)
    assert copy.legislators.filter(bloc__name="Elms", bloc__chamber=copy).count() == 8


def test_a_bloc_cannot_be_given_a_members_name(office, client):
    chamber = assembly.imported(office.workspace)
    client.force_login(office.member(Role.CURATOR))
    path = reverse("admin:chambers_chamber_change", args=[chamber.pk])
    context = client.get(path).context
    formset = context["inline_admin_formsets"][0].formset
    forms = [context["adminform"].form, formset.management_form, *formset.forms]
    given = {f.html_name: f.value() for form in forms for f in form if f.value() not in (None, False)}
    given |= {f.html_name: 0 for form in forms for f in form if f.value() == 0 and f.value() is not False}
    assert "no person may speak" in client.post(path, given | {"parties-0-name": "Senator Quill"}).text
    assert client.post(path, given).status_code == 302
    assert "were edited" not in client.get(chamber.get_absolute_url()).text


@pytest.mark.slow
def test_blocs_sit_as_themselves_and_look_up_their_own_votes(office, standin):
    chamber = assembly.imported()
    Chamber.objects.filter(pk=chamber.pk).update(motions=1)
    standin.script = sitting
    settings = {"chamber": "assembly"}
    run = office.run(procedure="plenary", settings=settings)
    result = result_json(run)
    assert (result["seats"], run.job.failed) == ({"Elm": 8, "Oak crossovers": 4, "Oak mainstream": 6}, 0)
    assert result["house"]["roll_calls"] == []
    sent = "\n".join(seen.text for seen in standin.calls)
    assert re.findall(FOREIGN, sent) == []
    assert not any(name in sent for name in assembly.SURNAMES.split())

    _, subject, votes = assembly.roll_calls()[87]  # the latest on the employer fee
    elms = [votes[name] for name in assembly.NAMES[10:]]
    recalled = f"Roll call, 2025-03-29: Your members voted {elms.count('yea')} for and {elms.count('nay')}"
    told = {
        panel.persona(seen.text) for seen in standin.calls if f"{recalled} against: {subject}" in seen.text
    }
    assert told == {"Elm"}
    request = RunRequest("plenary", model="openai:test", settings=settings)
    estimate = plan_run(run.print.bill, choose(office.workspace, request)).estimate
    assert estimate.fewest_calls <= run.job.answered <= estimate.most_calls


@pytest.mark.full
def test_the_senate_sits_on_a_bill_from_the_united_states_and_no_senator_is_named(office, standin):
    run_command(*(p for p in real_data("rollcalls").iterdir() if p.suffix != ".md"), "--chamber", "senate")
    bill = office.bill()
    type(bill).objects.update(place="United States")
    bill.refresh_from_db()
    standin.script = sitting
    run = office.run(bill, procedure="plenary", pool="")
    assert (run.job.status, run.job.failed, sum(run.outcome.seats.values())) == ("finished", 0, 100)
    sent = "\n".join(seen.text for seen in standin.calls)
    assert "This chamber is: United States Senate" in sent
    assert re.findall(r"(?i)dutch|kamer|minister\b|coalition|leave to the House", sent) == []
    surnames = [
        each.name.partition(",")[0].split()[-1]
        for each in Chamber.objects.get(slug="senate").legislators.all()
    ]
    assert re.findall(rf"\b(?:{'|'.join(surnames)})\b", sent) == []
