"""The data folder, which lies outside the source tree, and the secret key kept in it."""

import os
import secrets
from pathlib import Path

from django.core.exceptions import ImproperlyConfigured
from filelock import FileLock

SHORTEST_KEY = 50


def open_home(given_key: str) -> tuple[Path, str]:
    """The folder and its secret key, both made on first use."""
    if 0 < len(given_key) < SHORTEST_KEY:
        raise ImproperlyConfigured(f"PLENUM_SECRET_KEY must have at least {SHORTEST_KEY} characters.")
    data = Path(os.environ.get("XDG_DATA_HOME") or "~/.local/share")
    home = Path(os.environ.get("PLENUM_HOME") or data / "plenum").expanduser().resolve()
    key = home / "secret-key"
    try:
        home.mkdir(mode=0o700, parents=True, exist_ok=True)
        if given_key:
            return home, given_key
        with FileLock(home / "secret-key.lock"):
            if not key.exists() or not key.stat().st_size:
                key.touch(mode=0o600)
                key.write_text(secrets.token_urlsafe(50))
            return home, key.read_text().strip()
    except OSError as error:
        raise ImproperlyConfigured(
            f"The data folder {home} cannot be used: {error.strerror}. Set PLENUM_HOME to another folder."
        ) from error
