"""The generated C against its Python twin, bit for bit."""

import re
import subprocess
import sys

import numpy as np
import pytest

from fuzzynose.codegen.c.library import render_library
from fuzzynose.codegen.costs import Footprint
from fuzzynose.codegen.lamda import arithmetic, teaching
from fuzzynose.errors import InputError
from fuzzynose.files import write_folder
from fuzzynose.project.tools import find
from tests.support.c import WARNINGS, c_table
from tests.support.lamda import (
    CLASSIFY,
    INTERVALS,
    KINDS,
    SCORE,
    TEACH,
    CLamda,
    avr_footprint,
    draw,
    with_slots,
)
from tests.support.trees import program_around


def assert_twins(model, rows, rng, folder, optimize, target="host"):
    """Classifies and scores extreme rows, teaches until the slots are full, and scores again."""
    wild = rng.integers(-32768, 32768, (40, model.feature_count)).astype(np.int16)
    probes = np.concatenate([rows, model.edge_cases(rng), wild])
    batches = [(CLASSIFY, probes), (SCORE, probes)]
    expected = [model.classify(probes), np.column_stack(model.score(probes))]
    if model.takes_widths:
        widths = rng.integers(0, 65536, probes.shape) >> rng.integers(0, 16, probes.shape)
        batches.append((INTERVALS, probes, widths))
        expected.append(np.column_stack(model.score(probes, half_widths=widths)))

    lessons, count = model.no_lessons, model.class_count
    beyond = (rows.astype(int) * 1.5).clip(-32768, 32767).astype(np.int16)
    course = [(count + 1, rows[:1]), (count, beyond[::count]), (0, rows), (count + 1, wild), (1, rows[:1])]
    for label, taught in course:
        batches.append((TEACH, taught, label))
        for row in taught:
            try:
                lessons = lessons.taught(label, row, model.class_count)
                expected += [[1], lessons.centres[label]]
            except InputError:
                expected.append([0])
            expected.append(np.frombuffer(lessons.to_bytes(), "<u2"))
    probes = np.concatenate([probes, beyond])
    batches.append((SCORE, probes))
    expected.append(np.column_stack(model.score(probes, lessons)))

    words = np.concatenate([np.ravel(part).astype(np.uint16) for part in expected])
    np.testing.assert_array_equal(CLamda(model, folder, optimize, target).run(*batches), words)
    return lessons


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize(("connective", "slots"), [("minmax", 0), ("probabilistic", 3)])
def test_each_adequacy_alone(kind, connective, slots, tmp_path):
    rng = np.random.default_rng(1)
    _, model, _, rows = draw(rng, [kind] * 3, connective=connective)
    assert_twins(with_slots(model, slots), rows, rng, tmp_path, "speed")


@pytest.mark.parametrize("seed", range(16))
def test_random_mixtures(seed, tmp_path):
    rng = np.random.default_rng(seed)
    _, model, _, rows = draw(
        rng,
        rng.choice(KINDS, rng.integers(1, 9)),
        classes=rng.integers(2, 9),
        connective=("minmax", "probabilistic")[seed % 2],
        exigency=rng.choice([0, 0.3, 0.51, 0.8, 1]),
        widen=rng.random() < 0.5,
        sigma=rng.choice([0, 0.02, 0.3]),
    )
    model = with_slots(model, int(rng.choice([0, 1, 3])))
    assert_twins(model, rows, rng, tmp_path, ("speed", "size")[seed // 2 % 2])


@pytest.mark.parametrize("target", ["host", "uno", "rv32"])
@pytest.mark.parametrize("connective", ["minmax", "probabilistic"])
def test_every_adequacy_taught_and_folded(target, connective, tmp_path):
    rng = np.random.default_rng(2)
    _, model, _, rows = draw(rng, KINDS, connective=connective)
    model = with_slots(model, 3)
    lessons = assert_twins(model, rows, rng, tmp_path / "trained", "speed", target)
    folded = model.folded(lessons)
    assert folded.plan("speed").is_wide
    assert_twins(folded, rows, rng, tmp_path / "folded", "speed", target)


def test_prototypes_over_32_kb_on_a_mega(tmp_path):
    rng = np.random.default_rng(3)
    _, model, _, rows = draw(rng, ["gaussian"] * 36, classes=255, rows=1020)
    assert len(model.plan("speed").banks) == 2
    nearest, scores = CLamda(model, tmp_path, target="mega").score(rows[245:255])
    np.testing.assert_array_equal(scores, model.score(rows[245:255])[1])
    assert nearest.tolist() == model.classify(rows[245:255]).tolist()


def test_256_features(tmp_path):
    rng = np.random.default_rng(4)
    _, model, _, rows = draw(rng, ["binomial"] * 256, connective="probabilistic")
    scores = CLamda(with_slots(model, 1), tmp_path).score(rows)
    np.testing.assert_array_equal(np.column_stack(scores), np.column_stack(model.score(rows)))


@pytest.mark.parametrize("connective", ["minmax", "probabilistic"])
@pytest.mark.parametrize(
    ("kinds", "slots", "optimize"),
    [(KINDS, 2, "speed"), (["triangular"] * 2, 0, "speed"), (["qualitative"], 1, "size"), (KINDS, 0, "size")],
)
def test_no_warning_as_c99_or_cpp11_at_any_level(connective, kinds, slots, optimize, tmp_path):
    _, model, _, _ = draw(np.random.default_rng(5), kinds, connective=connective)
    write_folder(tmp_path, render_library(program_around(with_slots(model, slots)), "model", optimize))
    avr = [find("avr-gcc"), "-mmcu=atmega328p"]
    for compiler in (
        ["g++", "-xc++", "-std=c++11", "-O2"],
        [sys.executable, "-m", "ziglang", "cc", "-std=c99", "-O0"],
        [*avr, "-xc++", "-std=c++11", "-Os"],
        [*avr, "-std=c99", "-O0"],
        [*avr, "-std=c99", "-O2"],
        [find("avr-gcc"), "-mmcu=attiny85", "-std=c99", "-Os"],  # has no multiplier
    ):
        subprocess.run([*compiler, *WARNINGS, "-c", "src/model_classifier.c"], cwd=tmp_path, check=True)


@pytest.mark.parametrize("level", ["-O0", "-Os"])
@pytest.mark.parametrize("slots", [0, 2])
@pytest.mark.parametrize(
    ("kind", "tables"), [("crisp", set()), ("gaussian", {"powers"}), ("triangular", {"overlaps"})]
)
def test_only_the_tables_in_use_take_flash(kind, tables, slots, level, tmp_path):
    _, model, _, _ = draw(np.random.default_rng(5), [kind] * 2)
    write_folder(tmp_path, render_library(program_around(with_slots(model, slots))))
    command = [find("avr-gcc"), "-mmcu=atmega328p", "-std=c99", level, "-S", "-o-", "src/model_classifier.c"]
    assembly = subprocess.check_output(command, cwd=tmp_path, text=True)
    assert set(re.findall("powers|logarithms|overlaps", assembly)) == tables


def test_the_runtime_has_the_constants_and_tables_of_python():
    _, model, _, _ = draw(np.random.default_rng(5), KINDS, connective="probabilistic")
    source = "".join(render_library(program_around(with_slots(model, 1))).values())
    names = "ONE MAX_COST MAX_GAUSSIAN_COST MIN_WIDTH MAX_WIDTH MIN_RHO REACH TOP_RANK".split()  # noqa: SIM905
    constants = {name: getattr(arithmetic, name) for name in names} | {"TRAINED_ROWS": teaching.TRAINED_ROWS}
    for name, value in constants.items():
        assert re.search(rf"#define MODEL_{name} (\d+)", source)[1] == str(value), name
    for name in "powers", "logarithms", "overlaps":
        assert c_table(source, name) == getattr(arithmetic, name.upper()).tolist()


@pytest.mark.parametrize(
    ("kinds", "classes", "connective", "slots", "optimize"),
    [
        (["triangular"] * 8, 3, "minmax", 0, "speed"),
        (["triangular"] * 8, 3, "minmax", 4, "size"),
        (["gaussian"] * 12, 50, "probabilistic", 2, "speed"),
        (["gaussian"] * 30, 4, "minmax", 0, "size"),
        (["binomial"] * 6, 10, "probabilistic", 0, "size"),
        (["crisp pair"] * 4, 4, "minmax", 0, "speed"),
        (KINDS * 2, 5, "probabilistic", 3, "speed"),
        (KINDS, 2, "minmax", 3, "size"),
    ],
)
def test_the_estimates_match_the_compiler(kinds, classes, connective, slots, optimize, tmp_path):
    _, model, _, rows = draw(np.random.default_rng(6), kinds, classes, 200, connective=connective)
    model = with_slots(model, slots)
    flash, stack = avr_footprint(model, optimize, tmp_path, rows[:5])
    assert Footprint.of(model.plan(optimize).usage).flash_bytes == pytest.approx(flash, rel=0.1)
    assert stack <= Footprint.of(model.plan(optimize).usage).stack_bytes < stack + 120
