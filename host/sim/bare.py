"""Running a small C program at full speed, with bytes in and out: for benchmarks and parity tests.

The program includes "bare.h" (firmware/bare). A target is "uno", "mega" or "rv32".
"""

import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from fuzzynose.project import tools
from fuzzynose.rig.boards import BOARDS
from fuzzynose.sim.images import simavr_program, to_hex
from fuzzynose.sim.qemu import BARE, MACHINES

_RECORD = np.dtype([("kind", "u1"), ("value", "<u4")])
_BYTE, _SPAN, _STACK = range(3)
_RV32_INPUT_ADDRESS = 0x81000000


@dataclass(frozen=True)
class BareRun:
    output: bytes
    spans: NDArray[np.int64]  # for each bare_start() to bare_stop(): AVR cycles, or RV32 instructions
    stack_bytes: int  # at its deepest, main's frame included


def compile_bare(
    target: str, sources: Sequence[Path], elf: Path, flags: Sequence[str] = ("-Os", "-flto")
) -> Path:
    """Compile and link `sources`. RV32 has no C library beyond memcpy and memset."""
    if target == "rv32":
        MACHINES[target].compile([*sources, BARE / "rv32_io.c"], elf, flags)
    else:
        command = [tools.find("avr-gcc"), f"-mmcu={BOARDS[target].mcu}", f"-I{BARE}", *flags]
        tools.run([*command, *sources, "-lm", "-o", elf], "Compiling")
    return elf


def run_bare(target: str, elf: Path, given: bytes = b"", most_cycles: int = 20_000_000_000) -> BareRun:
    """Run until main() returns or reads past `given`. An AVR may not crash or pass `most_cycles`."""
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        if target == "rv32":
            given = len(given).to_bytes(4, "little") + given
            command = MACHINES[target].command(elf.resolve(), "file:records")
            command += ["-device", f"loader,file=input,addr={_RV32_INPUT_ADDRESS:#x},force-raw=on"]
        else:
            to_hex(elf, folder / "program.hex")
            runner = str(simavr_program("avr_bare", ["avr_bare.c"]))
            command = [runner, BOARDS[target].mcu, "program.hex", "input", "records", str(most_cycles)]
        (folder / "input").write_bytes(given)
        tools.run(command, f"Running {elf.name}", cwd=folder)
        records = np.fromfile(folder / "records", _RECORD)
    output, spans, stack = (records["value"][records["kind"] == kind] for kind in (_BYTE, _SPAN, _STACK))
    return BareRun(output.astype(np.uint8).tobytes(), spans.astype(np.int64), int(stack[0]))
