"""Whether this machine has the memory and disk for a model."""

import shutil
from collections.abc import Iterator
from pathlib import Path

import psutil

from apps.llm.interface import BlockedError

ADVICE = "choose a smaller model, or set an API key for a hosted one"
# A limit, the use of it, and the key in memory.stat of the part that the kernel can take back.
CGROUP_V1 = ("memory.limit_in_bytes", "memory.usage_in_bytes", "total_{}_file")
CGROUP_V2 = ("memory.max", "memory.current", "{}_file")


def gigabytes(size: float) -> str:
    return f"{size / 1e9:.1f}" if size >= 1e9 else f"{size / 1e9:.2f}"


def free_memory() -> int:
    return min([psutil.virtual_memory().available, *cgroup_headroom()])


def usable_cores() -> int:
    """Physical ones, since a second thread on a core slows the engine, and only those that are allowed."""
    allowed = psutil.Process().cpu_affinity() if hasattr(psutil.Process, "cpu_affinity") else None
    physical = psutil.cpu_count(logical=False) or 1
    return min(physical, len(allowed)) if allowed else physical


def require_memory(model: str, needed: int) -> None:
    if (free := free_memory()) < needed:
        raise BlockedError(
            f"{model} needs about {gigabytes(needed)} GB of free memory and this machine has "
            f"{gigabytes(free)} GB. Close other programs, {ADVICE}."
        )


def require_disk(model: str, needs: list[tuple[Path, int]]) -> None:
    """Needs on the same disk are added together."""
    places = [(_nearest_existing(path), size) for path, size in needs if size]
    for place, _ in places:
        needed = sum(size for other, size in places if other.stat().st_dev == place.stat().st_dev)
        free = shutil.disk_usage(place).free
        if free < needed:
            raise BlockedError(
                f"{model} needs about {gigabytes(needed)} GB of disk space in {place} and "
                f"{gigabytes(free)} GB is free. Free some space, {ADVICE}."
            )


def _nearest_existing(path: Path) -> Path:
    return next(each for each in (path, *path.parents) if each.exists())


def cgroup_headroom(
    membership: Path = Path("/proc/self/cgroup"), mount: Path = Path("/sys/fs/cgroup")
) -> Iterator[int]:
    """The bytes left under each memory limit on this process's control group and those above it."""
    for line in membership.read_text().splitlines() if membership.exists() else ():
        _, controllers, name = line.split(":", 2)
        if controllers and "memory" not in controllers.split(","):
            continue
        if controllers:
            root = mount / "memory"
            limit, usage, cache = CGROUP_V1
        else:
            root = mount
            limit, usage, cache = CGROUP_V2
        group = Path(name.lstrip("/"))
        for folder in (root / level for level in (group, *group.parents)):
            try:
                left = int((folder / limit).read_text()) - int((folder / usage).read_text())
                stat = dict(row.split() for row in (folder / "memory.stat").read_text().splitlines())
            except (OSError, ValueError):
                continue  # no limit ("max"), or a level that a container does not show
            yield max(0, left + sum(int(stat.get(cache.format(k), 0)) for k in ("active", "inactive")))
