"""Building a written project, and uploading it."""

import configparser
from dataclasses import dataclass
from pathlib import Path

from fuzzynose.errors import DeviceError, InputError
from fuzzynose.project import tools
from fuzzynose.project.image import Sizes, sizes, symbol_address
from fuzzynose.project.toolchain import Toolchain
from fuzzynose.rig.boards.spec import BoardSpec


@dataclass(frozen=True)
class Build:
    elf: Path
    sizes: Sizes
    compiled: int  # source files; 0 if nothing had changed


def build(project: Path, board: BoardSpec, toolchain: Toolchain) -> Build:
    if "$" in str(project.resolve()):
        raise InputError(
            f"{project.resolve()}: PlatformIO takes the $ for a variable. Choose another with -o."
        )
    if toolchain.is_system and _has_libraries(project):
        raise DeviceError(
            f"{project}: has lib_deps, which only PlatformIO's registry can supply. "
            f"Build online, or copy those libraries into {project / 'lib'} and remove lib_deps."
        )
    log = toolchain.run(project, [], f"Building {project}")
    elf = project / ".pio" / "build" / board.name / "firmware.elf"
    near = board.family.near_flash_bytes
    # The linker puts the constructors straight after the constants.
    if near and (constants := symbol_address(elf, "__ctors_start")) > near:
        raise InputError(
            f"{project}: has {constants:,} bytes of constants in flash, and the {board.title} can read only "
            f"the first {near:,}. Do not flash it: train again with --board {board.name}."
        )
    return Build(elf, sizes(elf), sum(line.startswith("Compiling ") for line in log.splitlines()))


def upload(project: Path, board: BoardSpec, toolchain: Toolchain, port: str) -> None:
    uploader = board.family.uploader
    if "://" in port and not board.family.uploads_to_url:
        raise InputError(f"--port {port}: {uploader} cannot upload to a URL. Name the board's own device.")
    if toolchain.is_system:
        tools.find(uploader)
    try:
        toolchain.run(project, ["--target", "upload", "--upload-port", port], f"Uploading to {port}")
    except DeviceError as error:
        advice = f"Check that the board on {port} is the {board.title}. {board.upload_advice}"
        raise DeviceError(f"{error}\n{advice.rstrip()}") from error


def _has_libraries(project: Path) -> bool:
    settings = configparser.RawConfigParser(strict=False)
    settings.read([project / "platformio.ini", project / "user.ini"], encoding="utf-8")
    return any(section.get("lib_deps") for section in settings.values())
