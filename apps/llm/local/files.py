"""Finds a model's files in a folder or in the Hugging Face cache, and downloads them if they are missing."""

import json
import os
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from huggingface_hub import constants, errors, snapshot_download
from huggingface_hub.utils import tqdm  # type: ignore[attr-defined]

from apps.llm.interface import BlockedError, Progress, TransientError
from apps.llm.local.resources import gigabytes

NEEDED = [
    "config.json",
    "generation_config.json",
    "tokenizer.json",
    "tokenizer_config.json",
    "chat_template.jinja",
    "chat_template.json",
    "model*.safetensors",
    "model.safetensors.index.json",
]
ABANDONED_SECONDS = 600


@dataclass(frozen=True, slots=True)
class Download:
    """What fetching a model would take: where it goes, and how large it is."""

    folder: Path
    weights: int  # bytes, whether already here or not
    missing: int


def find(model: str) -> Path | None:
    """The model's folder if all of it is on this machine. Uses no network."""
    folder = Path(os.path.expanduser(model))  # noqa: PTH111 (Path.expanduser raises on an unknown user)
    if folder.is_dir():
        require_complete(model, folder)
        return folder.resolve()
    try:
        folder = Path(snapshot_download(model, allow_patterns=NEEDED, local_files_only=True))
    except errors.HFValidationError:
        raise BlockedError(f"The local model “{model}” is neither a folder nor a Hugging Face id.") from None
    except errors.LocalEntryNotFoundError:
        return None
    return None if _lacking(folder) else folder


def require_complete(model: str, folder: Path) -> None:
    if lacking := _lacking(folder):
        raise BlockedError(f"{model} cannot be used as the local model: it has no {' or '.join(lacking)}.")


def _lacking(folder: Path) -> list[str]:
    names = ["config.json", "tokenizer.json", "*.safetensors"]
    index = folder / "model.safetensors.index.json"
    if index.exists():
        names += sorted(set(json.loads(index.read_text())["weight_map"].values()))
    return [name for name in names if not any(path.exists() for path in folder.glob(name))]


def weights_size(folder: Path) -> int:
    return sum(path.stat().st_size for path in folder.glob("*.safetensors"))


def plan(model: str) -> Download:
    with _hub_errors(model):
        files = snapshot_download(model, allow_patterns=NEEDED, dry_run=True)
    weights = [file for file in files if file.filename.endswith(".safetensors")]
    if not weights:
        raise BlockedError(f"{model} cannot be used as the local model: it has no safetensors weights.")
    return Download(
        folder=Path(constants.HF_HUB_CACHE),
        weights=sum(file.file_size or 0 for file in weights),
        missing=sum(file.file_size or 0 for file in files if file.will_download),
    )


def download(model: str, size: int, progress: Progress) -> Path:
    def report(done: float) -> None:
        progress(f"Downloading {model}: {gigabytes(min(done, size))} of {gigabytes(size)} GB")

    class Meter(tqdm):
        def __init__(self, *args: Any, **options: Any) -> None:
            # The hub also opens bars for files and for bytes on the wire.
            self.counts_disk = options.get("unit") == "B" and "transfer" not in options.get("name", "")
            self.done = 0.0
            super().__init__(*args, **options | {"disable": True})  # type: ignore[no-untyped-call]

        def update(self, n: float | None = 1) -> None:
            if self.counts_disk:
                self.done += n or 0
                report(self.done)

    report(0)
    with _hub_errors(model):
        folder = Path(snapshot_download(model, allow_patterns=NEEDED, tqdm_class=Meter))
    require_complete(model, folder)
    return folder


def clear_abandoned(model: str) -> None:
    """The hub neither resumes nor removes what a killed download left behind."""
    blobs = Path(constants.HF_HUB_CACHE) / f"models--{model.replace('/', '--')}" / "blobs"
    for part in blobs.glob("*.incomplete"):
        if time.time() - part.stat().st_mtime > ABANDONED_SECONDS:
            part.unlink(missing_ok=True)


@contextmanager
def _hub_errors(model: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:
        # The hub wraps some answers in an error of its own.
        response = getattr(error, "response", None) or getattr(error.__cause__, "response", None)
        if getattr(response, "status_code", None) in (401, 403, 404):
            raise BlockedError(
                f"Hugging Face has no model “{model}” that this machine may download. Check the id; "
                "a private or gated model needs HF_TOKEN."
            ) from None
        cause = error.__cause__ or error
        if isinstance(cause, PermissionError | errors.OfflineModeIsEnabled):
            raise BlockedError(f"{model} could not be downloaded: {cause}") from None
        raise TransientError(
            f"{model} could not be downloaded from Hugging Face ({cause}). Check the connection, "
            "or set PLENUM_LOCAL_MODEL to a folder that holds the model."
        ) from None
