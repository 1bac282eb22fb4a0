"""Checks on the paths a command is given, made before any work is done."""

import os
from pathlib import Path

from django.core.management.base import CommandError


def check_readable(path: Path) -> None:
    if not path.exists():
        raise CommandError(f"There is no file {path}.")
    if not path.is_file():
        raise CommandError(f"{path} is not a file.")
    if not os.access(path, os.R_OK):
        raise CommandError(f"You do not have permission to read {path}.")


def check_writable(path: Path) -> None:
    if path.is_dir():
        raise CommandError(f"{path} is a folder. Name a file to write.")
    if not path.parent.is_dir():
        raise CommandError(f"{path} cannot be written: there is no folder {path.parent}.")
    if not os.access(path if path.exists() else path.parent, os.W_OK):
        raise CommandError(f"You do not have permission to write {path}.")
