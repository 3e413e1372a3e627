"""Which PlatformIO to run: its official platforms, or a stand-in over the system's AVR tools."""

import json
import os
import shutil
import sys
import threading
import urllib.error
import urllib.request
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import platformio
from platformio.dependencies import get_core_dependencies

from fuzzynose.errors import DeviceError, InputError
from fuzzynose.project import tools
from fuzzynose.rig.boards import BOARDS, Board

REGISTRY_URL = f"https://api.{platformio.__registry_mirror_hosts__[0]}"
_PATIENCE_S = 3.0
_PLATFORM = tools.FIRMWARE / "system_platform"
_PACKAGES = {
    "avr": ("toolchain-atmelavr", "framework-arduino-avr", "tool-scons"),
    "esp32": ("framework-arduinoespressif32", "tool-esptoolpy", "tool-scons"),
}
# Variant, macro, upload protocol and speed, as the official platform has them.
_SYSTEM_BOARDS = {
    "uno": ("standard", "UNO", "arduino", 115200),
    "nano": ("eightanaloginputs", "NANO", "arduino", 115200),
    "nano-old": ("eightanaloginputs", "NANO", "arduino", 57600),
    "mega": ("mega", "MEGA2560", "wiring", 115200),
}


@dataclass(frozen=True)
class Toolchain:
    is_system: bool
    environment: dict[str, str] = field(default_factory=dict)

    def run(self, project: Path, arguments: Sequence[str], doing: str) -> str:
        """`pio run`, and what it prints."""
        command = [sys.executable, "-m", "platformio", "run", *arguments]
        return tools.run(command, doing, cwd=project, env=self.environment)


def choose_toolchain(board: Board, tell: Callable[[str], None]) -> Toolchain:
    """FUZZYNOSE_TOOLCHAIN is "official", "system", or by default the first if it can be had."""
    choice = os.environ.get("FUZZYNOSE_TOOLCHAIN") or "auto"
    if choice not in ("auto", "official", "system"):
        raise InputError(f'FUZZYNOSE_TOOLCHAIN is "{choice}". Set it to auto, official or system.')
    if choice == "official" or (choice == "auto" and _is_installed(board)):
        return Toolchain(is_system=False)
    if choice == "auto" and registry_answers():
        tell("PlatformIO fetches its tools for this board on first use, which can take some minutes.")
        return Toolchain(is_system=False)
    cause = "PlatformIO's registry is out of reach" if choice == "auto" else "FUZZYNOSE_TOOLCHAIN is system"
    if board.family != "avr":
        raise DeviceError(
            f"{cause}, and an {board.title} needs Espressif's tools from the registry. "
            "The project is written: run `pio run` in it on a machine that is online."
        )
    tell(f"{cause}, so this builds with the system's avr-gcc.")
    return system_toolchain()


def registry_answers() -> bool:
    """Within a few seconds. The request runs in a thread, since looking up a name has no time limit."""
    answered = threading.Event()

    def ask() -> None:
        try:
            urllib.request.urlopen(REGISTRY_URL, timeout=_PATIENCE_S).close()
        except urllib.error.HTTPError as error:
            if (
                error.code != 404
            ):  # the registry may have no front page; other errors are a proxy's, or an outage
                return
        except OSError:
            return
        answered.set()

    thread = threading.Thread(target=ask, daemon=True)
    thread.start()
    thread.join(_PATIENCE_S)
    return answered.is_set()


def _is_installed(board: Board) -> bool:
    from platformio.project.config import ProjectConfig

    packages = Path(ProjectConfig(os.devnull).get("platformio", "packages_dir"))
    return all((packages / name).is_dir() for name in _PACKAGES[board.family])


def system_toolchain() -> Toolchain:
    """It makes no network call, and leaves the user's own PlatformIO folder alone."""
    tools.find("avr-gcc")
    arduino = tools.arduino_avr_core()
    inputs = [
        platformio.__version__,
        Path(__file__),
        *sorted(_PLATFORM.glob("*/*.py")),
        _PLATFORM / "platform.json",
    ]
    core = tools.cached("platformio", inputs, _make_core)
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
        platform / "boards" / f"{BOARDS[name].platformio_id}.json": _board_manifest(name)
        for name in _SYSTEM_BOARDS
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


def _board_manifest(name: str) -> dict[str, object]:
    board, (variant, macro, protocol, speed) = BOARDS[name], _SYSTEM_BOARDS[name]
    sizes = {"maximum_size": board.flash_bytes, "maximum_ram_size": board.ram_bytes}
    return {
        "name": board.title,
        "vendor": "Arduino",
        "url": "https://www.arduino.cc",
        "frameworks": ["arduino"],
        "build": {
            "mcu": board.mcu,
            "f_cpu": "16000000L",
            "variant": variant,
            "extra_flags": f"-DARDUINO_AVR_{macro}",
        },
        "upload": {"protocol": protocol, "speed": speed, **sizes},
    }
