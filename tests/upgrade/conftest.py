"""Each release's backup, restored by the real command into an empty database and data folder."""

import gzip
import json
import os
import shutil
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from django.contrib.contenttypes.models import ContentType
from django.db import connection, connections
from rest_framework.test import APIClient

from rig.processes import plenum

RELEASES = sorted(path.parent for path in Path(__file__).parent.glob("*/backup.zip"))


class Restored:
    """`names` finds things in it, such as `names["runs"]["paused"]`. `expected` is what its release read."""

    def __init__(self, folder):
        self.names = json.loads((folder / "names.json").read_text())
        self.expected = json.loads(gzip.decompress((folder / "expected.json.gz").read_bytes()))

    def api(self, username="ada"):
        return APIClient(headers={"Authorization": f"Token {self.names['tokens'][username]}"})

    def get(self, path):
        response = self.api().get(f"/api/v1/{path}")
        assert response.status_code == 200, path
        return response


@pytest.fixture(scope="session")
def restore(tmp_path_factory, django_db_setup, django_db_blocker):
    """A function that restores a backup. It returns the data folder and, on PostgreSQL, the database."""

    def restore(backup, name):
        home, database, address = tmp_path_factory.mktemp(name), "", ""
        if connection.vendor == "postgresql":
            with django_db_blocker.unblock():
                database = create_database(name)
            address = urlsplit(os.environ["TEST_DATABASE_URL"])._replace(path=database).geturl()
        done = plenum(home, "restore", backup, DATABASE_URL=address)
        assert (done.returncode, done.stderr) == (0, "")
        return home, database

    return restore


@pytest.fixture(scope="session", params=RELEASES, ids=lambda folder: folder.name)
def restored_once(request, restore):
    """The release's folder, the data folder, and on PostgreSQL the database's name."""
    return request.param, *restore(request.param / "backup.zip", "restored")


@pytest.fixture
def restored(restored_once, tmp_path, settings, django_db_blocker):
    """Makes this process use a copy of its own of the restored site."""
    folder, original, template = restored_once
    home = shutil.copytree(original, tmp_path / "home")
    settings.MEDIA_ROOT, settings.SECRET_KEY = home / "files", (home / "secret-key").read_text()
    usual = connection.settings_dict["NAME"]
    with django_db_blocker.unblock():
        use_database(create_database("copy", template) if template else home / "plenum.sqlite3")
        yield Restored(folder)
        use_database(usual)


def create_database(ending, template="template0"):
    name = f"{connection.settings_dict['NAME']}_{ending}"
    with connection.cursor() as cursor:
        cursor.execute(f'DROP DATABASE IF EXISTS "{name}" WITH (FORCE)')
        cursor.execute(f'CREATE DATABASE "{name}" TEMPLATE "{template}"')
    return name


def use_database(name):
    """Every thread's connection shares these settings."""
    connections.close_all()
    connection.settings_dict["NAME"] = name
    ContentType.objects.clear_cache()
