from io import StringIO

import pytest
from django.core.management import call_command

from portal import doctor
from rig.processes import plenum
from rig.servers import free_port


def test_it_names_what_is_missing_and_how_to_get_it(office, settings, tmp_path, monkeypatch):
    settings.LOCAL_MODEL = str(tmp_path)
    monkeypatch.setattr(doctor, "_imports", lambda module: module != "weasyprint")
    call_command("doctor", stdout=(out := StringIO()))
    lines = {line[9:23].strip(): line for line in out.getvalue().splitlines()}
    assert {name for name, line in lines.items() if line.startswith("ok")} == {
        "Data folder", "Database", "Redis", "Scans",
    }  # fmt: skip
    assert "install" in lines["PDFs"]
    assert "it has no config.json" in lines["Local model"]
    assert "ANTHROPIC_API_KEY" in lines["Hosted models"]
    assert "plenum serve" in lines["Workers"]


@pytest.mark.slow
def test_it_fails_when_the_database_and_redis_cannot_be_reached(tmp_path):
    port = free_port()
    closed = {
        "DATABASE_URL": f"postgres://a:hunter2@127.0.0.1:{port}/b",
        "REDIS_URL": f"redis://127.0.0.1:{port}",
    }
    done = plenum(tmp_path, "doctor", PLENUM_LOCAL_MODEL=str(tmp_path), **closed)
    assert (done.returncode, "mended: Database, Redis." in done.stderr) == (1, True), done.stderr
    assert "Check DATABASE_URL" in done.stdout
    assert "hunter2" not in done.stdout + done.stderr


def test_it_does_not_upgrade_an_older_database(office, monkeypatch):
    monkeypatch.setattr(doctor, "needs_migrating", lambda: True)
    monkeypatch.setattr(doctor, "prepare", pytest.fail)
    assert "take a backup" in next(each for each in doctor.examine() if each.subject == "Database").detail
