"""Checking, storing and fetching uploaded files."""

import contextlib
import hashlib
import shutil
import tempfile
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, TypeVar

from django.core.exceptions import ValidationError
from django.core.files import File
from django.core.files.storage import FileSystemStorage
from django.db.models.fields.files import FieldFile

from apps.accounts.outages import outage_behind
from apps.bills.models import ReadableFile
from apps.reader.limits import LARGEST_FILE, too_large

R = TypeVar("R", bound=ReadableFile)


class StorageError(Exception):
    """A failure to fetch a file from storage. It says nothing about the file itself."""


@contextlib.contextmanager
def on_disk(file: FieldFile) -> Iterator[Path]:
    """The reader needs a path, and a storage such as S3 has none."""
    if isinstance(file.storage, FileSystemStorage):
        yield Path(file.path)
        return
    with tempfile.NamedTemporaryFile() as copy:
        try:
            with file.storage.open(file.name or "") as stored:
                shutil.copyfileobj(stored, copy)
            copy.flush()
        except Exception as error:  # each backend has errors of its own
            if outage_behind(error):
                raise
            raise StorageError("The file could not be fetched from storage. Read it again later.") from error
        yield Path(copy.name)


def size_of(file: FieldFile) -> int:
    """0 if the storage cannot say. Reading the file then reports why."""
    try:
        return file.size
    except Exception:  # each backend has errors of its own
        return 0


def check_file(file: "File[Any]") -> None:
    if not file.size:
        raise ValidationError({"file": "This file is empty."})
    if file.size > LARGEST_FILE:
        raise ValidationError({"file": too_large(file.size)})
    # A name from a disk may hold bytes that are not text.
    file.name = (file.name or "Untitled").encode(errors="replace").decode()


def digest_of(file: "File[Any]") -> str:
    digest = hashlib.sha256()
    for chunk in file.chunks():
        digest.update(chunk)
    return digest.hexdigest()


@contextlib.contextmanager
def stored_ahead(files: "Mapping[R, File[Any]]") -> Iterator[None]:
    """Writes each new row's file before the transaction, which would hold up every other writer meanwhile.

    Afterwards it removes the files of rows that were not saved.
    """
    try:
        for row, file in files.items():
            row.file.save("file", file, save=False)
        yield
    finally:
        for row in files:
            if row._state.adding:
                row.file.delete(save=False)
