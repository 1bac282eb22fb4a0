"""An audit entry that a release wrote still reads right after its subject's model has been renamed."""

import json
from pathlib import Path
from zipfile import ZipFile

import pytest

from apps.accounts.audit_words import sentence
from apps.accounts.models import AuditEntry
from apps.chambers.models import Chamber

FIRST_RELEASE = Path(__file__).parent / "0.1.0" / "backup.zip"


def first_row(backup, table):
    columns = json.loads(backup.read("plenum.json"))["tables"][table]
    line = backup.read(f"tables/{table}.jsonl").splitlines()[0]
    return dict(zip(columns, json.loads(line), strict=True))


@pytest.fixture(scope="module")
def restored_once(restore, tmp_path_factory):
    """The first release's backup, with one more entry: nobody had edited a chamber in it."""
    path = tmp_path_factory.mktemp("edited") / "backup.zip"
    with ZipFile(FIRST_RELEASE) as released, ZipFile(path, "w") as edited:
        entry = first_row(released, "accounts_auditentry") | {
            "id": 10_000,
            "actor_id": first_row(released, "accounts_user")["id"],
            "action": "change",
            "subject": f"chambers.assembly:{first_row(released, 'chambers_assembly')['id']}",
        }
        for name in released.namelist():
            content = released.read(name)
            if name == "tables/accounts_auditentry.jsonl":
                content += f"{json.dumps(list(entry.values()))}\n".encode()
            edited.writestr(name, content)
    return FIRST_RELEASE.parent, *restore(path, "edited")


@pytest.mark.slow
def test_an_entry_about_an_assembly_now_names_the_chamber(restored):
    entry, chamber = AuditEntry.objects.get(pk=10_000), Chamber.objects.earliest("pk")
    assert entry.subject == f"chambers.chamber:{chamber.pk}"
    assert sentence(entry) == f"ada changed the chamber “{chamber.name}”"
