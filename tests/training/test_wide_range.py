"""Inputs that span decades, from the choice of their scale to the C and a simulated board."""

import csv
import io
import json
import re
import subprocess
from pathlib import Path

import numpy as np
import pytest

from fuzzynose import FGDTClassifier, FuzzyForestClassifier, LAMDAClassifier, Model
from fuzzynose.codegen.c.library import render_library
from fuzzynose.codegen.edges import edge_readings
from fuzzynose.codegen.integers import INT16_MAX, INT32_MAX, LEAST_READING, MISSING, Scale
from fuzzynose.codegen.interpreter import Interpreter
from fuzzynose.codegen.verdict import Cause
from fuzzynose.data.dataset import Column, Recipe
from fuzzynose.data.reading import read_dataset
from fuzzynose.model.channels import fit_channels
from tests.support.c import WARNINGS, HostLibrary, assert_same, compile_c, run_c

pytestmark = pytest.mark.filterwarnings("error")

RANGE_SPIKE = Path(__file__).parents[1] / "data" / "inputs" / "range-spike"
MARKER = 102_400_000
TREE, LAMDA = ("--model", "fgdt", "--features", "raw"), ("--model", "lamda", "--features", "raw")
LOGARITHMIC = Scale(logarithmic=True)
ROWS = 30  # in a recording
FOUR_CLASSES = (10e3, 11e3, 50e6, 55e6)
TAKE_LOGARITHMS = """
#include <stdio.h>
#include "model.h"
int main(void)
{
    int32_t value;
    while (fread(&value, 4, 1, stdin)) {
        int16_t reading = model_logarithm(value);
        fwrite(&reading, 2, 1, stdout);
    }
    return 0;
}
"""


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def resistances(levels, spike=MARKER, rate=0.0):
    """Three recordings of each level, within 1% of it but for the spikes; and their labels."""
    rng = np.random.default_rng(0)
    labels = np.tile(np.arange(len(levels)), 3).repeat(ROWS)
    ohms = np.rint(np.take(levels, labels) * rng.uniform(0.99, 1.01, len(labels)))
    return np.where(rng.random(len(labels)) < rate, spike, ohms), labels


def write(values, labels, heading="gas [ohm]", name="data.csv"):
    rows = enumerate(zip(np.reshape(values, (len(labels), -1)).tolist(), labels, strict=True))
    lines = [f"r{i // ROWS},{i % ROWS},{','.join(map(repr, row))},c{label}" for i, (row, label) in rows]
    Path(name).write_text("\n".join([f"recording,time,{heading},label", *lines]) + "\n")
    return name


def trained(cli, *arguments):
    outcome = cli("train", *arguments, "-o", "m.json")
    assert outcome.status == 0, outcome.err
    return Model.load("m.json")


def channel(values, labels=None):
    return fit_channels([Column(name="gas")], np.array(values, float)[:, None], labels=labels)[0]


@pytest.mark.parametrize("options", [TREE, LAMDA, ()], ids=["tree", "lamda", "searched"])
def test_range_spike_scores_as_without_its_spikes_which_are_faults(cli, options):
    evaluation = trained(cli, RANGE_SPIKE, *options).evaluation
    assert (evaluation.accuracy, evaluation.rows) == (1, 60)
    assert {each.accuracy for each in evaluation.trade_offs} == {1}
    assert any("12 rows" in remark for remark in evaluation.remarks)
    verdicts = list(csv.DictReader(io.StringIO(cli("predict", "m.json", RANGE_SPIKE / "mint1.csv").out)))
    assert [row for row, each in enumerate(verdicts) if each["status"] == "fault"] == [5, 11]
    assert {each["nearest"] for each in verdicts if each["status"] != "fault"} == {"mint"}


@pytest.mark.parametrize("rate", [0.03, 0.4, 0.8])
@pytest.mark.parametrize(("heading", "ohms"), [("gas [ohm]", 1), ("gas", 1), ("gas [kohm]", 1000)])
def test_a_marker_at_any_rate_and_in_any_unit_costs_nothing(cli, rate, heading, ohms):
    values, labels = resistances((11e3, 12e3), rate=rate)
    assert trained(cli, write(values / ohms, labels, heading), *TREE).evaluation.accuracy == 1


@pytest.mark.parametrize("options", [TREE, LAMDA])
def test_spikes_that_differ_are_readings_and_spoil_only_their_own_rows(cli, options):
    values, labels = resistances((11e3, 12e3), np.linspace(9e7, 1e8, 6 * ROWS), 0.15)
    model = trained(cli, write(values, labels), *options)
    assert model.evaluation.rows == len(values)
    assert (model.predict(values[:, None]).nearest == labels)[values < 1e6].all()


@pytest.mark.parametrize(
    "options",
    [
        TREE,
        LAMDA,
        ("--model", "forest", "--features", "levels"),
        ("--model", "lamda", "--features", "smooth"),
    ],
)
def test_near_classes_stay_apart_at_both_ends_and_the_c_agrees(cli, tmp_path, options):
    values, labels = resistances(FOUR_CLASSES)
    model = trained(cli, write(values, labels), *options)
    assert model.evaluation.accuracy == 1
    readings = np.concatenate([model.program.encode(values[:, None]), edge_readings(model.program)])
    assert_same(
        HostLibrary(model.program, tmp_path / "c").step(readings), Interpreter(model.program).run(readings)
    )


def test_one_spike_does_not_drag_lamdas_running_means(cli):
    values, labels = resistances((11e3, 12e3))
    values[10] = 1e9
    assert (
        trained(cli, write(values, labels), "--model", "lamda", "--features", "smooth").evaluation.accuracy
        > 0.95
    )


def test_a_top_value_that_tells_a_class_is_a_reading():
    values, labels = resistances((11e3, 12e3, 13e3), rate=0.05)
    assert channel(values, labels).rail == LOGARITHMIC.encode(MARKER)
    values[(labels == 2) & (np.arange(len(labels)) % 10 > 0)] = MARKER
    assert channel(values, labels).rail is None


def test_markers_do_not_silence_an_array_that_mostly_has_other_sensors_to_go_by():
    values, labels = resistances((11e3, 12e3))
    table = np.where(np.random.default_rng(0).random((len(values), 8)) < 0.2, MARKER, values[:, None])
    inputs = fit_channels([Column(name=f"s{index}") for index in range(8)], table, labels=labels)
    assert {(each.scale, each.rail) for each in inputs} == {(LOGARITHMIC, None)}


def test_a_reading_far_from_training_is_unknown_and_zero_or_less_is_a_fault(cli):
    model = trained(cli, RANGE_SPIKE, *TREE)
    causes = model.predict([[5e6], [50], [0], [-1], [MARKER], [np.nan]]).cause
    assert causes.tolist() == [*[Cause.OUT_OF_RANGE] * 2, *[Cause.RAILED] * 3, Cause.MISSING]


@pytest.mark.parametrize(
    "values",
    [
        np.random.default_rng(0).random(5000),
        np.random.default_rng(0).exponential(size=5000),
        np.random.default_rng(0).normal(size=5000) ** 5,
        np.geomspace(1, 30_000, 500).round(),
        np.geomspace(1, 60_000, 5000).round(),
        np.linspace(20_000, 900_000, 500),
    ],
    ids=["uniform", "exponential", "signed", "exact", "nearly exact", "two decades"],
)
def test_what_a_linear_scale_serves_keeps_it(values):
    assert not channel(values).scale.logarithmic


@pytest.mark.parametrize("name", ["huerta/huerta_1min.csv", "coffee", "three-places", "tables/crx.data"])
def test_public_data_of_ordinary_range_keeps_linear_scales(data, name):
    dataset = read_dataset([data / name], Recipe())
    inputs = fit_channels(dataset.columns, dataset.values, labels=dataset.labels)
    assert not any(each.scale.logarithmic for each in inputs)


@pytest.mark.parametrize("unit", [1e-9, 1e-6, 1e-3, 1, 1e6])
def test_five_decades_keep_their_relative_precision_in_any_unit(unit):
    values = np.geomspace(2e3, 2e8, 3000) * unit
    scale = channel(values).scale
    assert scale.decode(scale.encode(values)) == pytest.approx(values, rel=2e-3, abs=0)


def test_whole_numbers_are_not_multiplied_before_their_logarithm():
    assert channel([10, 11, 50_000, 55_000] * 30).scale == LOGARITHMIC


def test_decoding_gives_the_least_value_of_each_step():
    wholes = np.unique(np.geomspace(1, INT32_MAX - 1, 100_000).round())
    readings = LOGARITHMIC.encode(wholes)
    least = LOGARITHMIC.decode(readings)
    assert (LOGARITHMIC.encode(least) == readings).all()
    assert (LOGARITHMIC.encode(least - 1) < readings).all()
    assert np.abs(readings - 1024 * np.log2(wholes + 1)).max() < 2
    ends = LOGARITHMIC.encode([0, -1e-300, 1e300, np.inf, np.nan])
    assert ends.tolist() == [0, LEAST_READING, INT16_MAX, MISSING, MISSING]


def test_the_library_gives_the_logarithm_that_python_does_and_says_to_use_it(cli, tmp_path):
    program = trained(cli, RANGE_SPIKE, *TREE).program
    powers = np.add.outer(2 ** np.arange(31), [-2, -1, 0, 1]).ravel()
    spread = np.geomspace(70_000, INT32_MAX - 1, 50_000)
    values = np.concatenate([np.arange(70_000), spread, powers, [-INT32_MAX - 1, INT32_MAX]]).astype(np.int32)
    readings = run_c(compile_c(program, tmp_path / "c", TAKE_LOGARITHMS), values.view(np.int16))
    assert np.array_equal(readings.view(np.int16), program.encode(values[:, None])[:, 0])
    assert "/* model_logarithm(value in ohm), trained" in (tmp_path / "c/src/model.h").read_text()
    as_cpp = ["avr-g++", "-mmcu=atmega328p", "-std=c++11", "-xc++", "-fsyntax-only", *WARNINGS]
    subprocess.run([*as_cpp, tmp_path / "c/src/model.c"], check=True)


def test_a_model_with_no_such_input_has_no_trace_of_it(cli):
    model = trained(cli, write(*resistances((11e3, 12e3))), *TREE)
    assert "logarithm" not in "".join([Path("m.json").read_text(), *render_library(model.program).values()])


def test_rules_and_the_report_are_in_the_users_unit(cli):
    values, labels = resistances(FOUR_CLASSES)
    trained(cli, write(values / 1000, labels, "gas [kohm]"), *TREE)
    bounds = sorted({float(each) for each in re.findall(r"([\d.]+) kohm", cli("rules", "m.json").out)})
    assert 10.1 < bounds[0] < 10.9
    assert 50_500 < bounds[-1] < 54_500
    assert cli("report", "m.json", "data.csv", "-o", "r.html").status == 0
    assert {"100", "1000", "10000"} <= set(re.findall(r">(\d+)</text>", Path("r.html").read_text()))


@pytest.mark.parametrize(("option", "sigmas"), [("--sigma", 1), ("--confidence-interval", 3.92)])
def test_a_width_is_given_in_the_users_unit(cli, option, sigmas):
    (term,) = trained(cli, RANGE_SPIKE, option, f"gas={112 * sigmas}").program.classifier.terms
    assert term.tally.sigma == pytest.approx(0.01, rel=0.01)


def test_similar_categories_are_named_by_their_values(cli):
    labels = np.tile([0, 1, 2], 3).repeat(ROWS)
    Path("alike.csv").write_text("gas,10000\n11000,0.5\n")
    options = ("--adequacy", "gas=qualitative", "--similarity", "alike.csv")
    model = trained(cli, write(np.take([10e3, 11e3, 5e7], labels), labels), *options)
    (term,) = model.program.classifier.terms
    assert list(term.codes) == LOGARITHMIC.encode([10e3, 11e3, 5e7]).tolist()
    assert term.shares[0] == (32767, 16384, 0)


def test_update_adds_a_class_between_the_others(cli):
    trained(cli, write(*resistances(FOUR_CLASSES)), *LAMDA)
    values, labels = resistances((*FOUR_CLASSES, 7e5))
    assert cli("update", "m.json", write(values, labels), "-o", "new.json").status == 0
    assert (Model.load("new.json").predict(values[:, None]).nearest == labels).all()


def test_rank_sees_the_sensor_behind_its_spikes(cli):
    values, labels = resistances((11e3, 12e3), rate=0.2)
    weak = np.random.default_rng(1).normal(labels).round(3)
    outcome = cli("rank", write(np.column_stack([values, weak]), labels, "gas,weak"), "--json")
    assert json.loads(outcome.out)["weights"]["gas"] > 0.9


@pytest.mark.parametrize(
    "estimator", [FGDTClassifier(), FuzzyForestClassifier(5, random_state=0), LAMDAClassifier()]
)
def test_an_estimator_fitted_on_ohms_keeps_agreeing(estimator):
    values, labels = resistances(
        (10e3, 50e6, 55e6) if isinstance(estimator, LAMDAClassifier) else FOUR_CLASSES
    )
    rows = values[:, None]
    model = Model.from_estimator(estimator.fit(rows, labels), rows)
    assert (model.predict(rows).nearest == estimator.predict(rows)).all()


def test_the_humidity_filter_takes_the_climate_out_of_a_logarithm(cli):
    _, labels = resistances(FOUR_CLASSES)
    climate = np.random.default_rng(0).normal((50, 20), 3, (len(labels), 2)).round(1)
    ohms = np.take(FOUR_CLASSES, labels) * np.exp(-0.02 * climate[:, 0])
    name = write(np.column_stack([ohms, climate]), labels, "gas [ohm],Humidity,Temperature")
    model = trained(cli, name, "--model", "fgdt", "--features", "fs")
    (quantity,) = model.program.feature_quantities
    left = quantity.scale.decode(model.predict(model.read([name])).features)
    assert quantity.name == "filtered(ln gas)"
    assert left.std() < 0.05 * np.diff(0.02 * climate[:, 0]).std()


@pytest.mark.parametrize(
    ("spike", "rate", "factor"),
    [
        (1e300, 0.2, 1),
        (-1e300, 0.2, 1),
        (1e-300, 0.2, 1),
        (1e300, 0.005, 1e-3),
        (0, 0, 1e296),
        (0, 0, 1e-304),
    ],
)
def test_extreme_values_raise_no_warning(cli, spike, rate, factor):
    values, labels = resistances((11e3, 12e3), spike, rate)
    name = write(values * factor, labels)
    trained(cli, name, "--model", "forest", "--trees", "2", "--features", "activity")
    trained(cli, name, *TREE)
    for command in (
        ("predict", "m.json", name),
        ("report", "m.json", name, "-o", "r.html"),
        ("cluster", name),
    ):
        assert cli(*command).status == 0
