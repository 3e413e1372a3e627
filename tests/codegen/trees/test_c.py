"""The generated C against the interpreter, in every layout and table format."""

import subprocess

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from fuzzynose import FGDTClassifier
from fuzzynose.codegen.c.library import render_library
from fuzzynose.codegen.integers import INT16_MAX, INT16_MIN, Scale
from fuzzynose.codegen.trees.granules import BELL
from fuzzynose.codegen.trees.model import Trees
from fuzzynose.codegen.trees.table import AVR_ARRAY_BYTES
from fuzzynose.codegen.trees.tree import Split, Tree
from fuzzynose.files import write_folder
from tests.support.c import WARNINGS, c_table
from tests.support.trees import c_answers, program_around, python_answers, random_trees

FULL, ADC = (INT16_MIN, INT16_MAX), (0, 1023)

# trees, splits in each, features, classes, span of the thresholds
SHAPES = {
    "one leaf": (1, 0, 1, 1, ADC),
    "forest of leaves": (3, 0, 2, 2, ADC),
    "lowest thresholds": (2, 9, 2, 2, (INT16_MIN, INT16_MIN + 3)),
    "highest thresholds": (2, 9, 2, 3, (INT16_MAX - 3, INT16_MAX)),
    "packed, far links": (1, 255, 8, 12, (0, 4094)),
    "packed, 16 features": (4, 256, 16, 13, (-2000, 2000)),
    "just too wide to pack": (6, 30, 2, 4, (0, 4400)),
    "17 features": (8, 20, 17, 8, ADC),
    "128 features": (1, 257, 128, 72, FULL),
    "129 features": (5, 40, 129, 73, FULL),
    "most of everything": (2, 300, 256, 255, FULL),
    "most trees": (255, 1, 3, 2, ADC),
    "many ties": (6, 5, 4, 9, ADC),
}


def hard_rows(trees, span, most):
    rng = np.random.default_rng(1)
    drawn = rng.integers(*span, size=(most // 2, trees.feature_count), endpoint=True, dtype=np.int16)
    return np.concatenate([rng.permutation(trees.edge_cases(rng))[:most], drawn])


def assert_c_matches(trees, optimize, target, folder, rows):
    assert_array_equal(c_answers(trees, optimize, target, folder, rows), python_answers(trees, rows))


@pytest.mark.parametrize("optimize", ["speed", "size"])
@pytest.mark.parametrize("shape", SHAPES.values(), ids=SHAPES)
@pytest.mark.parametrize(("target", "rows"), [("host", 3000), ("mega", 150)])
def test_c_equals_python(shape, optimize, target, rows, tmp_path):
    trees = random_trees(0, *shape)
    assert_c_matches(trees, optimize, target, tmp_path, hard_rows(trees, shape[-1], rows))


@pytest.mark.parametrize("seed", range(12))
def test_c_equals_python_on_drawn_shapes(seed, tmp_path):
    rng = np.random.default_rng(seed)
    sizes = (int(2 ** rng.uniform(0, bits)) for bits in (4.5, 7, 8, 7.9))
    low = int(rng.integers(INT16_MIN, 1000))
    span = (low, min(low + int(2 ** rng.uniform(1, 16)), INT16_MAX))
    trees = random_trees(seed, *sizes, span)
    target = ("host", "host", "rv32")[seed % 3]
    assert_c_matches(trees, ("speed", "size")[seed % 2], target, tmp_path, hard_rows(trees, span, 100))


def test_the_shapes_cover_every_table_format():
    formats = [random_trees(0, *shape).plan("size").table.format for shape in SHAPES.values()]
    assert {(one.is_packed, one.is_offset) for one in formats} == {(a, b) for a in (0, 1) for b in (0, 1)}
    assert {(one.has_nibbles, one.far_bytes) for one in formats} == {(a, b) for a in (0, 1) for b in (0, 2)}
    assert {one.link_bytes for one in formats} == {1, 2}
    assert {np.sign(one.threshold_base) for one in formats} == {-1, 0, 1}


@pytest.mark.parametrize("optimize", ["speed", "size"])
@pytest.mark.parametrize("compiler", [["g++"], ["avr-g++", "-mmcu=atmega328p"]], ids=["host", "avr"])
def test_builds_as_cpp_without_optimisation(compiler, optimize, tmp_path):
    program = program_around(random_trees(0, *SHAPES["packed, 16 features"]))
    write_folder(tmp_path, render_library(program, "model", optimize))
    source = tmp_path / "src" / "model_classifier.c"
    subprocess.run(
        [*compiler, "-std=c++11", *WARNINGS, "-xc++", "-c", source, "-o", tmp_path / "o"], check=True
    )


def test_the_runtime_has_the_bell_of_python():
    library = render_library(program_around(random_trees(0, *SHAPES["one leaf"])))
    assert c_table(library["src/model_granules.h"], "model_bell") == list(BELL)


def test_a_tree_of_70000_nodes(tmp_path):
    trees = random_trees(0, 1, 35_000, 16, 3)
    assert trees.plan("size").table.format.far_bytes == 4
    rows = np.random.default_rng(0).integers(INT16_MIN, INT16_MAX, (5000, 16), dtype=np.int16)
    assert_c_matches(trees, "size", "host", tmp_path, rows)


def test_a_table_of_70_kb_is_right_off_avr(tmp_path):
    trees = random_trees(0, 60, 250, 20, 3)
    assert trees.plan("size").table.size > 70_000
    rows = np.random.default_rng(0).integers(INT16_MIN, INT16_MAX, (500, 20), dtype=np.int16)
    assert_c_matches(trees, "size", "host", tmp_path, rows)


@pytest.mark.parametrize(("count", "is_table"), [(24, True), (25, False)])
def test_a_mega_is_right_on_both_sides_of_the_largest_array(count, is_table, tmp_path):
    """Past it the trees become code, which may lie beyond 64 KB, and the estimate says so."""
    trees = random_trees(0, count, 250, 20, 3)
    plan = trees.plan("size")
    assert (plan.table.size <= AVR_ARRAY_BYTES) == is_table
    assert (plan.usage["flash"] < 65536) == is_table
    rows = np.random.default_rng(0).integers(INT16_MIN, INT16_MAX, (100, 20), dtype=np.int16)
    assert_c_matches(trees, "size", "mega", tmp_path, rows)


@pytest.mark.parametrize("optimize", ["speed", "size"])
def test_3000_sorted_rows_with_alternating_labels(optimize, tmp_path):
    rows, labels = np.arange(3000, dtype=np.int16)[:, None], np.arange(3000) % 2
    trees = FGDTClassifier().fit(rows, labels).lower([Scale()])
    assert_array_equal(c_answers(trees, optimize, "mega", tmp_path, rows[::7])[:, 0], labels[::7])


@pytest.mark.parametrize("optimize", ["speed", "size"])
def test_a_tree_3000_deep_needs_no_recursion_and_no_nesting(optimize, tmp_path):
    chain = [Split(node % 2, INT16_MIN, node, node - 1, ~(node % 3), 99) for node in range(3000)]
    trees = Trees(class_count=3, granules=random_trees(0, 1, 0, 2, 1).granules, trees=[Tree.of(2999, chain)])
    assert Trees.model_validate_json(trees.model_dump_json()) == trees
    assert all(line.depth == 0 for line in trees.plan("speed").branches[0].lines)
    assert_c_matches(trees, optimize, "mega", tmp_path, hard_rows(trees, (0, 3000), 60))


@pytest.mark.parametrize("optimize", ["speed", "size"])
def test_ten_is_air_and_eleven_is_wine(optimize, tmp_path):
    trees = FGDTClassifier().fit([[10], [11]], ["air", "wine"]).lower([Scale()])
    rows = np.array([[INT16_MIN], [9], [10], [11], [12], [INT16_MAX]], np.int16)
    assert c_answers(trees, optimize, "uno", tmp_path, rows)[:, 0].tolist() == [0, 0, 0, 1, 1, 1]
