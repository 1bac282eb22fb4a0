"""From a model's name to a loaded engine: check the machine, download, quantise once, load."""

import hashlib
import re
import shutil
from importlib.metadata import version
from pathlib import Path

from filelock import FileLock, Timeout

from apps.llm.interface import Progress
from apps.llm.local import files
from apps.llm.local.engine import Engine, quantise
from apps.llm.local.resources import require_disk, require_memory

SMALL_WEIGHTS = 1_000_000_000
# Sizes as multiples of the downloaded 16-bit weights, measured on SmolLM2 and rounded up.
DISK_SHARE = {"Q4K": 0.35, "Q8_0": 0.6}
MEMORY_SHARE = 1.25
MEMORY_BASE = 500_000_000


def load(model: str, home: Path, progress: Progress) -> Engine:
    store = home / "models" / re.sub(r"[^\w-]+", "-", model).strip("-")[-120:]
    folder = files.find(model)
    store.parent.mkdir(parents=True, exist_ok=True)
    lock = FileLock(store.with_suffix(".lock"))
    try:
        lock.acquire(blocking=False)
    except Timeout:
        progress(f"Waiting for another process to prepare {model}")
        lock.acquire()
    try:
        return _load(model, folder or _fetch(model, store, progress), store, progress)
    finally:
        lock.release()


def check_memory(model: str, folder: Path) -> None:
    require_memory(model, _memory(files.weights_size(folder)))


def _fetch(model: str, store: Path, progress: Progress) -> Path:
    files.clear_abandoned(model)
    download = files.plan(model)
    require_memory(model, _memory(download.weights))
    require_disk(model, [(download.folder, download.missing), (store, _disk(download.weights))])
    return files.download(model, download.missing, progress)


def _load(model: str, folder: Path, store: Path, progress: Progress) -> Engine:
    check_memory(model, folder)
    weights = files.weights_size(folder)
    quantised = store / f"{_level(weights)}-{_fingerprint(folder)}"
    if quantised.exists():
        progress(f"Loading {model}")
        try:
            return Engine(folder, quantised)
        except ValueError:
            progress(f"The stored copy of {model} is damaged and will be made again")
    shutil.rmtree(store, ignore_errors=True)  # also what an older version or a killed process left
    require_disk(model, [(store, _disk(weights))])
    progress(f"Compressing {model}, which is needed only once")
    partial = store / "partial"
    partial.mkdir(parents=True)
    quantise(folder, _level(weights), partial)
    partial.rename(quantised)
    progress(f"Loading {model}")
    return Engine(folder, quantised)


def _level(weights: int) -> str:
    """Four bits are faster and need less memory; a very small model has no accuracy to spare for that."""
    return "Q8_0" if weights < SMALL_WEIGHTS else "Q4K"


def _memory(weights: int) -> int:
    return int(weights * MEMORY_SHARE) + MEMORY_BASE


def _disk(weights: int) -> int:
    return int(weights * DISK_SHARE[_level(weights)])


def _fingerprint(folder: Path) -> str:
    """Changes with the weights, and with the engine that wrote the quantised copy."""
    weights = sorted((p.name, p.stat().st_size, p.stat().st_mtime_ns) for p in folder.glob("*.safetensors"))
    return hashlib.sha256(repr((version("mistralrs"), str(folder), weights)).encode()).hexdigest()[:16]
