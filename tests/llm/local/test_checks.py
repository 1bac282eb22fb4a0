"""What is checked before a model is loaded: its files, the hub, memory and disk."""

import os
import shutil
from types import SimpleNamespace

import httpx2
import pytest
from huggingface_hub import constants, errors

from apps.llm.interface import BlockedError, TransientError
from apps.llm.local import files, resources

GB = 10**9
COMMIT = "a" * 40
MODEL = {"config.json": "{}", "tokenizer.json": "{}", "model.safetensors": "weights"}


def write(folder, contents):
    folder.mkdir(parents=True, exist_ok=True)
    for name, text in contents.items():
        (folder / name).write_text(str(text))
    return folder


@pytest.fixture
def cached(tmp_path, monkeypatch):
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path))
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)
    return write(tmp_path / "models--maker--small" / "refs", {"main": COMMIT}).parent


def test_a_downloaded_model_is_found_without_the_network(cached):
    snapshot = write(cached / "snapshots" / COMMIT, MODEL)
    assert files.find("maker/small") == snapshot
    assert files.find("maker/other") is None


def test_a_gguf_file_on_the_hub_is_named_by_its_repository_and_its_name(cached):
    snapshot = write(cached / "snapshots" / COMMIT, {"q4.gguf": "weights"})
    assert files.find("maker/small/q4.gguf") == snapshot / "q4.gguf"
    assert files.find("maker/small/q8.gguf") is None
    with pytest.raises(BlockedError, match="There is no file"):
        files.find("q4.gguf")


def test_an_interrupted_download_is_not_taken_for_the_model(cached):
    write(cached / "snapshots" / COMMIT, {"config.json": "{}", "tokenizer.json": "{}"})
    assert files.find("maker/small") is None


def test_only_abandoned_parts_of_a_download_are_cleared(cached):
    blobs = write(cached / "blobs", {"old.incomplete": "", "new.incomplete": "", "whole": ""})
    for name in ("old.incomplete", "whole"):
        os.utime(blobs / name, (0, 0))
    files.clear_abandoned("maker/small")
    assert {path.name for path in blobs.iterdir()} == {"new.incomplete", "whole"}


def test_a_folder_is_told_what_it_lacks(tmp_path):
    index = '{"weight_map": {"a": "model-1.safetensors", "b": "model-2.safetensors"}}'
    write(tmp_path, {"config.json": "{}", "model.safetensors.index.json": index, "model-1.safetensors": ""})
    with pytest.raises(BlockedError, match=r"no tokenizer\.json or model-2\.safetensors"):
        files.find(str(tmp_path))


def test_a_mistyped_folder_is_not_looked_up_on_the_hub(tmp_path):
    with pytest.raises(BlockedError, match="not a file, a folder or"):
        files.find(str(tmp_path / "missing"))


NOT_FOUND = httpx2.Response(404, request=httpx2.Request("GET", "http://127.0.0.1/"))


@pytest.mark.parametrize(
    ("error", "kind", "advice"),
    [
        (errors.RepositoryNotFoundError("none", response=NOT_FOUND), BlockedError, "Check the id"),
        (httpx2.ConnectError("no route"), TransientError, "Check the connection"),
    ],
)
def test_a_failed_download_says_what_to_do(monkeypatch, error, kind, advice):
    def fail(*_, **__):
        raise error

    monkeypatch.setattr(files, "snapshot_download", fail)
    with pytest.raises(kind, match=advice):
        files.plan("maker/small")


def test_needs_on_one_disk_are_added_together(tmp_path, monkeypatch):
    monkeypatch.setattr(shutil, "disk_usage", lambda path: SimpleNamespace(free=4 * GB))
    resources.require_disk("small", [(tmp_path / "hub", 3 * GB)])
    with pytest.raises(BlockedError, match=r"5\.0 GB of disk space .* 4\.0 GB is free"):
        resources.require_disk("small", [(tmp_path / "hub", 3 * GB), (tmp_path / "home" / "models", 2 * GB)])


def test_a_control_groups_limit_counts_as_the_machines(monkeypatch):
    monkeypatch.setattr(resources, "cgroup_headroom", lambda: [GB // 10])
    with pytest.raises(BlockedError, match=r"0\.20 GB of free memory and this machine has 0\.10 GB"):
        resources.require_memory("small", GB // 5)


def test_a_version_2_limit_is_found_on_a_parent_group_and_file_cache_counts_as_free(tmp_path):
    stat = "anon 400\nactive_file 50\ninactive_file 150"
    write(tmp_path, {"membership": "0::/pod/worker\n"})
    write(tmp_path / "pod", {"memory.max": 1000, "memory.current": 600, "memory.stat": stat})
    write(tmp_path / "pod" / "worker", {"memory.max": "max", "memory.current": 600, "memory.stat": stat})
    assert list(resources.cgroup_headroom(tmp_path / "membership", tmp_path)) == [600]


def test_a_version_1_limit_is_found_where_a_container_shows_it(tmp_path):
    write(tmp_path, {"membership": "5:cpu:/other\n4:memory:/docker/abc\n"})
    group = {"memory.limit_in_bytes": 900, "memory.usage_in_bytes": 600, "memory.stat": "total_active_file 5"}
    write(tmp_path / "memory", group)
    assert list(resources.cgroup_headroom(tmp_path / "membership", tmp_path)) == [305]
