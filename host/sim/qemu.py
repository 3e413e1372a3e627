"""QEMU's RV32 and Xtensa machines: compiling for them with no framework, and running the result."""

import os
import subprocess
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from fuzzynose.project import tools

BARE = tools.FIRMWARE / "bare"

_OPTIONS = ("-display", "none", "-monitor", "none", "-icount", "shift=0")  # time is counted in instructions
# QEMU outlives its parent. This shell ends it when its own input closes, as it does if we are killed.
_WATCHER = '"$@" <&1 & read -r _; kill $!; wait'


@dataclass(frozen=True)
class Machine:
    compiler: str
    flags: tuple[str, ...]
    ram_address: int
    emulator: str
    options: tuple[str, ...]
    runtime: tuple[Path, ...] = ()

    def compile(self, sources: Sequence[Path], elf: Path, flags: Sequence[str]) -> None:
        command = [tools.find(self.compiler), *self.flags, "-ffreestanding", f"-I{BARE}", *flags]
        link = ["-nostdlib", f"-Wl,--gc-sections,--defsym=BASE={self.ram_address:#x}", f"-T{BARE}/machine.ld"]
        sources = [*sources, BARE / "machine.c", *self.runtime]
        tools.run([*command, *sources, *link, "-lgcc", "-o", elf], "Compiling")

    def command(self, elf: Path, serial: str) -> list[str]:
        return [tools.find(self.emulator), *self.options, *_OPTIONS, "-kernel", str(elf), "-serial", serial]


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


@contextmanager
def qemu_port(machine: str, elf: Path) -> Iterator[str]:
    """Run firmware, and yield the pseudo-terminal that is its serial port."""
    import tty

    shell = ["sh", "-c", _WATCHER, "sh", *MACHINES[machine].command(elf, "stdio")]
    board_end, our_end = os.openpty()
    try:
        tty.setraw(our_end)
        with subprocess.Popen(
            shell, stdin=subprocess.PIPE, stdout=board_end, stderr=subprocess.DEVNULL, start_new_session=True
        ):
            yield os.ttyname(our_end)
    finally:
        os.close(board_end)
        os.close(our_end)
