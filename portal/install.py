"""Builds a checkout's .venv from the lock files. Nothing is installed yet: standard library only."""

import fcntl
import hashlib
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
VENV = ROOT / ".venv"


def install(lock_name: str) -> None:
    lock = ROOT / lock_name
    stamp = VENV / f"{lock_name}.installed"
    # The path counts too: an editable install breaks when the checkout moves.
    wanted = hashlib.sha256(lock.read_bytes() + bytes(ROOT)).hexdigest()
    if stamp.exists() and stamp.read_text() == wanted:
        return
    print("Installing Plenum's packages into .venv. This takes a few minutes, once.", file=sys.stderr)
    if not (VENV / "bin" / "pip").exists():
        run([sys.executable, "-m", "venv", str(VENV)], "On Debian or Ubuntu, install python3-venv.")
    pip = [str(VENV / "bin" / "python"), "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
    run([*pip, "--no-deps", "-r", str(lock), "-e", str(ROOT)], "Check the network and the free disk space.")
    stamp.write_text(wanted)


def run(command: list[str], advice: str) -> None:
    if subprocess.run(command, stdout=sys.stderr, check=False).returncode:
        sys.exit(f"The installation failed for the reason above. {advice}")


if __name__ == "__main__":
    with Path(__file__).open() as this_file:
        fcntl.flock(this_file, fcntl.LOCK_EX)  # two first commands must not install at once
        install("requirements.lock")
        if sys.argv[1:] == ["test"]:
            install("requirements-dev.lock")
