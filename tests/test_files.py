import errno
import os

import pytest

from fuzzynose.errors import InputError
from fuzzynose.files import MANIFEST, write_atomic, write_folder


def contents(folder):
    return {
        p.relative_to(folder).as_posix(): p.read_text()
        for p in folder.rglob("*")
        if p.is_file() and p.name != MANIFEST
    }


def fill_disk_after(monkeypatch, writes):
    left = iter(range(writes))

    def fsync(_):
        if next(left, None) is None:
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    monkeypatch.setattr(os, "fsync", fsync)


def test_a_full_disk_leaves_the_old_file_whole_and_is_named(tmp_path, monkeypatch):
    write_atomic(tmp_path / "a", "old")
    fill_disk_after(monkeypatch, 0)
    with pytest.raises(OSError, match=r"No space.*/a"):
        write_atomic(tmp_path / "a", "new")
    assert contents(tmp_path) == {"a": "old"}


@pytest.mark.parametrize("writes", range(3))
def test_a_full_disk_leaves_a_folder_all_old(tmp_path, monkeypatch, writes):
    write_folder(tmp_path, {"a": "1", "src/b": "1"})
    with monkeypatch.context() as patch:
        fill_disk_after(patch, writes)
        with pytest.raises(OSError, match="No space"):
            write_folder(tmp_path, {"a": "2", "src/b": "2"})
    assert contents(tmp_path) == {"a": "1", "src/b": "1"}


@pytest.mark.parametrize("renames", range(4))
def test_a_run_killed_part_way_can_be_followed_by_any_other(tmp_path, monkeypatch, renames):
    write_folder(tmp_path, {"a": "1", "src/b": "1"})
    left, rename = iter(range(renames)), os.replace

    def replace(*paths):
        if next(left, None) is None:
            raise KeyboardInterrupt
        rename(*paths)

    with monkeypatch.context() as patch:
        patch.setattr(os, "replace", replace)
        with pytest.raises(KeyboardInterrupt):
            write_folder(tmp_path, {"a": "2", "src/b": "2"})
    write_folder(tmp_path, {"a": "3", "c": "3"})
    assert contents(tmp_path) == {"a": "3", "c": "3"}


def test_only_its_own_files_are_replaced_or_removed(tmp_path):
    write_folder(tmp_path, {"same": "1", "stale": "1", "edited": "1"})
    (tmp_path / "edited").write_text("mine")
    (tmp_path / "other").write_text("mine")
    stamp = (tmp_path / "same").stat()
    with pytest.raises(InputError, match="other"):
        write_folder(tmp_path, {"same": "2", "other": "2"})
    write_folder(tmp_path, {"same": "1"})
    assert contents(tmp_path) == {"same": "1", "edited": "mine", "other": "mine"}
    assert (tmp_path / "same").stat().st_ino == stamp.st_ino
