"""Writing files so that a crash leaves the old ones whole and nobody else's are replaced."""

import hashlib
import json
import os
import secrets
from collections.abc import Mapping, Sequence
from pathlib import Path

from fuzzynose.errors import InputError

AnyPath = str | os.PathLike[str]

MANIFEST = ".fuzzynose-files.json"
_MARKER_WINDOW = 1024


def user_path(path: AnyPath) -> Path:
    """With any ~ expanded. Path.expanduser would raise for a file named ~$book.xlsx."""
    return Path(os.path.expanduser(path))  # noqa: PTH111


def write_atomic(path: Path, text: str) -> None:
    """Replace `path` in one step, with UTF-8 and the line ends that `text` has."""
    _replace_all([(path, text)])


def _replace_all(files: Sequence[tuple[Path, str]]) -> None:
    """All are on the disk before the first replaces anything, so that a full disk changes nothing."""
    drafts = [path.with_name(f".{secrets.token_hex(8)}.tmp") for path, _ in files]
    try:
        for draft, (path, text) in zip(drafts, files, strict=True):
            path.parent.mkdir(parents=True, exist_ok=True)
            with draft.open("xb") as file:
                file.write(text.encode())
                file.flush()
                os.fsync(file.fileno())
        for draft, (path, _) in zip(drafts, files, strict=True):
            draft.replace(path)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from error
    finally:
        for draft in filter(os.path.exists, drafts):
            draft.unlink()


def require_replaceable(path: Path, marker: str) -> None:
    """Refuse an existing `path` unless it is empty or `marker` near its start shows that it is ours."""
    if path.is_dir():
        raise InputError(f"{path}: is a folder. Name a file.")
    if path.exists() and not (path.is_file() and _is_ours(path, marker)):
        raise InputError(f"{path}: exists, and this command did not write it. Choose another name.")


def _is_ours(path: Path, marker: str) -> bool:
    with path.open("rb") as file:
        start = file.read(_MARKER_WINDOW)
    return not start or marker.encode() in start


def write_folder(folder: Path, files: Mapping[str, str]) -> None:
    """Make `folder` hold `files` (relative POSIX path to text) in place of those written there before.

    Unchanged files keep their time stamps. A file that the user made or edited is never replaced or removed.
    """
    manifest = folder / MANIFEST
    written = _read_manifest(manifest)
    wanted = {name: _digest(text.encode()) for name, text in files.items()}
    found = {
        name: _digest((folder / name).read_bytes()) for name in wanted | written if (folder / name).exists()
    }
    ours = {name for name, digest in found.items() if digest in written.get(name, [])}
    changed = [name for name in wanted if found.get(name) != wanted[name]]
    for name in changed:
        if name in found and name not in ours:
            raise InputError(
                f"{folder / name}: was made or edited outside fuzzynose, and would be overwritten. "
                "Move it away, or choose another folder."
            )
    # Until the last file is in place the manifest vouches for old and new, so a killed run can be repeated.
    both = {name: [found[name]] for name in ours}
    for name, digest in wanted.items():
        both.setdefault(name, []).append(digest)
    _replace_all([(manifest, json.dumps(both)), *((folder / name, files[name]) for name in changed)])
    for name in ours - wanted.keys():
        (folder / name).unlink()
    write_atomic(manifest, json.dumps({name: [wanted[name]] for name in sorted(wanted)}, indent=1) + "\n")


def _read_manifest(path: Path) -> dict[str, list[str]]:
    if not path.exists():
        return {}
    try:
        entries = {name: list(digests) for name, digests in json.loads(path.read_bytes()).items()}
    except (ValueError, TypeError, AttributeError) as error:
        raise InputError(f"{path}: is damaged. Choose another folder, or empty this one.") from error
    root = path.parent.resolve()
    return {name: digests for name, digests in entries.items() if root in (root / name).resolve().parents}


def _digest(content: bytes) -> str:
    # Git may check a generated file out with other line ends; that is not an edit.
    return hashlib.sha256(content.replace(b"\r\n", b"\n")).hexdigest()[:16]
