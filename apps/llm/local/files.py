"""Finds a model's files on this machine or in the Hugging Face cache, and downloads them if they are missing.

A model is a GGUF file or a folder of safetensors. On the hub they are OWNER/REPOSITORY/FILE.gguf and
OWNER/REPOSITORY.
"""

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


def is_gguf(model: str) -> bool:
    return model.lower().endswith(".gguf")


def find(model: str) -> Path | None:
    """The model's file or folder, if all of it is on this machine. Uses no network."""
    path = Path(os.path.expanduser(model))  # noqa: PTH111 (Path.expanduser raises on an unknown user)
    if path.is_file():
        return path.resolve()
    if path.is_dir():
        require_complete(model, path)
        return path.resolve()
    repository, wanted = _on_the_hub(model)
    try:
        folder = Path(snapshot_download(repository, allow_patterns=wanted, local_files_only=True))
    except errors.HFValidationError:
        raise BlockedError(
            f"The local model “{model}” is not a file, a folder or a Hugging Face id."
        ) from None
    except errors.LocalEntryNotFoundError:
        return None
    if is_gguf(model):
        return folder / wanted[0] if (folder / wanted[0]).exists() else None
    return None if _lacking(folder) else folder


def _on_the_hub(model: str) -> tuple[str, list[str]]:
    """Its repository, and the patterns of the files that are needed from there."""
    if not is_gguf(model):
        return model, NEEDED
    if model.count("/") < 2:
        raise BlockedError(
            f"There is no file “{model}”. One on Hugging Face is named like OWNER/REPOSITORY/FILE.gguf."
        )
    owner, repository, file = model.split("/", 2)
    return f"{owner}/{repository}", [file]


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
    repository, wanted = _on_the_hub(model)
    with _hub_errors(model):
        files = snapshot_download(repository, allow_patterns=wanted, dry_run=True)
    weights = [file for file in files if file.filename.endswith(".safetensors") or is_gguf(file.filename)]
    if not weights and is_gguf(model):
        raise BlockedError(f"{repository} has no file “{wanted[0]}”.")
    if not weights:
        raise BlockedError(
            f"{model} has no safetensors weights. If it has GGUF files, name one, like {model}/FILE.gguf."
        )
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
    repository, wanted = _on_the_hub(model)
    with _hub_errors(model):
        folder = Path(snapshot_download(repository, allow_patterns=wanted, tqdm_class=Meter))
    if is_gguf(model):
        return folder / wanted[0]
    require_complete(model, folder)
    return folder


def clear_abandoned(model: str) -> None:
    """The hub neither resumes nor removes what a killed download left behind."""
    repository, _ = _on_the_hub(model)
    blobs = Path(constants.HF_HUB_CACHE) / f"models--{repository.replace('/', '--')}" / "blobs"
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
            "or set PLENUM_LOCAL_MODEL to a copy of the model on this machine."
        ) from None
