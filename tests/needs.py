"""What a test needs from the machine. A lack skips the test, except under CI, where it fails."""

import os
import shutil
from pathlib import Path

import pytest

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
