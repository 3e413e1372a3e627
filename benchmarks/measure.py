"""Builds an entry, runs it on a simulated processor, and takes off what an empty program costs."""

import re
import tempfile
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from benchmarks.case import Entry
from fuzzynose.errors import DeviceError
from fuzzynose.project.image import sizes
from fuzzynose.rig.boards import BOARDS
from fuzzynose.sim.bare import BareRun, compile_bare, run_bare

FLAGS = ("-Os", "-flto", "-ffunction-sections", "-fdata-sections", "-Wl,--gc-sections")
# A peer whose stack runs into its data crashes.
_TOO_LARGE = re.compile("will not fit in region|is not within region|overflowed|too large|crashed")

# The compiler may inline an entry into answer(), but cannot see where the row is or what it holds.
_ANSWER = """
#include <stdint.h>
{include}
#ifdef __cplusplus
extern "C" {{
#endif
void set_up(void) {{ {setup} }}
__attribute__((noinline, noclone, used)) uint8_t answer({type} *row) {{ return (uint8_t)({call}); }}
#ifdef __cplusplus
}}
#endif
"""
_MAIN = """
#include "bare.h"
void set_up(void);
uint8_t answer({type} *row);
int main(void)
{{
    static {type} row[{width}];
    uint8_t (*volatile const opaque)({type} *) = answer;
    set_up();
    for (;;) {{
        for (unsigned i = 0; i < sizeof row; i++) ((uint8_t *)row)[i] = bare_read();
        bare_start();
        const uint8_t result = opaque(row);
        bare_stop();
        bare_write(result);
    }}
}}
"""


@dataclass(frozen=True)
class Cost:
    """Over an empty program. On RV32, "cycles" are instructions."""

    cycles: float
    worst_cycles: int
    flash: int
    ram: int
    stack: int
    agreement: float  # the share of rows on which the answer is Python's


@dataclass(frozen=True)
class _Outcome:
    run: BareRun
    flash: int
    ram: int


def measure(entry: Entry, target: str) -> Cost | None:
    """`target` is "mega" or "rv32". None for a peer that does not fit."""
    try:
        full = _run(entry, target)
    except DeviceError as error:
        if entry.exact or not _TOO_LARGE.search(str(error)):
            raise
        return None
    empty = _run_empty(entry.rows.dtype, entry.rows[0].size, target)
    spans = full.run.spans - empty.run.spans[0]
    return Cost(
        cycles=round(float(spans.mean()), 1),
        worst_cycles=int(spans.max()),
        flash=full.flash - empty.flash,
        ram=full.ram - empty.ram,
        stack=full.run.stack_bytes - empty.run.stack_bytes,
        agreement=round(float(np.mean(np.frombuffer(full.run.output, np.uint8) == entry.expected)), 6),
    )


def build(entry: Entry, target: str, folder: Path) -> Path:
    """The entry's ELF file, with its sources beside it."""
    c_type = {"float32": "float", "float64": "double"}.get(
        entry.rows.dtype.name, f"{entry.rows.dtype.name}_t"
    )
    include = f'#include "{entry.include}"' if entry.include in entry.sources else entry.include
    files = {
        **entry.sources,
        "bench_main.c": _MAIN.format(type=c_type, width=entry.rows[0].size),
        "bench_answer.cpp" if entry.cplusplus else "bench_answer.c": _ANSWER.format(
            include=include, setup=entry.setup, type=c_type, call=entry.call
        ),
    }
    for name, text in files.items():
        (folder / name).write_text(text, encoding="utf-8")
    sources = [folder / name for name in files if name.endswith((".c", ".cpp"))]
    return compile_bare(target, sources, folder / "bench.elf", [*FLAGS, f"-I{folder}"])


def _run(entry: Entry, target: str) -> _Outcome:
    with tempfile.TemporaryDirectory() as folder:
        elf = build(entry, target, Path(folder))
        size = sizes(elf)
        if target in BOARDS and size.ram_bytes > BOARDS[target].ram_bytes:
            raise DeviceError(f"{entry.name}: its static data is too large for the chip's RAM")
        return _Outcome(run_bare(target, elf, entry.rows.tobytes()), size.flash_bytes, size.ram_bytes)


@cache
def _run_empty(dtype: np.dtype[Any], width: int, target: str) -> _Outcome:
    rows: NDArray[Any] = np.zeros((1, width), dtype)
    return _run(Entry("empty", {}, "", "0", rows, np.zeros(1)), target)
