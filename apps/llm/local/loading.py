"""From a model's name to a loaded engine: check the machine, download, convert once if need be, load."""

import hashlib
import re
import shutil
from pathlib import Path

from filelock import FileLock, Timeout
from gguf import GGMLQuantizationType as Precision

from apps.llm.interface import Progress
from apps.llm.local import files
from apps.llm.local.conversion import convert
from apps.llm.local.engine import Engine
from apps.llm.local.resources import require_disk, require_memory

SMALL_WEIGHTS = 1_000_000_000  # bytes
# The converted file's size, as a share of the 16-bit weights. Measured on SmolLM2 and rounded up.
CONVERTED_SHARE = {Precision.Q4_0: 0.32, Precision.Q8_0: 0.55}
# The engine keeps a rearranged copy of the file in memory, and beside it the prompts that it has read.
MEMORY_SHARE = 1.5
MEMORY_BASE = 2_000_000_000
CONVERSION = 1  # raise it when `convert` would write a different file


def load(model: str, window: int, home: Path, progress: Progress) -> Engine:
    store = home / "models" / re.sub(r"[^\w-]+", "-", model).strip("-")[-120:]
    source = files.find(model)
    store.parent.mkdir(parents=True, exist_ok=True)
    lock = FileLock(store.with_suffix(".lock"))
    try:
        lock.acquire(blocking=False)
    except Timeout:
        progress(f"Waiting for another process to prepare {model}")
        lock.acquire()
    try:
        return _load(model, window, source or _fetch(model, store, progress), store, progress)
    finally:
        lock.release()


def check_memory(model: str, source: Path) -> None:
    size = source.stat().st_size if source.is_file() else _converted_size(files.weights_size(source))
    require_memory(model, _memory(size))


def _fetch(model: str, store: Path, progress: Progress) -> Path:
    files.clear_abandoned(model)
    download = files.plan(model)
    converted = 0 if files.is_gguf(model) else _converted_size(download.weights)
    require_memory(model, _memory(converted or download.weights))
    require_disk(model, [(download.folder, download.missing), (store, converted)])
    return files.download(model, download.missing, progress)


def _load(model: str, window: int, source: Path, store: Path, progress: Progress) -> Engine:
    check_memory(model, source)
    if source.is_file():
        progress(f"Loading {model}")
        return Engine(source, window)
    weights = files.weights_size(source)
    converted = store / f"{_precision(weights).name}-{_fingerprint(source)}.gguf"
    if converted.exists():
        progress(f"Loading {model}")
        try:
            return Engine(converted, window)
        except (ValueError, RuntimeError):
            progress(f"The stored copy of {model} is damaged and will be made again")
    shutil.rmtree(store, ignore_errors=True)  # also what an older version or a killed process left
    require_disk(model, [(store, _converted_size(weights))])
    store.mkdir(parents=True)
    partial = store / "partial"
    convert(
        source,
        _precision(weights),
        partial,
        lambda share: progress(f"Compressing {model}, which is needed only once: {share}"),
    )
    partial.rename(converted)
    progress(f"Loading {model}")
    return Engine(converted, window)


def _precision(weights: int) -> Precision:
    """Four bits are faster and need less memory; a very small model has no accuracy to spare for that."""
    return Precision.Q8_0 if weights < SMALL_WEIGHTS else Precision.Q4_0


def _converted_size(weights: int) -> int:
    return int(weights * CONVERTED_SHARE[_precision(weights)])


def _memory(file_size: int) -> int:
    return int(file_size * MEMORY_SHARE) + MEMORY_BASE


def _fingerprint(folder: Path) -> str:
    """Changes with the weights, and with the way that they are converted."""
    weights = sorted((p.name, p.stat().st_size, p.stat().st_mtime_ns) for p in folder.glob("*.safetensors"))
    return hashlib.sha256(repr((CONVERSION, str(folder), weights)).encode()).hexdigest()[:16]
