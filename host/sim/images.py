"""Compiling a written project for each kind of simulated board."""

import platform
from collections.abc import Sequence
from pathlib import Path

from fuzzynose.project import tools
from fuzzynose.project.build import build
from fuzzynose.project.sources import MODEL, NOSE
from fuzzynose.project.toolchain import system_toolchain
from fuzzynose.rig.boards.spec import BoardSpec
from fuzzynose.sim.targets import BARE, MACHINES, SIM, to_hex


def avr_image(project: Path, board: BoardSpec) -> Path:
    """The ELF that `pio run` makes, with firmware.hex beside it."""
    return build(project, board, system_toolchain()).elf


def native_image(project: Path, board: BoardSpec) -> Path:
    """A shared library for firmware/sim/native_cpu.c, whose converter is like that of `board`."""
    flags = ["-O1", "-shared", "-fPIC", f"-I{SIM}", f"-DANALOG_STEP_MV={board.converter.step_mv}"]
    if platform.system() == "Darwin":  # its linker must be told that the simulator supplies what is missing
        flags += ["-undefined", "dynamic_lookup"]
    sources, includes, library = portable_sources(project)
    layer = tools.FIRMWARE / "native" / "board_native.c"
    tools.run(
        [*tools.host_compiler(), *flags, *includes, *sources, layer, "-o", library], f"Compiling {project}"
    )
    return library


def qemu_image(project: Path, machine: str) -> Path:
    sources, includes, elf = portable_sources(project)
    MACHINES[machine].compile([*sources, BARE / "board_qemu.c"], elf, ["-Os", *includes])
    return elf


def portable_sources(project: Path) -> tuple[Sequence[Path], list[str], Path]:
    """A project's C less its Arduino layer, the flags that find its headers, and a file to compile it to."""
    folders = [project.resolve() / part for part in (NOSE, MODEL)]
    output = project.resolve() / ".pio" / "simulated"
    output.parent.mkdir(exist_ok=True)
    return (
        [path for each in folders for path in sorted(each.glob("*.c"))],
        [f"-I{each}" for each in folders],
        output,
    )


def bootloader(board: BoardSpec) -> tuple[int, Path]:
    """Where the board starts, and the hex file of the system's Arduino core that goes there."""
    assert board.system_build
    address = board.system_build.boot_address
    source = tools.arduino_avr_core() / "bootloaders" / board.system_build.bootloader
    if source.suffix == ".hex":
        return address, source

    # Debian's build of Optiboot is too large for the boot section. Without its blinking it fits.
    flags = [f"-mmcu={board.mcu}", "-Os", "-fno-inline-small-functions", "-fno-split-wide-types", "-nostdlib"]
    flags += ["-DF_CPU=16000000L", "-DBAUD_RATE=115200", "-DLED_START_FLASHES=0"]
    flags += [f"-Wl,--relax,--section-start=.text={address:#x},--section-start=.version=0x7ffe"]

    def make(made: Path) -> None:
        tools.run(
            [tools.find("avr-gcc"), *flags, source, "-o", made / "optiboot.elf"], "Compiling the bootloader"
        )
        to_hex(made / "optiboot.elf", made / "optiboot.hex")

    return address, tools.cached("optiboot", [source, *flags], make) / "optiboot.hex"
