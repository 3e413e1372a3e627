"""What a benchmark compares, and what it must show."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import PurePosixPath
from typing import Any, Literal

from numpy.typing import NDArray

from fuzzynose.codegen.c.library import render_library
from fuzzynose.codegen.integers import Int16Array, Optimize
from fuzzynose.codegen.program import Program

Metric = Literal["cycles", "worst_cycles", "flash", "ram", "stack"]


@dataclass(frozen=True)
class Entry:
    """One way to classify a row."""

    name: str
    sources: Mapping[str, str]  # by file name; the .c files are compiled
    include: str  # a header's name, or the C that must come before the call
    call: str  # an expression in `row` that gives a byte
    rows: NDArray[Any]  # `row` points at each in turn, in the C type of this array
    expected: NDArray[Any]  # Python's answers
    exact: bool = True  # ours: it must agree with Python, and cost no more than in the baseline
    setup: str = ""  # statements that run once, off the clock
    cplusplus: bool = False  # whether `include` is C++
    rv32: bool = True  # False if it needs a C library, which the RV32 build lacks


@dataclass(frozen=True)
class Peer:
    """Another tool's entry that a target names. --check takes its figures from the baseline."""

    name: str
    entry: Callable[[str], Entry]  # given the name; it may fit models


@dataclass(frozen=True)
class Target:
    """On AVR, `metric` of `entry` is at most this share of the peer's or, with no peer, at most this much."""

    entry: str
    metric: Metric
    at_most: float
    peer: str | None = None


@dataclass(frozen=True)
class Case:
    title: str
    entries: Sequence[Entry | Peer]
    targets: Sequence[Target] = ()
    extras: Callable[[], Iterable[Entry]] = tuple  # no target names them; --check leaves them out
    binding: bool = True  # False if a missed target is published, and is not a failure


def library_sources(program: Program, optimize: Optimize) -> dict[str, str]:
    """The C of a library named `model`."""
    files = render_library(program, "model", optimize)
    return {PurePosixPath(path).name: text for path, text in files.items() if path.startswith("src/")}


def library_entry(name: str, program: Program, optimize: Optimize, rows: Int16Array) -> Entry:
    """NAME_classify on rows of features."""
    expected = program.classifier.classify(rows)
    return Entry(name, library_sources(program, optimize), "model.h", "model_classify(row)", rows, expected)
