"""Which PlatformIO to run: its official platforms, or a stand-in over the system's AVR tools."""

import json
import os
import shutil
import sys
import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

import platformio
from platformio.dependencies import get_core_dependencies

from fuzzynose.errors import DeviceError, InputError
from fuzzynose.project import tools
from fuzzynose.rig.boards import BOARDS
from fuzzynose.rig.boards.spec import BoardSpec, SystemBuild

REGISTRY_URL = f"https://api.{platformio.__registry_mirror_hosts__[0]}"
_TIMEOUT_S = 3.0
_PLATFORM = tools.FIRMWARE / "system_platform"


@dataclass(frozen=True)
class Toolchain:
    is_system: bool
    environment: dict[str, str] = field(default_factory=dict)

    def run(self, project: Path, arguments: Sequence[str], doing: str) -> str:
        """`pio run`, and what it prints."""
        command = [sys.executable, "-m", "platformio", "run", *arguments]
        return tools.run(command, doing, cwd=project, env=self.environment)


def toolchain_setting() -> str:
    """FUZZYNOSE_TOOLCHAIN is "official", "system", or by default "auto": the first if it can be had."""
    setting = os.environ.get("FUZZYNOSE_TOOLCHAIN") or "auto"
    if setting not in ("auto", "official", "system"):
        raise InputError(f'FUZZYNOSE_TOOLCHAIN is "{setting}". Set it to auto, official or system.')
    return setting


def choose_toolchain(board: BoardSpec, tell: Callable[[str], None]) -> Toolchain:
    setting = toolchain_setting()
    if setting == "official" or (setting == "auto" and official_compiler(board)):
        return Toolchain(is_system=False)
    if setting == "system":
        cause, way_out = "FUZZYNOSE_TOOLCHAIN is system", "Unset it to have PlatformIO fetch its own tools."
    elif registry_answers():
        tell("PlatformIO fetches its tools for this board on first use, which can take some minutes.")
        return Toolchain(is_system=False)
    else:
        cause = "PlatformIO's registry is out of reach"
        way_out = (
            "Go online to have PlatformIO fetch its tools; on a slow line, set FUZZYNOSE_TOOLCHAIN=official."
        )
    if not board.system_build:
        raise DeviceError(
            f"{cause}, and the {board.title} needs {board.family.tools} from the registry. {way_out} "
            "The project is written, so `pio run` builds it on any machine that is online."
        )
    try:
        toolchain = system_toolchain()
    except tools.MissingToolError as error:
        raise DeviceError(f"{cause}. {way_out}\nThe system's tools would also do, but {error}") from error
    tell(f"{cause}, so this builds with the system's avr-gcc.")
    return toolchain


def registry_answers() -> bool:
    """Waits only a few seconds. The request runs in a thread, since a DNS lookup has no timeout."""
    # PlatformIO's own client brings its root certificates. urllib has none in python.org's build for macOS.
    from platformio.http import HTTPSession

    answered = threading.Event()

    def ask() -> None:
        with suppress(OSError), HTTPSession() as session:
            reply = session.get(REGISTRY_URL, timeout=_TIMEOUT_S)
            # The registry may have no front page. Other errors are a proxy's, or an outage.
            if reply.ok or reply.status_code == 404:
                answered.set()

    thread = threading.Thread(target=ask, daemon=True)
    thread.start()
    thread.join(_TIMEOUT_S)
    return answered.is_set()


def official_compiler(board: BoardSpec) -> Path | None:
    """None unless PlatformIO has already fetched its tools for this board."""
    from platformio.project.config import ProjectConfig

    packages = Path(ProjectConfig(os.devnull).get("platformio", "packages_dir"))
    compiler = Path(board.compiler)
    needed = (compiler.parts[0], *board.family.packages)
    return packages / compiler if all((packages / name).is_dir() for name in needed) else None


def system_toolchain() -> Toolchain:
    """It makes no network call, and leaves the user's own PlatformIO folder alone."""
    tools.find("avr-gcc")
    arduino = tools.arduino_avr_core()
    boards = [repr(board) for board in BOARDS.values() if board.system_build]
    sources = [Path(__file__), *sorted(_PLATFORM.glob("*/*.py")), _PLATFORM / "platform.json"]
    core = tools.cached("platformio", [platformio.__version__, *boards, *sources], _make_core)
    return Toolchain(
        is_system=True,
        environment={
            "FUZZYNOSE_ARDUINO_AVR": str(arduino),
            "PLATFORMIO_CORE_DIR": str(core),
            "PLATFORMIO_PLATFORMS_DIR": str(core / "platforms"),
            "PLATFORMIO_PACKAGES_DIR": str(core / "packages"),
            "PLATFORMIO_SETTING_ENABLE_TELEMETRY": "No",
            "PLATFORMIO_DISABLE_UPGRADE_CHECK": "true",
        },
    )


def _make_core(core: Path) -> None:
    """A PlatformIO folder in which the platform and SCons look installed."""
    platform, scons = core / "platforms" / "atmelavr", core / "packages" / "tool-scons"
    shutil.copytree(_PLATFORM, platform, ignore=shutil.ignore_patterns("__pycache__"))
    scons_version = get_core_dependencies()["tool-scons"].lstrip("~^")
    documents = {
        platform / "boards" / f"{board.platformio_id}.json": _board_manifest(board, board.system_build)
        for board in BOARDS.values()
        if board.system_build
    }
    documents[scons / "package.json"] = {"name": scons.name, "version": scons_version}
    spec = {"owner": "platformio", "name": scons.name}
    documents[scons / ".piopm"] = {"type": "tool", "name": scons.name, "version": scons_version, "spec": spec}
    # With a state that has seen this version and has been checked lately, PlatformIO looks for no upgrade.
    never_due = dict.fromkeys(("platformio_upgrade", "prune_system"), 1 << 40)
    documents[core / "appstate.json"] = {"last_version": platformio.__version__, "last_check": never_due}
    for path, document in documents.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(document), encoding="utf-8")
    # On a disk that ignores case, this folder's scons.py would be imported as SCons.
    launcher = "import runpy, sys\nsys.path.pop(0)\nrunpy.run_module('SCons', run_name='__main__')\n"
    (scons / "scons.py").write_text(launcher, encoding="utf-8")


def _board_manifest(board: BoardSpec, build: SystemBuild) -> dict[str, object]:
    sizes = {"maximum_size": board.flash_bytes, "maximum_ram_size": board.ram_bytes}
    return {
        "name": board.title,
        "vendor": "Arduino",
        "url": "https://www.arduino.cc",
        "frameworks": ["arduino"],
        "build": {
            "mcu": board.mcu,
            "f_cpu": f"{build.cpu_hz}L",
            "variant": build.variant,
            "extra_flags": [f"-D{macro}" for macro in board.macros],
        },
        "upload": {"protocol": build.protocol, "speed": build.baud, **sizes},
    }
