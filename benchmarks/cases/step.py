"""The whole of NAME_step, for the model that `train` gives by default."""

from collections.abc import Iterator
from pathlib import Path

from benchmarks.case import Case, Entry, Target, library_sources
from benchmarks.stored import Models
from fuzzynose.codegen.interpreter import Interpreter
from fuzzynose.data.reading import read_dataset
from fuzzynose.project.footprint import best_layout
from fuzzynose.rig.boards import board_named
from fuzzynose.training.settings import Settings
from fuzzynose.training.train import train

_ROWS = 500
_CYCLES_A_MILLISECOND = 16_000
_STEP = """#include "model.h"
static model_state state;
static uint8_t step(const int16_t *reading)
{
    model_verdict verdict;
    model_step(&state, reading, &verdict);
    return (uint8_t)(verdict.nearest ^ verdict.status ^ verdict.confidence ^ verdict.distance);
}
"""


def cases(data: Path, models: Models) -> Iterator[Case]:
    dataset = read_dataset([data / "huerta" / "huerta_1min.csv"])
    program = models.program("Huerta", lambda: train(dataset, Settings(board="uno")).program)
    layout = best_layout(program, board_named("uno"))
    rows = program.encode(dataset.values[:_ROWS])
    trace = Interpreter(program).run(rows)
    expected = trace.nearest ^ trace.status ^ trace.confidence ^ trace.distance.astype(trace.status.dtype)
    name = "fuzzynose, as `build` lays it out"
    yield Case(
        "Huerta, the whole step of the default model",
        [Entry(name, library_sources(program, layout), _STEP, "step(row)", rows, expected)],
        [Target(name, "worst_cycles", _CYCLES_A_MILLISECOND)],
    )
