"""Whatever a panel does, a finished run's package stands together, and every export can be made of it."""

import importlib
import io
import json
from random import Random

import docx
import pymupdf
import pytest
from django.db import connection
from django.db.migrations.loader import MigrationLoader
from django.urls import reverse

from apps.amendments.anchors import PrintText
from apps.amendments.clashes import clashes_in
from apps.amendments.marking import marked
from apps.desk.bundle import Bundle
from apps.exports.kinds import ExportKind
from apps.journal.interface import JobFailedError
from apps.runs.models import Run
from tests import panel
from tests.amendments.test_packages import BILL
from tests.desk.desk import Desk
from tests.exports.exporting import exported, squeezed, text_of
from tests.procedures import scripts

PRINTED, AGREED = "The fee for a permit is $15 a month.", "Nobody shall pay for parking at night."
ONE_SENTENCE = f"SEC. 1. FEES.\n{PRINTED}\n"
ODD = "Łódź 東京 🚌 <b>&amp; =SUM(A1) \\ \ufffe {{ x }} “open"


def unruly(name, seed, failures=0.0):
    """Drafters strike, add and rewrite at random, and raters go along."""

    def script(seen):
        dice, fields = Random(f"{seed}/{seen.text}"), seen.schema["properties"]
        if dice.random() < failures:
            return {}
        if "new_text" not in fields:
            reply = scripts.SCRIPTS[name](seen)
            return reply | {"reason": ODD} if "reason" in fields else reply
        if "needs" in fields:
            return {
                "reason": ODD,
                "needs": dice.choice(["rewrite", "strike"]),
                "new_text": f"It follows. {ODD}",
            }
        return {
            "reason": ODD,
            "passage": dice.choice(list(panel.passages(seen.text))[:3]),
            "action": dice.choice(["strike", "add_after", "add_after", "rewrite"]),
            "new_text": f"Rule {dice.randrange(10**6)} applies. {ODD}",
        }

    return script


@pytest.mark.slow
@pytest.mark.parametrize("name", scripts.SCRIPTS)
def test_no_procedure_hands_over_a_package_that_clashes(office, standin, name):
    amended = 0
    for content in (ONE_SENTENCE, BILL):
        run = scripts.start(office, name, office.bill(content.encode()))
        text = PrintText(run.print.read_sections())
        for seed in range(12):
            try:
                outcome = scripts.offline(run, unruly(name, seed, failures=seed % 2 / 20), seed)
            except JobFailedError:
                continue
            package = [each.alteration for each in outcome.amendments if not each.set_aside]
            assert not clashes_in(text, package), seed
            amended += bool(package)
    assert amended > 8


@pytest.mark.slow
@pytest.mark.parametrize("question", [False, True])
@pytest.mark.parametrize("name", scripts.SCRIPTS)
def test_every_export_is_made_of_an_unruly_run_with_failed_calls(office, standin, name, question):
    standin.script = unruly(name, 1, failures=0.1)
    bill = office.bill(b"Should parking be free?" if question else BILL.encode(), question=question)
    run = office.work(scripts.start(office, name, bill))
    for kind in ExportKind:
        assert exported(office, run, kind, typesetter=lambda document: document.html.encode())


def replacing(seen):
    """The first round adds a sentence, and the second strikes the printed one."""
    if panel.kind(seen) == "note" or panel.harmed(seen.text):
        return panel.amending(seen)
    if panel.kind(seen) != "propose":
        liked = panel.proposal(seen.text) or (AGREED in seen.text and not panel.passages(seen.text))
        return {"reason": "It suits me.", "rating": 0.3 if liked else -0.5}
    action = "strike" if AGREED in seen.text else "add_after"
    return {"reason": "It is fairer.", "passage": "P1", "action": action, "new_text": AGREED}


def replaced(office, standin):
    standin.script, desk = replacing, Desk(office, ONE_SENTENCE)
    return desk, office.work(scripts.start(office, "consensus", desk.bill, max_rounds=2, confirmers=12))


def as_amended(subject):
    bundle = Bundle.of(subject)
    return [row.after for row in marked(bundle.text.sections["s1"], bundle.alterations) if row.after]


@pytest.mark.slow
def test_a_section_whose_only_sentence_gives_way_to_another_has_one_amendment(office, standin):
    _, run = replaced(office, standin)
    (amendment,) = run.outcome.amendments
    assert (amendment.verdict, len(amendment.sources)) == ("confirmed", 2)
    assert as_amended(run) == ["SEC. 1. FEES.", AGREED]
    assert squeezed("Take forward amendment 1") in text_of(
        pymupdf.open(stream=exported(office, run, "memo.pdf"))[0]
    )


@pytest.fixture
def stored_with_a_clash(office, standin, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr("apps.amendments.net_changes._with_replacement", lambda section, lines: lines)
        desk, run = replaced(office, standin)
    assert Bundle.of(run).conflicts
    return desk, run


def migrated(run):
    models = MigrationLoader(connection).project_state().apps
    importlib.import_module("apps.desk.migrations.0002_replaced_sections").mend(models, None)
    return Run.objects.get(pk=run.pk)


@pytest.mark.slow
@pytest.mark.parametrize("on_the_desk_already", [False, True])
def test_a_run_stored_with_a_clash_is_mended_and_keeps_its_text_and_its_tests(
    office, stored_with_a_clash, on_the_desk_already
):
    desk, old = stored_with_a_clash
    if on_the_desk_already:
        desk.client.post(reverse("to-desk", args=[old.pk]))
    run = migrated(old)
    desk.client.post(reverse("to-desk", args=[run.pk]))
    tests = [each.confirmation for each in old.outcome.amendments]
    for subject in (run, desk.package(*desk.bill.items.all())):
        bundle, files = Bundle.of(subject), {kind: exported(office, subject, kind) for kind in ExportKind}
        assert as_amended(subject) == ["SEC. 1. FEES.", AGREED]
        assert [each.amendment.confirmation for each in bundle.entries] == tests
        assert bundle.score.current.confirmation == old.outcome.package
        assert docx.Document(io.BytesIO(files[ExportKind.WORD])).paragraphs[0].text == "SEC. 1. FEES."
        assert json.loads(files[ExportKind.JSON])["amendments"][0]["instruction"] == (
            f'In section 1, strike "{PRINTED}".'
        )
    assert "Amendments 1 and 2 go together" in desk.page(run)
    assert migrated(run).outcome == run.outcome


@pytest.mark.slow
def test_a_strike_that_staff_chose_over_the_addition_stays_a_strike(office, stored_with_a_clash):
    desk, run = stored_with_a_clash
    desk.client.post(reverse("to-desk", args=[run.pk]))
    package = desk.package(desk.bill.items.first())
    migrated(run)
    assert as_amended(package) == []
