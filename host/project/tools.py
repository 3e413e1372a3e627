"""The outside programs that builds and simulators need: finding them, running them, and caching results."""

import hashlib
import os
import shlex
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterable, Mapping, Sequence
from importlib.resources import files
from importlib.util import find_spec
from pathlib import Path

from platformdirs import user_cache_path

from fuzzynose.errors import DeviceError

FIRMWARE = Path(str(files("fuzzynose.firmware")))

_DEBIAN_PACKAGES = {
    "avr-gcc": "gcc-avr avr-libc",
    "avr-objcopy": "binutils-avr",
    "avrdude": "avrdude",
    "qemu-system-riscv32": "qemu-system-misc",
    "qemu-system-xtensa": "qemu-system-misc",
    "riscv64-unknown-elf-gcc": "gcc-riscv64-unknown-elf",
    "xtensa-lx106-elf-gcc": "gcc-xtensa-lx106",
}
_PREFIXES = (Path("/usr"), Path("/usr/local"))
_APT_GET = Path("/usr/bin/apt-get")
_LINES_SHOWN = 25


class MissingToolError(DeviceError):
    """Names a tool and how to install it. `packages` are Debian's."""

    def __init__(self, tool: str, packages: str, otherwise: str = "") -> None:
        if _APT_GET.exists():
            how = f"Run `sudo apt-get install {packages}`"
        else:
            how = f"Install it with this system's package manager (Debian calls it {packages})"
        super().__init__(f"{tool} is not installed. {how}{otherwise}.")


def find(program: str) -> str:
    """The path of a cross compiler, emulator or uploader."""
    path = shutil.which(program)
    if path is None:
        raise MissingToolError(program, _DEBIAN_PACKAGES[program])
    return path


def host_compiler() -> list[str]:
    """The command that compiles C for this machine."""
    for command in (shlex.split(os.environ.get("CC", "")), ["cc"], ["gcc"], ["clang"]):
        if command and shutil.which(command[0]):
            return command
    if find_spec("ziglang"):
        return [sys.executable, "-m", "ziglang", "cc"]
    raise MissingToolError("A C compiler", "gcc", ", or run `pip install ziglang`")


def arduino_avr_core() -> Path:
    cores = _installed("share/arduino/hardware/arduino/avr/cores", "Arduino's AVR core", "arduino-core-avr")
    return cores.parent


def simavr_headers() -> Path:
    return _installed("include/simavr/sim_avr.h", "simavr's library", "libsimavr-dev libelf-dev").parent


def _installed(path: str, tool: str, packages: str) -> Path:
    for prefix in _PREFIXES:
        if (prefix / path).exists():
            return prefix / path
    raise MissingToolError(tool, packages)


def run(
    command: Sequence[str | Path], doing: str, cwd: Path | None = None, env: Mapping[str, str] | None = None
) -> str:
    """Return what `command` prints. If it fails, say that `doing` failed, with its last lines."""
    try:
        result = subprocess.run(
            command,
            cwd=cwd,
            env={**os.environ, **(env or {})},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            errors="replace",
            check=False,
        )
    except OSError as error:
        raise _failure(doing, str(error)) from error
    if result.returncode:
        raise _failure(doing, result.stdout)
    return result.stdout


def _failure(doing: str, output: str) -> DeviceError:
    lines = [f"{doing} failed:", *output.splitlines()[-_LINES_SHOWN:]]
    if "bad cpu type in executable" in output.lower():
        lines.append(
            "That tool is built for Intel Macs, and Apple Silicon needs Rosetta to run it. "
            "Run `softwareupdate --install-rosetta`, and try again."
        )
    return DeviceError("\n".join(lines))


def cached(name: str, inputs: Iterable[str | Path], make: Callable[[Path], object]) -> Path:
    """A folder that `make` fills once for these inputs: texts, and the contents of files.

    It appears whole or not at all, so processes may race for it.
    """
    digest = hashlib.sha256()
    for item in inputs:
        digest.update(hashlib.sha256(item.read_bytes() if isinstance(item, Path) else item.encode()).digest())
    cache = Path(os.environ.get("FUZZYNOSE_CACHE") or user_cache_path("fuzzynose", appauthor=False))
    folder = cache.resolve() / f"{name}-{digest.hexdigest()[:16]}"
    if not folder.exists():
        cache.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
            draft = Path(scratch, name)
            draft.mkdir()
            make(draft)
            try:
                draft.rename(folder)
            except OSError:
                if not folder.exists():
                    raise
    return folder
