"""The accuracy printed is that on new data, or a caution above it says why it cannot be."""

import json
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st
from sklearn import datasets

from fuzzynose.data.reading import read_dataset
from fuzzynose.model.evaluation import Evaluation
from fuzzynose.training.scoring import evaluate
from fuzzynose.training.settings import Settings
from fuzzynose.training.train import train
from tests.support.habits import CLASSES, Logs, Table, sensor_columns, write_table

QUICK = Settings(model="forest", trees=8, max_leaves=64)
QUICK_OPTIONS = ("--model", "lamda", "--features", "raw")


def printed_and_new(habits, folder, seed=0, how=QUICK):
    """The model, and its accuracy on fresh samples that were recorded in turn."""
    model = train(read_dataset([habits.write(folder / "old", seed)]), how)
    if isinstance(habits, Table):
        fresh = Table(samples=900, signal=habits.signal)
    else:
        fresh = Logs(each=150, rows=habits.rows, signal=habits.signal)
    new = model.read([fresh.write(folder / "new", seed + 1000)], labelled=True)
    return model, evaluate(model.program, new).accuracy


def blames_time(cautions):
    return bool(cautions) and " alone " in cautions[0] and "record A B C --repeat 3" in cautions[0]


# Each has enough samples or recordings that ten points are about three standard errors.
MENDED = {
    "measured three times": Table(repeats=3),
    "measured three times, sorted by class": Table(repeats=3, sorted_by_class=True),
    "measured three times, shuffled": Table(repeats=3, shuffled=True),
    "saved twice": Logs(saved_twice=True),
    "a jar column": Logs(jar=True),
    "a clock on no list": Logs(clock="Время"),
    "a count on no list": Table(clock=True, sorted_by_class=True, shuffled=True),
    "several recordings cut up": Logs(pieces=3),
    "independent rows in a file a class": Table(samples=600, file_a_class=True, signal=0.5),
}


@pytest.mark.parametrize("habit", MENDED)
def test_the_figure_is_that_of_new_data(habit, tmp_path):
    model, new = printed_and_new(MENDED[habit], tmp_path)
    assert abs(model.evaluation.accuracy - new) < 0.1
    assert [channel.name for channel in model.program.inputs] == ["s1", "s2", "s3", "s4"]
    assert blames_time(model.evaluation.cautions) == MENDED[habit].is_confounded


@pytest.mark.parametrize(
    "habits",
    [
        Logs(each=1, rows=60, pieces=10),
        Logs(each=1, rows=60, pieces=10, saved_twice=True, clock=""),
        Logs(each=6, one_after_another=True, stamped=True),
        Logs(each=6, one_after_another=True, clock="Время"),
        Logs(each=6, one_after_another=True),
    ],
)
def test_where_time_predicts_the_class_that_is_said_above_the_figure(cli, habits, tmp_path):
    folder = habits.write(tmp_path / "data", 0)
    first, *_ = shown = cli("train", folder, *QUICK_OPTIONS, "-o", tmp_path / "m.json").out.splitlines()
    assert blames_time([first]) and first.startswith("Caution: ")
    assert any(line.startswith("Accuracy: ") for line in shown[1:])
    found = json.loads(cli("inspect", folder, "--json").out)
    assert blames_time(found["cautions"])
    assert found["distinct_recordings"] == 3 * habits.each


TABLES = st.builds(
    Table,
    samples=st.just(300),
    repeats=st.integers(1, 4),
    **dict.fromkeys(
        ["shuffled", "sorted_by_class", "file_a_class", "saved_twice", "jar", "clock"], st.booleans()
    ),
)
LOGS = st.builds(
    Logs,
    each=st.sampled_from([1, 100]),
    rows=st.just(20),
    pieces=st.sampled_from([1, 3]),
    clock=st.sampled_from(["time [s]", "Время", ""]),
    **dict.fromkeys(["saved_twice", "jar", "one_after_another", "stamped"], st.booleans()),
)


@settings(max_examples=16, phases=[Phase.generate])
@given(TABLES | LOGS, st.integers(0, 999))
def test_any_mix_of_habits_gives_an_honest_figure_or_a_caution(tmp_path_factory, habits, seed):
    how = replace(QUICK, features="raw" if isinstance(habits, Table) else "levels")
    model, new = printed_and_new(habits, tmp_path_factory.mktemp("habits"), seed, how)
    is_cautioned = blames_time(model.evaluation.cautions)
    assert is_cautioned or abs(model.evaluation.accuracy - new) < 0.1
    if isinstance(habits, Logs):
        assert is_cautioned == habits.is_confounded


def test_repeats_too_noisy_to_find_get_a_caution(tmp_path):
    rng = np.random.default_rng(0)
    values = np.repeat(rng.normal(500, 40, (90, 4)), 3, axis=0) + rng.normal(0, 13, (270, 4))
    order = rng.permutation(270)
    write_table(
        tmp_path / "t.csv", sensor_columns(values[order]) | {"label": np.array(CLASSES)[order // 3 % 3]}
    )
    assert "repeated measurements" in train(read_dataset([tmp_path]), QUICK).evaluation.cautions[0]


def test_three_neighbouring_rows_of_each_real_recording(data, tmp_path):
    huerta = read_dataset([data / "huerta" / "huerta_1min.csv"])
    is_long = np.bincount(huerta.recordings[huerta.is_usable], minlength=len(huerta.groups)) > 22
    rows = (huerta.firsts[is_long, None] + [20, 21, 22]).ravel()
    columns = dict(zip((column.name for column in huerta.columns), huerta.values[rows].T, strict=True))
    columns["class"] = np.array(huerta.classes)[huerta.labels[rows]]
    order = np.random.default_rng(0).permutation(len(rows))
    for name, table in {
        "known": columns | {"id": huerta.recordings[rows]},
        "in order": columns,
        "shuffled": {key: column[order] for key, column in columns.items()},
    }.items():
        write_table(tmp_path / f"{name}.csv", table)
    known, *others = (
        train(read_dataset([tmp_path / f"{name}.csv"]), QUICK).evaluation.accuracy
        for name in ("known", "in order", "shuffled")
    )
    assert others == pytest.approx([known] * 2, abs=0.1)


@pytest.mark.parametrize("name", ["iris", "wine", "breast_cancer"])
def test_an_ordinary_table_keeps_its_columns_and_its_folds(name, tmp_path):
    X, y = getattr(datasets, f"load_{name}")(return_X_y=True)
    write_table(tmp_path / "t.csv", {f"x{index}": column for index, column in enumerate(X.T)} | {"label": y})
    dataset = read_dataset([tmp_path])
    assert (dataset.is_series, len(dataset.columns)) == (False, X.shape[1])
    assert dataset.groups.max() + 1 == len(np.unique(X, axis=0))
    evaluation = train(dataset, QUICK).evaluation
    assert evaluation.accuracy > 0.9 and not evaluation.cautions


def test_days_that_the_model_never_saw(cli, tmp_path):
    folder = Logs(each=6, rows=40, days=3, stamped=True, signal=8).write(tmp_path / "data", 0)
    options = ("train", folder, *QUICK_OPTIONS, "-o", tmp_path / "m.json")
    same_air = json.loads(cli(*options, "--json").out)
    assert same_air["other_days"] == {"accuracy": pytest.approx(1, abs=0.1), "rows": 720, "days": 3}
    for file in folder.glob("*2031-03-06*"):  # on the last day, every smell reads as the next
        name, _, rest = file.name.partition("_")
        file.rename(folder / f"{CLASSES[CLASSES.index(name) - 1]}_{rest}")
    assert json.loads(cli(*options, "--json").out)["other_days"]["accuracy"] < 0.7
    assert "on days that the model never saw (720 rows of 3 days)" in cli(*options).out


def test_a_sitting_that_passes_midnight_is_one_day(tmp_path):
    for turn, minute in enumerate(range(-3, 3)):
        clock = 1_900_022_400 + 600 * minute + np.arange(20)
        write_table(
            tmp_path / f"{CLASSES[turn % 2]}{turn}.csv", {"time": clock, "s1": clock % 7 * 1.5 + turn}
        )
    assert set(read_dataset([tmp_path]).days) == {0}


@pytest.mark.parametrize("accuracy", [0.999, 0.004, 0.5])
def test_an_interval_contains_its_figure(accuracy):
    nothing = {"method": "", "rows": 0, "recordings": 0, "classes": (), "confusion": (), "statuses": {}}
    evaluation = Evaluation(**nothing, accuracy=accuracy, interval=(accuracy - 0.002, accuracy + 0.0005))
    low, high = (int(word.strip("%")) for word in evaluation.interval_text.split()[2::2])
    assert low < 100 * accuracy < high


def test_no_warning_of_a_library_reaches_the_user(cli, tmp_path, recwarn):
    write_table(tmp_path / "t.csv", {"s1": np.arange(48) ** 2 % 97, "label": np.arange(48) % 30})
    assert cli("train", tmp_path / "t.csv", "--model", "fgdt", "-o", tmp_path / "m.json").status == 0
    assert not recwarn.list
