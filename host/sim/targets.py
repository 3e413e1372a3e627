"""How to compile for each simulated processor with no framework, and how to start its emulator."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from fuzzynose.project import tools

BARE = tools.FIRMWARE / "bare"
SIM = tools.FIRMWARE / "sim"


@dataclass(frozen=True)
class Machine:
    """A board of QEMU's."""

    compiler: str
    flags: tuple[str, ...]
    ram_address: int
    emulator: str
    options: tuple[str, ...]
    runtime: tuple[Path, ...] = ()

    def compile(self, sources: Sequence[Path], elf: Path, flags: Sequence[str]) -> None:
        link: list[str | Path] = [
            "-nostdlib",
            f"-Wl,--gc-sections,--defsym=BASE={self.ram_address:#x}",
            "-T",
            BARE / "machine.ld",
        ]
        command = [tools.find(self.compiler), *self.flags, "-ffreestanding", f"-I{BARE}", *flags]
        tools.run(
            [*command, *sources, BARE / "machine.c", *self.runtime, *link, "-lgcc", "-o", elf], "Compiling"
        )

    def command(self, elf: Path) -> list[str]:
        return [
            tools.find(self.emulator),
            *self.options,
            "-display",
            "none",
            "-monitor",
            "none",
            "-kernel",
            str(elf),
        ]


MACHINES = {
    "rv32": Machine(
        "riscv64-unknown-elf-gcc",
        ("-march=rv32imc", "-mabi=ilp32"),
        0x80000000,
        "qemu-system-riscv32",
        ("-M", "virt", "-bios", "none"),
    ),
    "xtensa": Machine(
        "xtensa-lx106-elf-gcc",
        (),
        0x60000000,
        "qemu-system-xtensa",
        ("-M", "lx60-nommu", "-cpu", "lx106"),
        (BARE / "xtensa_arithmetic.c",),
    ),
}


def host_program(name: str, sources: Sequence[str | Path], flags: Sequence[str] = ()) -> Path:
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
