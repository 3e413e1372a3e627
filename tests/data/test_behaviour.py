"""Columns, recordings and classes are told by what their values do, whatever they are called."""

import json
import os
import re
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from fuzzynose.errors import InputError
from tests.support.habits import Logs, write_table
from tests.support.tutorial import tutorial_data

INPUTS = Path(__file__).parent / "inputs"
ROWS = np.arange(120)
THIRD = ROWS // 40
LABELS = np.array(["air", "gin", "tea"])
RNG = np.random.default_rng(0)
NOISE = RNG.normal(500, 9, 120).round(1)


def names(dataset):
    return [column.name for column in dataset.columns]


@pytest.fixture
def read_columns(read, tmp_path):
    def read_them(table, recipe=None, **options):
        write_table(tmp_path / "t.csv", table)
        return read(tmp_path / "t.csv", recipe, **options)

    return read_them


@pytest.mark.parametrize(
    ("folder", "classes", "inputs", "recordings", "words"),
    [
        ("leak-lab-value", "bad fair good", "s1 s2", 4, "germs"),
        ("leak-clock-names", "air mint", "gas", 1, "alone predicts the class"),
        ("leak-sensor-id", "air mint", "gas", 1, "side by side"),
        ("leak-one-sitting", "cider stout", "s1 s2", 12, "The time in the files' names alone predicts"),
        ("leak-one-hot", "clove cumin thyme", "s1 s2", 36, ""),
        ("default-sheet-names", "fig pear plum", "s1 s2", 9, ""),
        ("class-after-date", "air melon", "s1 s2", 8, "air from melon_01_20310301_air.csv"),
        ("label-is-phase", "draw flush idle", "s1", 4, "also name classes: basil, dill"),
        ("label-name-missed", "1 2", "s1 s2", 1, "Label_Tag"),
        ("junk-label", "log", "s1 s2", 1, ""),
        ("minus-200", "air smoke", "s1 s2", 1, "-200 was taken to mean a missing reading"),
        ("headerless-time", "lime sage", "column2 column3", 2, "column1 (the time)"),
    ],
)
def test_files_that_were_misread(cli, folder, classes, inputs, recordings, words):
    found = json.loads(cli("inspect", INPUTS / folder, "--json").out)
    assert found["classes"] == classes.split()
    assert [column["name"] for column in found["columns"]] == inputs.split()
    assert min(column["low"] for column in found["columns"]) > 0
    assert found["recordings"] == recordings
    assert words in " ".join([*found["notes"], *found["cautions"]])


def test_a_clock_with_no_header_gives_the_period(read):
    assert read(INPUTS / "headerless-time").period_s == 0.5


def test_default_sheet_names_give_way_to_the_files(read):
    assert read(INPUTS / "default-sheet-names", label_from="file").classes == ("fig", "pear", "plum")


def test_labels_in_a_file_of_their_own(read):
    with pytest.raises(InputError, match=r'y\.csv: looks like the labels of .*x\.csv.* column named "label"'):
        read(INPUTS / "labels-apart")


def test_a_file_with_one_quiet_sensor_is_not_taken_for_labels(read, write):
    files = [write("a,temp\n" + "5,20\n6,21\n" * 4, "air.csv"), write("a\n" + "8\n9\n" * 4, "gin.csv")]
    assert read(files).classes == ("air", "gin")


def test_the_pattern_that_is_offered_finds_the_class_amid_a_name(cli, read, write):
    pattern = re.search(
        "GAa, GBb, add --label-pattern '(.*)'", cli("inspect", INPUTS / "class-amid-name").out
    )[1]
    trained = read(INPUTS / "class-amid-name", label_pattern=pattern)
    assert trained.classes == ("GAa", "GBb")
    for name in ("U9_GBb_F100_R2.txt", "GBb.txt"):
        assert read(write("0.00 1 2\n0.01 3 4\n", name), trained.recipe).classes == ("GBb",)
    for wrong, cause in {"(": "is not a regular expression", "x(y)": "finds no class in"}.items():
        assert cause in cli("inspect", INPUTS / "class-amid-name", "--label-pattern", wrong).err


def test_amounts_in_names_do_not_merge_in_silence(read, tmp_path):
    for name in ("ethanol_10", "ethanol_200", "air_1", "air_2"):
        write_table(tmp_path / f"{name}.csv", {"s1": NOISE[:9] * len(name)})
    notes = " ".join(read(tmp_path).notes)
    assert "ethanol from ethanol_10.csv, ethanol_200.csv" in notes
    assert "ethanol_10, ethanol_200 were taken for one class" in notes
    assert read(tmp_path, label_pattern=r"air|ethanol_\d+").classes == ("air", "ethanol_10", "ethanol_200")


NO_INPUTS = {
    "a row number": ROWS + 7,
    "a countdown": 900 - 2 * ROWS,
    "a clock that jitters and pauses": RNG.uniform(900, 1300, 120).cumsum().round() + 50_000 * THIRD,
    "a clock coarser than the rows": ROWS // 3 + 5000,
    "a count that starts again": ROWS % 30,
    "a count that goes round": ROWS % 3,
    "a jar's number": np.repeat([4, 9, 2, 7, 5, 8, 11, 1, 3, 12, 6, 10], 10),
    "a growth curve that the classes were cut from": 1 / (1 + np.exp((59.5 - ROWS) / 40)),
    "a jar's name": np.repeat([f"j{number}" for number in range(12)], 10),
    "what the classes were cut from": 3 * THIRD + RNG.uniform(0, 3, 120),
    "the same, skewed": 10 ** (THIRD + RNG.uniform(0, 1, 120)),
    "the same, in a few levels": np.array([1, 2, 5, 10, 20, 50, 100, 200, 500])[
        3 * THIRD + RNG.integers(0, 3, 120)
    ],
}
SENSORS = {
    "separates the classes": 100 * THIRD + RNG.normal(0, 5, 120),
    "separates them narrowly": 50 * THIRD + RNG.integers(0, 40, 120),
    "has little noise": 100 * THIRD + ROWS % 3,
    "rises to a level in each": (1 + THIRD) * (200 - 100 * np.exp(-(ROWS % 40) / 9)),
    "rises at a rate of each class's own": (1 + THIRD) * (ROWS % 40) * 1.5 + RNG.normal(0, 0.2, 120),
    "keeps each value for a while": np.repeat(
        [310, 342, 297, 365, 520, 488, 561, 503, 716, 690, 745, 702], 10
    ),
    "drifts": ROWS + RNG.normal(0, 3, 120),
}


@pytest.mark.parametrize("column", [*NO_INPUTS, *SENSORS])
def test_a_column_is_an_input_if_it_behaves_as_one(read_columns, column):
    columns = {"s1": NOISE, "列": (NO_INPUTS | SENSORS)[column], "label": LABELS[THIRD]}
    assert names(read_columns(columns)) == ["s1", "列"][: 1 + (column in SENSORS)]
    if columns["列"].dtype.kind != "U":
        assert names(read_columns(columns, columns=["s1", "列"])) == ["s1", "列"]


def test_a_clock_on_no_list_orders_later_files_too(read_columns):
    columns = {"Время": ROWS / 4, "s1": NOISE, "label": LABELS[THIRD]}
    trained = read_columns(columns)
    later = read_columns({name: column[::-1] for name, column in columns.items()}, trained.recipe)
    assert trained.period_s == 0.25
    assert_array_equal(later.values[:, 0], NOISE)


def test_an_uneven_clock_on_no_list_does_not_contradict_the_period_later(read_columns):
    clock = np.random.default_rng(0).uniform(300, 700, 120).cumsum().round()
    columns = {"Время": clock, "s1": NOISE, "label": LABELS[THIRD]}
    trained = read_columns(columns, period_s=2)
    assert read_columns(columns, trained.recipe).period_s == 2


@pytest.mark.parametrize("spell", [int, float, bool])
def test_one_hot_labels(read_columns, spell):
    flags = {f"label_{name}": list(map(spell, code == ROWS % 3)) for code, name in enumerate(LABELS)}
    trained = read_columns({"s1": NOISE, **flags})
    assert (names(trained), trained.classes) == (["s1"], tuple(LABELS))
    assert_array_equal(read_columns({"s1": NOISE, **flags}, trained.recipe).labels, ROWS % 3)
    assert read_columns({"s1": NOISE, **flags, "Remarks": ["fine"] * 120}).classes == tuple(LABELS)
    assert names(read_columns({"s1": NOISE, **flags}, label_column="label_gin")) == ["s1"]
    assert names(read_columns({"s1": NOISE, **flags, "label": LABELS[ROWS % 3]})) == ["s1"]
    assert len(names(read_columns({"s1": NOISE, **flags, "label": LABELS[THIRD]}))) == 4


@pytest.mark.parametrize(
    ("heading", "level", "is_sensor"),
    [
        ("gas_temp200", 40, True),
        ("temp320", 9000, True),
        ("gas_temp", 9000, True),
        ("gas_temp", 21, False),
        ("bme280_temp", 21, False),
        ("temp_raw", 600, False),
    ],
)
def test_a_sensor_named_after_its_heater_is_not_climate(read_columns, heading, level, is_sensor):
    dataset = read_columns({"s1": NOISE, heading: level * NOISE[::-1] / 500, "label": LABELS[THIRD]})
    assert (heading in names(dataset), heading in dataset.climate) == (is_sensor, not is_sensor)


@pytest.mark.parametrize("step", [10, 15, 120, 600])
def test_a_clock_whose_unit_is_in_doubt_is_asked_about(cli, read, tmp_path, step):
    write_table(tmp_path / "t.csv", {"time": step * ROWS, "s1": NOISE + 99 * THIRD, "label": LABELS[THIRD]})
    train = ("train", tmp_path / "t.csv", "--model", "lamda", "--features", "raw", "-o", tmp_path / "m.json")
    asked = cli(*train)
    assert asked.status == 2 and f"--period {step} if those are seconds" in asked.err
    assert read(tmp_path / "t.csv").period_s is None
    assert (
        cli(*train, "--period", step).status
        == cli("predict", tmp_path / "m.json", tmp_path / "t.csv").status
        == 0
    )
    assert json.loads((tmp_path / "m.json").read_text())["program"]["period_ms"] == 1000 * step


def test_sensors_in_a_file_each_on_one_clock_are_one_recording(read, tmp_path):
    rng = np.random.default_rng(0)
    for turn in range(4):
        for sensor in "ab":
            columns = {"time": 1_900_000_000 + 500 * turn + ROWS, "gas": rng.normal(size=120)}
            write_table(tmp_path / str(LABELS[turn % 2]) / f"{sensor}{turn}.csv", columns)
    dataset = read(tmp_path)
    assert (len(dataset.groups), dataset.starts.sum(), dataset.cautions) == (4, 8, ())


def test_cut_files_are_joined_in_their_order_whatever_their_names(read, tmp_path):
    rng = np.random.default_rng(0)
    walk = rng.normal(size=(600, 4)).cumsum(axis=0).round(2)
    for piece, name in zip(np.split(walk, 6), (3, 0, 5, 1, 4, 2), strict=True):
        write_table(tmp_path / f"air_{name}.csv", {f"s{i}": column for i, column in enumerate(piece.T)})
    dataset = read(tmp_path)
    assert_array_equal(dataset.values, walk)
    assert_array_equal(dataset.values[dataset.file_order][:100], walk[100:200])


def test_exposures_that_return_to_the_same_air_stay_apart(read, tmp_path):
    rng = np.random.default_rng(0)
    for turn in range(10):
        response = rng.uniform(50, 99, 3) * np.sin(np.pi * np.arange(200)[:, None] / 200) ** 2
        readings = 500 + response + rng.normal(size=(200, 3))
        write_table(
            tmp_path / f"{LABELS[turn % 2]}_{turn // 2}.csv", dict(zip("abc", readings.T, strict=True))
        )
    dataset = read(tmp_path)
    assert (dataset.groups.tolist(), dataset.cautions) == (list(range(10)), ())


def test_the_times_at_which_files_were_saved_tell_their_order(read, tmp_path):
    files = sorted(Logs(each=3, signal=5).write(tmp_path, 0).iterdir())
    assert not read(tmp_path).cautions
    for order, is_confounded in ((range(9), True), ((0, 3, 6, 1, 4, 7, 2, 5, 8), False)):
        for turn, index in enumerate(order):
            os.utime(files[index], (0, 1_800_000_000 + 200 * turn))
        assert bool(read(tmp_path).cautions) == is_confounded


@pytest.mark.parametrize(("encoding", "name"), [("cp1251", "кофе"), ("gbk", "咖啡"), ("cp1252", "été")])
def test_a_class_that_may_be_garbled_stops_and_names_the_option(cli, tmp_path, encoding, name):
    rows = "".join(f"{level},{name if level > 500 else 'air'}\n" for level in NOISE)
    path, model = tmp_path / "t.csv", tmp_path / "m.json"
    path.write_bytes(f"s1,label\n{rows}".encode(encoding))
    assert "--encoding" in cli("train", path, "-o", model).err and not model.exists()
    assert "not an encoding" in cli("inspect", path, "--encoding", "base64").err
    assert cli("train", path, "--model", "lamda", "-o", model, "--encoding", encoding).status == 0
    for saved_as in (encoding, "utf-8"):
        path.write_bytes(f"s1,label\n{rows}".encode(saved_as))
        assert json.loads(cli("evaluate", model, path, "--json").out)["classes"] == ["air", name]


def test_a_history_is_held_to_the_period_that_is_asked_for(read):
    assert len(read(INPUTS / "home-assistant", period_s=30).values) == 29


def test_the_unnamed_numbers_of_a_sketch_are_all_sensors(read):
    assert names(read("time [s],label,column1,column2\n0,air,5,9\n1,gin,7,3\n")) == ["column1", "column2"]


@pytest.mark.parametrize("sign", [1, -1])
def test_a_slow_response_is_no_clock(read, tmp_path, sign):
    rng = np.random.default_rng(0)
    for turn in range(9):
        response = 9000 + 700 * (turn % 3) + rng.normal(0, 30) + sign * 2000 * (1 - np.exp(-ROWS / 300))
        write_table(
            tmp_path / f"{LABELS[turn % 3]}_{turn // 3}.csv", {"a": response, "b": rng.normal(size=120)}
        )
    dataset = read(tmp_path)
    assert (names(dataset), dataset.file_order, dataset.cautions) == (["a", "b"], None, ())


def test_what_record_makes_of_steady_sensors_keeps_them_all():
    dataset = tutorial_data()
    assert (len(dataset.columns), dataset.groups.tolist(), dataset.cautions) == (4, list(range(9)), ())


def test_a_second_clock_that_jitters_is_no_input(read, tmp_path):
    rng = np.random.default_rng(0)
    for turn in range(9):
        millis = 1000 * (200 * turn + ROWS) + rng.integers(0, 60, 120)
        write_table(
            tmp_path / f"{LABELS[turn // 3]}_{turn % 3}.csv",
            {"time [s]": ROWS, "Время": millis, "a": rng.normal(size=120)},
        )
    assert names(read(tmp_path)) == ["a"]


def test_an_id_in_a_shuffled_table_tells_its_samples(read_columns):
    jars = np.random.default_rng(0).integers(1, 25, 120)
    dataset = read_columns({"s1": NOISE, "банка": jars, "label": LABELS[jars % 3]})
    assert (names(dataset), dataset.groups.max() + 1) == (["s1"], len(set(jars)))


def test_a_column_that_may_be_the_labels_source_stays_with_a_caution(read_columns):
    dataset = read_columns(
        {
            "s1": NOISE[:24],
            "germs": np.sort(NOISE[24:48])[ROWS[:24] * 7 % 24],
            "label": LABELS[ROWS[:24] * 7 % 24 // 8],
        }
    )
    assert names(dataset) == ["s1", "germs"] and 'ranges of "germs"' in dataset.cautions[0]


def test_repeats_are_found_beside_sensors_that_are_all_noise(read_columns):
    rng = np.random.default_rng(0)
    samples = rng.permutation(270) // 3
    values = np.c_[
        rng.normal(size=(90, 3))[samples] + rng.normal(0, 0.03, (270, 3)), rng.normal(size=(270, 3))
    ]
    dataset = read_columns(dict(zip("abcdef", values.T, strict=True)) | {"label": LABELS[samples % 3]})
    assert len(set(zip(samples, dataset.groups, strict=True))) < 95 and dataset.groups.max() > 75


def test_a_table_that_drifts_from_class_to_class_gets_a_caution(read_columns):
    rng = np.random.default_rng(0)
    columns = {name: ROWS * rate + rng.normal(0, 25, 120) for name, rate in (("a", 1), ("b", -0.8), ("c", 0))}
    assert "order alone" in read_columns(columns | {"label": LABELS[THIRD]}).cautions[0]


@pytest.mark.parametrize(
    ("stamp", "days"),
    [("13-0{}-00", 1), ("09.1{0}.2{0}", 1), ("1{}-03-26", 6), ("2031030{}", 6)],
)
def test_a_time_of_day_in_a_name_is_no_date(read, tmp_path, stamp, days):
    rng = np.random.default_rng(0)
    for turn in range(6):
        write_table(
            tmp_path / f"{LABELS[turn // 3]}_{stamp.format(turn + 1)}.csv",
            {"a": rng.normal(turn % 2 * 9, 1, 9)},
        )
    assert len(set(read(tmp_path).days)) == days


def test_two_shuffled_rounds_get_no_caution(read, tmp_path):
    rng = np.random.default_rng(0)
    for turn, label in enumerate([0, 1, 2, 2, 0, 1]):
        write_table(
            tmp_path / f"{LABELS[label]}_2031-03-04_09-0{turn}.csv", {"a": rng.normal(9 * turn, 1, 9)}
        )
    assert not read(tmp_path).cautions
