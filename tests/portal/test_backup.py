import threading
import zipfile

import pytest

from rig.processes import Site, plenum
from rig.servers import eventually
from tests import panel
from tests.needs import SAMPLE

pytestmark = pytest.mark.full


def test_a_backup_taken_mid_run_restores_into_an_empty_folder_and_the_run_resumes(tmp_path, standin):
    backup, taken = tmp_path / "backup.zip", threading.Event()

    def script(seen):
        if len(standin.calls) > 10:
            taken.wait(120)
        return panel.amending(seen)

    def finished(site):
        eventually(lambda: site.api(path)["status"] == "finished")
        return site.api(f"{path}result/")

    standin.script = script
    with Site(tmp_path / "old", PLENUM_LEASE_SECONDS="4") as old:
        bill = old.api("bills/", {"text": SAMPLE.with_suffix(".txt").read_text()})
        eventually(lambda: old.api(f"bills/{bill['id']}/")["status"] == "ready")
        order = {
            "bill": bill["id"],
            "procedure": "quick",
            "model": "openai:test",
            "settings": {"concurrency": 1},
        }
        path = f"runs/{old.api('runs/', order)['id']}/"
        eventually(lambda: len(standin.calls) > 10)
        assert plenum(old.home, "backup", backup).returncode == 0
        taken.set()
        straight = finished(old)
    assert backup.stat().st_mode & 0o077 == 0
    assert "has data" in plenum(old.home, "restore", backup).stderr

    new, calls = Site(tmp_path / "new"), len(standin.calls)
    zipfile.ZipFile(wrong := tmp_path / "other.zip", "w").close()
    assert "is not a backup" in plenum(new.home, "restore", wrong).stderr
    assert "Restored" in (done := plenum(new.home, "restore", backup)).stdout, done.stderr
    new.token = old.token
    with new:
        assert finished(new) == straight
    assert len(standin.calls) - calls == calls - 10
    for name in ("secret-key", *(each.relative_to(old.home) for each in old.home.glob("files/*/*"))):
        assert (new.home / name).read_bytes() == (old.home / name).read_bytes()
