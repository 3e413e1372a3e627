"""Refits codegen/costs.toml to the system's avr-gcc: python -m tests.fit_costs [--write]

It builds seeded random classifiers, libraries and whole firmwares, and finds the non-negative costs with the
least squared relative error. Every fifth build is first held out, to report the error on new builds.
Run it after changing the C, and after adding a part, a chip, a signal or a classifier.
"""

import argparse
import os
import re
import tomllib
from collections import defaultdict
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple
from unittest.mock import patch

import numpy as np
from joblib import Parallel, delayed
from scipy.optimize import nnls

from fuzzynose import Column, Dataset, FuzzynoseError, Settings
from fuzzynose.codegen import costs
from fuzzynose.codegen.c.library import library_usage, render_library
from fuzzynose.codegen.costs import EXACT, Footprint, Usage
from fuzzynose.codegen.integers import Scale
from fuzzynose.codegen.judgement import Confidence
from fuzzynose.files import write_folder
from fuzzynose.project import tools
from fuzzynose.project.footprint import Layout
from fuzzynose.project.image import sizes
from fuzzynose.project.plan import Firmware
from fuzzynose.project.sources import write_project
from fuzzynose.project.usage import firmware_usage
from fuzzynose.rig.adapt import sensors_for
from fuzzynose.rig.boards import BOARDS
from fuzzynose.rig.file import checked_rig, part_examples
from fuzzynose.rig.parts import PARTS, TABLES
from fuzzynose.sim.bare import compile_bare
from fuzzynose.sim.images import avr_image
from fuzzynose.training.candidates import list_candidates
from fuzzynose.training.fitting import Trainer
from fuzzynose.training.stream import Stream
from tests.support import lamda, programs
from tests.support.trees import program_around

TABLE = Path(__file__).parents[1] / "codegen" / "costs.toml"
CHIPS = {board.mcu: board for board in reversed(BOARDS.values()) if board.system_build}
CLASSIFIER_CALLS = "classify|score|granulate_feature|teach|class_count|taught_centre"
STEP_CALLS = "init|restart|step|class_name|input_name|logarithm"


class Sample(NamedTuple):
    usage: Usage
    flash: int
    ram: int | None = None  # measured only in whole firmware


def linked_flash(program, optimize, calls, folder):
    """What those of the library's functions add to an empty program."""
    files = render_library(program, "model", optimize)
    functions = sorted(set(re.findall(rf"\bmodel_(?:{calls})(?=\(.*\);)", files["src/model.h"])))
    flash = []
    for kept in functions, ["0"] * len(functions):
        body = "".join(f"kept = (void (*)(void)){name};" for name in kept)
        main = f'#include "model.h"\nvoid (*volatile kept)(void);\nint main(void) {{ {body} }}\n'
        write_folder(folder, files | {"src/main.c": main})
        sources = sorted(folder.glob("src/*.c" if kept is functions else "src/main.c"))
        flash.append(sizes(compile_bare("mega", sources, folder / "main.elf")).flash_bytes)
    return flash[0] - flash[1]


def trained(rng, columns):
    """A candidate of the search, on made-up recordings of these columns, with a confidence."""
    classes = ("clean air", *(f"smell {index}" for index in range(int(2 ** rng.uniform(0, 4.5)))))
    labels = np.repeat(np.arange(3 * len(classes)) % len(classes), 40)
    patterns = rng.normal(0, 0.3, (len(classes), len(columns))) * (np.arange(len(classes)) > 0)[:, None]
    logs = patterns[labels] + rng.normal(0, rng.choice([0.05, 0.3]), (len(labels), len(columns)))
    levels = [{"ohm": 20_000, "degC": 20, "%RH": 40}.get(column.unit, 200) for column in columns]
    is_ratio = [column.unit.startswith("ln") for column in columns]
    values = np.where(is_ratio, logs.round(3), np.rint(np.exp(logs.clip(-1, 0.9)) * levels))
    recordings = np.arange(len(labels), dtype=np.int32) // 40
    groups = np.unique(recordings)
    dataset = Dataset(
        columns, values, classes, labels.astype(np.int16), recordings, list(map(str, groups)), groups
    )
    candidate = replace(rng.choice(list_candidates(dataset, Settings())), smoothing=rng.choice([0, 2]).item())
    trainer = Trainer(Stream.of(dataset), candidate.features, int(rng.integers(3, 8)), 0)
    program = trainer.finish(trainer.fit(candidate))
    confidence = Confidence(
        margins=(99, 999, 9999), percents=(40, 50, 70, 90), fade=int(rng.choice([0, 900, 900]))
    )
    envelope = program.envelope and program.envelope.model_copy(update={"limit": 3000})
    program = program.model_copy(update={"confidence": confidence, "envelope": envelope})
    return program.with_room_for(int(rng.choice([0, 2, 4])))


def with_logarithms(program):
    """As if its first input spanned decades."""
    first, *others = program.inputs
    first = first.model_copy(update={"scale": Scale(logarithmic=True), "low": 9000, "high": 16_000})
    return program.model_copy(update={"inputs": (first, *others)})


def counts_of(rng):
    return tuple(Column(name=f"mq{index}", unit="counts") for index in range(int(2 ** rng.uniform(1, 4))))


def random_rig(rng, board):
    """Some of the parts, as their examples for nose.toml have them."""
    spare = [pin for pin in board.digital if pin not in (*board.analog, *board.i2c, "D9", "D10")]
    examples = "\n".join(part_examples(board, "A3", spare))
    examples = tomllib.loads("\n".join(re.findall(r"(?m)^\s*(\[.*|\w+ = .*)$", examples)))
    sources = [f"A{pin}" for pin in range(rng.integers(4))]
    sources += [re.search('"(.+?)"', part.example)[1] for part in PARTS[1:] if rng.random() < 0.3]
    measure = rng.choice(
        ["counts", "millivolts", "resistance", "resistance", "log-ratio", "log-ratio"]
    ).item()
    content = {"board": board.name, "warm_up_s": rng.choice([0, 180]).item(), "channel": []}
    for index, source in enumerate(sources or ["A0"]):
        content["channel"].append(channel := {"name": f"sensor{index}", "source": source})
        (part,) = (part for part in PARTS if re.fullmatch(part.spelling, source, re.IGNORECASE))
        if part.is_analog:
            channel |= {"measure": measure, "load_ohms": 10_000}
            if "heater" not in content and rng.random() < 0.1:
                channel["heater_cycle"], content["heater"] = True, {"pin": "D9"}
        content |= {key: examples[key] for key in TABLES if part.table is TABLES[key] and key in examples}
    return checked_rig(content | ({"purge": {"pin": "D10"}} if rng.random() < 0.2 else {}), "rig")


def of_lamda(rng, optimize, folder):
    kinds = rng.choice(lamda.KINDS, rng.choice([1, 1, 1, 2, 4, 12]))
    kinds = rng.choice(kinds, int(2 ** rng.uniform(0, 4.6))).tolist()
    settings = {"connective": rng.choice(["minmax", "probabilistic"]).item(), "widen": rng.random() < 0.3}
    model = lamda.draw(
        rng, kinds, int(2 ** rng.uniform(1, 4)), exigency=rng.choice([0.4, 0.8, 1]), **settings
    )[1]
    if rng.random() < 0.15:  # as read back from a board that was taught a smell outside the training range
        far = np.full(model.feature_count, 32_000, np.int16)
        model = model.folded(
            model.with_room_for(1).no_lessons.taught(model.class_count, far, model.class_count)
        )
    model = model.with_room_for(int(rng.choice([0, 3])))
    return Sample(
        model.plan(optimize).usage, linked_flash(program_around(model), optimize, CLASSIFIER_CALLS, folder)
    )


def of_classifier(rng, optimize, folder):
    program = trained(rng, counts_of(rng))
    return Sample(
        program.classifier.plan(optimize).usage, linked_flash(program, optimize, CLASSIFIER_CALLS, folder)
    )


def of_library(rng, optimize, folder):
    is_random = rng.random() < 0.5
    program = (
        programs.random_program(rng, rng.choice(programs.KINDS))
        if is_random
        else trained(rng, counts_of(rng))
    )
    program = with_logarithms(program) if rng.random() < 0.15 else program
    flash = linked_flash(program, optimize, f"{CLASSIFIER_CALLS}|{STEP_CALLS}", folder)
    return Sample(library_usage(program, optimize), flash)


def of_firmware(rng, optimize, folder):
    board = rng.choice(list(CHIPS.values()))
    rig, program = random_rig(rng, board), None
    if rng.random() < 0.7:
        program = trained(rng, tuple(Column(name=each.name, unit=each.unit) for each in rig.readouts))
        program = with_logarithms(program) if program.inputs[0].unit == "ohm" else program
        rig = sensors_for(board, program, rig)[0] if rng.random() < 0.8 else None
    write_project(Firmware(board, rig, Layout(program, optimize, Footprint(0, 0, 0)), ()), folder)
    built = sizes(avr_image(folder, board))
    return Sample(firmware_usage(board, rig, program, optimize), built.flash_bytes, built.ram_bytes)


BUILDS = {of_lamda: 400, of_classifier: 200, of_library: 300, of_firmware: 250}


def priced_by(table):
    """A piece that is not yet in the table costs nothing."""
    return patch.object(costs, "COSTS", defaultdict(lambda: (0, 0), table | EXACT))


def measure(make, seed):
    """None if the model does not fit its board, or its rig cannot supply it."""
    rng = np.random.default_rng([list(BUILDS).index(make), seed])
    with TemporaryDirectory() as folder, suppress(FuzzynoseError), priced_by(costs.COSTS):
        return make(rng, ("speed", "size")[seed % 2], Path(folder))
    return None


def fit(samples):
    """Only the firmware's own pieces are given any RAM, since a library's is known exactly."""
    names = sorted({name for each in samples for name, count in each.usage.items() if count} - EXACT.keys())
    in_libraries = {name for each in samples if each.ram is None for name in +each.usage}
    table = {name: [0, 0] for name in names}
    for column, memory in enumerate(("flash", "ram")):
        some = [each for each in samples if getattr(each, memory) is not None]
        fitted = [name for name in names if memory == "flash" or name not in in_libraries]
        actual = np.array([getattr(each, memory) for each in some])
        counts = (
            np.array([[each.usage[name] for name in (memory, *fitted)] for each in some]) / actual[:, None]
        )
        for name, cost in zip(fitted, nnls(counts[:, 1:], 1 - counts[:, 0])[0], strict=True):
            table[name][column] = round(cost)
    return table


def errors(table, samples):
    """Of the flash: the mean size, and the worst on each side."""
    with priced_by(table):
        error = np.array([Footprint.of(each.usage).flash_bytes / each.flash - 1 for each in samples])
    return f"{np.abs(error).mean():.1%} ({error.min():+.1%} to {error.max():+.1%})"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--write", action="store_true", help="replace codegen/costs.toml")
    is_writing, before = parser.parse_args().write, dict(costs.COSTS)
    compiler = tools.run([tools.find("avr-gcc"), "-dumpversion"], "Asking avr-gcc for its version").strip()
    with Parallel(os.cpu_count(), backend="multiprocessing") as parallel:
        built = {
            make.__name__[3:]: list(
                filter(None, parallel(delayed(measure)(make, seed) for seed in range(count)))
            )
            for make, count in BUILDS.items()
        }
    blind = fit([each for some in built.values() for index, each in enumerate(some) if index % 5])
    print("| Flash of | Builds | Error of the table | Of a refit, on held-out builds |\n|---|--:|--:|--:|")
    for name, some in built.items():
        print(f"| {name} | {len(some)} | {errors(before, some)} | {errors(blind, some[::5])} |")
    table = fit([each for some in built.values() for each in some])
    if lost := sorted(before.keys() - table.keys() - EXACT.keys()):
        print(f"No build used these, so they leave the table: {', '.join(lost)}.")
    if is_writing:
        heading = f"# Bytes of [flash, RAM] with avr-gcc {compiler}. `python -m tests.fit_costs` fits them.\n"
        TABLE.write_text(heading + "".join(f'"{name}" = {cost}\n' for name, cost in table.items()))


if __name__ == "__main__":
    main()
