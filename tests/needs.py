"""What a test needs from the machine. A lack skips the test, except under CI, where it fails."""

import os
import shutil
from pathlib import Path

import pytest

from rig.servers import postgres_programs

ROOT = Path(__file__).resolve().parent.parent
SHARED = ROOT.parent / "shared"
SAMPLE = ROOT / "fixtures" / "sample" / "sample-bill.pdf"


def unavailable(reason):
    if os.environ.get("CI"):
        pytest.fail(reason)
    pytest.skip(reason)


def real_data(name):
    path = SHARED / name
    if not path.exists():
        unavailable(f"{name} belongs to its publisher and is not in ../shared")
    return path


def real_bill(name):
    return real_data(f"bills/{name}")


def chromium():
    return (
        shutil.which("chromium")
        or shutil.which("chromium-browser")
        or unavailable("Chromium is not installed")
    )


def libreoffice():
    return shutil.which("soffice") or unavailable("LibreOffice is not installed")


def servers():
    if not (postgres_programs() and shutil.which("redis-server")):
        unavailable("PostgreSQL or Redis is not installed")


def nginx():
    return shutil.which("nginx", path=f"{os.defpath}:/usr/sbin") or unavailable("nginx is not installed")
