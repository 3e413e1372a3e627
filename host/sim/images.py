"""Compiling what a simulated board needs: its simulator, a written project, and a bootloader."""

import platform
from collections.abc import Sequence
from pathlib import Path

from fuzzynose.project import tools
from fuzzynose.project.build import build
from fuzzynose.project.sources import MODEL, NOSE
from fuzzynose.project.toolchain import system_toolchain
from fuzzynose.rig.boards.spec import BoardSpec
from fuzzynose.sim.qemu import BARE, MACHINES

SIM = tools.FIRMWARE / "sim"


def host_program(name: str, sources: Sequence[str | Path], flags: Sequence[str]) -> Path:
    """One of the simulators in firmware/sim, compiled on first use."""
    compiler = tools.host_compiler()

    def make(folder: Path) -> None:
        paths = [SIM / source for source in sources]
        tools.run([*compiler, "-O2", *paths, *flags, "-o", folder / name], "Compiling the simulator")

    return tools.cached(name, [*compiler, *flags, *sorted(SIM.rglob("*.[ch]"))], make) / name


def simavr_program(name: str, sources: Sequence[str | Path]) -> Path:
    return host_program(name, ["avr_chip.c", *sources], [f"-I{tools.simavr_headers()}", "-lsimavr", "-lm"])


def to_hex(elf: Path, hex_file: Path) -> None:
    tools.run([tools.find("avr-objcopy"), "-O", "ihex", "-R", ".eeprom", elf, hex_file], f"Reading {elf}")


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
    """A project's portable C files, the flags that find their headers, and a file to compile them to."""
    folders = [project.resolve() / part for part in (NOSE, MODEL)]
    output = project.resolve() / ".pio" / "simulated"
    output.parent.mkdir(exist_ok=True)
    sources = [path for folder in folders for path in sorted(folder.glob("*.c"))]
    return sources, [f"-I{folder}" for folder in folders], output


def bootloader(board: BoardSpec) -> tuple[int, Path]:
    """Where the board starts, and the hex file of the system's Arduino core that goes there."""
    assert board.system_build
    address = board.system_build.boot_address
    source = tools.arduino_avr_core() / "bootloaders" / board.system_build.bootloader
    if source.suffix == ".hex":
        return address, source

    # Debian's build of Optiboot is too large for the boot section. Without its blinking it fits.
    flags = [f"-mmcu={board.mcu}", "-Os", "-fno-inline-small-functions", "-fno-split-wide-types", "-nostdlib"]
    flags += [f"-DF_CPU={board.system_build.cpu_hz}L", "-DBAUD_RATE=115200", "-DLED_START_FLASHES=0"]
    flags += [f"-Wl,--relax,--section-start=.text={address:#x},--section-start=.version=0x7ffe"]

    def make(made: Path) -> None:
        elf = made / "optiboot.elf"
        tools.run([tools.find("avr-gcc"), *flags, source, "-o", elf], "Compiling the bootloader")
        to_hex(elf, elf.with_suffix(".hex"))

    return address, tools.cached("optiboot", [source, *flags], make) / "optiboot.hex"
