"""Labels, columns, recordings and time are understood as their owner meant them."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from fuzzynose.data.dataset import UNLABELLED, Column
from fuzzynose.data.path_labels import class_in_name
from fuzzynose.data.suspects import find_suspects, leave_out_suspects
from fuzzynose.errors import InputError
from fuzzynose.live.recording import csv_line


def table(header, *columns):
    return header + "\n" + "".join(",".join(map(str, row)) + "\n" for row in zip(*columns, strict=False))


def noise(seed, rows=40):
    return np.random.default_rng(seed).integers(100, 900, rows)


def names(dataset):
    return [column.name for column in dataset.columns]


@pytest.mark.parametrize(
    ("stem", "name"),
    [
        ("Fenol2", "Fenol"),
        ("red wine_03", "red wine"),
        ("tea-black.1657743032240", "tea-black"),
        ("coffee.3kq0vx1a", "coffee"),
        ("whisky-05-01-24", "whisky"),
        ("20-4-gin", "gin"),
        ("rose_20251211_065208", "rose"),
        ("rose (2)", "rose"),
        ("2-butanone-1", "2-butanone"),
        ("CO2", "CO2"),
        ("CO2_4", "CO2"),
        ("7", "7"),
        ("trial2_air", "air"),
        ("air_sample3", "air"),
        ("air_1_data", "air"),
        ("blend2_run1", "blend2"),
        ("sample_A", "sample_A"),
    ],
)
def test_class_in_file_name(stem, name):
    assert class_in_name(stem) == name


@pytest.mark.parametrize(
    ("files", "source"),
    [
        (["air/1", "air/2", "wine/1"], "folder"),
        (["air/take1", "wine/take1"], "folder"),
        (["air/air fresh", "air/air stale", "wine/wine red"], "folder"),
        (["air/run1/data", "air/run2/data", "wine/run1/data"], "folder"),
        (["air1", "Air2", "wine1"], "file"),
        (["monday/air", "monday/wine", "tuesday/air"], "file"),
    ],
)
def test_labels_from_paths(read, write, tmp_path, files, source):
    for seed, name in enumerate(files):
        write(table("time [s],a", range(40), noise(seed)), f"{name}.csv")
    write("Made with rig 2", "README.txt")
    dataset = read(tmp_path)
    assert (dataset.classes, dataset.recipe.label_from) == (("air", "wine"), source)
    assert len(dataset.recording_names) == len(files)


def test_labels_keep_their_text(read):
    labels = ["7", "3", "10", "007", "None", 'a "b"', "red wine", "red-wine", "LOW", "low"]
    dataset = read(table("a,label", noise(0), labels))
    assert [dataset.classes[code] for code in dataset.labels] == labels


def test_slip_in_a_label_is_mended_aloud(read):
    dataset = read(table("a,label", noise(0), ["air"] * 10 + ["Air", "air.", " air ", "wine"]))
    assert dataset.classes == ("air", "wine")
    assert 'The label "Air" was read as "air".' in dataset.notes


def test_ids_clocks_and_climate_are_inputs_only_when_asked_for(read):
    header = ",Session,date,time_ms,Temp.,RH,bme_pressure,H2min,NO,class"
    rows = range(40)
    columns = (
        rows,
        [r // 10 for r in rows],
        ["2024-01-02"] * 40,
        [r * 500 for r in rows],
        *map(noise, range(5)),
    )
    content = table(header, *columns, "ab" * 20)
    dataset = read(content)
    assert names(dataset) == ["H2min", "NO"]
    assert list(dataset.climate) == ["Temp.", "RH", "bme_pressure"]
    assert (dataset.period_s, len(dataset.recording_names), set(dataset.days)) == (0.5, 4, {0})
    assert names(read(content, with_climate=True)) == ["Temp.", "RH", "H2min", "NO"]
    assert names(read(content, columns=["no", "time_ms"])) == ["NO", "time_ms"]
    for asked in ({"columns": ["absent"]}, {"label_column": "absent"}, {"recording_column": "absent"}):
        with pytest.raises(InputError, match='no column "absent"'):
            read(content, **asked)


@pytest.mark.parametrize(
    ("heading", "ids", "labels", "recordings"),
    [
        ("bottle_id", [r // 5 for r in range(40)], "x" * 20 + "y" * 20, 8),
        ("Run No", [r % 10 for r in range(40)], "xy" * 20, 10),
        ("time [s]", [r % 10 for r in range(40)], "x" * 20 + "y" * 20, 4),
        ("id", range(40), "xy" * 20, 40),
        ("sample", [r % 20 for r in range(40)], "x" * 20 + "y" * 20, 40),
    ],
)
def test_recordings_within_a_file(read, heading, ids, labels, recordings):
    dataset = read(table(f"{heading},a,class_id,class", ids, noise(0), map(ord, labels), labels))
    assert (names(dataset), dataset.classes, len(dataset.groups)) == (["a"], ("x", "y"), recordings)


def test_qualitative_columns(read):
    content = table("colour,code,size,label", ["red", "blue", "?"] * 4, [4, 2] * 6, noise(0), "ab" * 6)
    trained = read(content, hints=(Column(name="code", qualitative=True),))
    assert [column.categories for column in trained.columns] == [("blue", "red"), ("2", "4"), ()]
    later = read("size,code,colour\n1,4.0,green\n2,2,?\n", trained.recipe, labelled=False)
    assert_array_equal(later.values, [[2, 1, 1], [np.nan, 0, 2]])


@pytest.mark.parametrize(
    "content",
    [
        "MQ 135,extra,MQ3\n2,9,1\n4,9,3\n",
        "1,2\n3,4\n",
        "1,2,air\n3,4,air\n",
        "7,air,1,2\n7,air,3,4\n",
        "mq3 [V],mq135\n0.001,2\n0.003,4\n",
    ],
)
def test_later_files_are_read_as_the_model_was_trained(read, content):
    trained = read(
        table("id,smell,mq3 [mV],mq135", [1] * 20 + [2] * 20, ["air"] * 20 + ["gin"] * 20, noise(0), noise(1))
    )
    later = read(content, trained.recipe, labelled=False)
    assert later.columns == trained.columns
    assert_allclose(later.values, [[1, 2], [3, 4]])


def test_model_trained_on_a_column_is_scored_on_folders(read, write):
    trained = read(table("a,label", noise(0), ["air", "gin"] * 20))
    assert read(write(table("a", noise(1)), "Gin/today.csv"), trained.recipe).classes == ("gin",)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("t [s],a [ppm],label\n0,1,x\n1,2,x\n2,1,x\n", "in ppm, which cannot be converted to kOhm"),
        ("t [s],a,label\n0,1,x\n5,2,x\n10,1,x\n", "a row every 5 s, but the model takes one every 1 s"),
        ("t [s],b,label\n0,1,x\n", 'no column "a"'),
        ("t [s],a\n0,1\n", 'no column "label"'),
        ("1,2,3,4,5\n", "cannot be matched"),
    ],
)
def test_file_that_contradicts_the_model_is_refused(read, content, message):
    trained = read(table("t [s],a [kOhm],label", range(40), noise(0), "xy" * 20))
    with pytest.raises(InputError, match=message):
        read(content, trained.recipe)


def test_files_with_different_sensors_are_refused(read, write):
    with pytest.raises(InputError, match=r'wine\.csv: has no column "b"'):
        read([write("a,b\n1,2\n", "air.csv"), write("a,c\n1,2\n", "wine.csv")])


@pytest.mark.parametrize(
    ("heading", "times", "period"),
    [
        ("timestamp", [4150 + 250 * r for r in range(9)], 0.25),
        ("Time (min)", range(9), 60),
        ("time", [1_700_000_000 + 20 * r for r in range(9)], 20),
        ("time", [1_700_000_000 + r // 4 for r in range(41)], 0.25),
        ("time", [45_000 + r * 2 / 86_400 for r in range(9)], 2),
        ("when", ["23:59:56", "23:59:58", "00:00:00", "00:00:02"], 2),
        ("when", ["31/01/2024 11:00 PM", "01/02/2024 12:00 AM", "01/02/2024 1:00 AM"], 3600),
        ("when", ["01/31/2024 23:00", "02/01/2024 00:00", "02/01/2024 01:00"], 3600),
        ("when", [f"2024-01-02T10:00:0{r}.5Z" for r in range(9)], 1),
    ],
)
def test_period(read, heading, times, period):
    dataset = read(table(f"{heading},a", times, noise(0, 50)))
    assert (dataset.period_s, names(dataset)) == (period, ["a"])


def test_period_option_settles_a_clock_with_no_unit(read):
    content = table("timestamp,a", range(0, 400, 10), noise(0))
    trained = read(content, period_s=1)
    assert read(content, trained.recipe).period_s == 1


def test_shuffled_rows_are_put_in_order_and_can_be_put_back(read):
    order = np.random.default_rng(0).permutation(40)
    dataset = read(table("id,time [s],a,label", order // 20, order % 20, order, "x" * 40))
    assert (np.diff(dataset.values[:, 0].reshape(2, 20)) == 1).all()
    assert_array_equal(dataset.values[dataset.file_order, 0], order)


def test_files_whose_time_runs_on_are_one_recording(read, write, tmp_path):
    for name, start in {"air.b": 0, "air.a": 10, "air.c": 20, "air.d": 500, "gin.a": 0.5}.items():
        times = start + np.arange(10) * 1.0 + (name == "gin.a") * 900
        write(table("time [s],a", times, times), f"{name}.csv")
    dataset = read(tmp_path)
    assert np.bincount(dataset.recordings).tolist() == [30, 10, 10]
    assert_array_equal(dataset.values[:30, 0], range(30))


def test_copies_share_a_group(read, write, tmp_path):
    for number, rows in enumerate([noise(0), noise(1), noise(0), noise(1)[7:], [*noise(0)[:20], *noise(2)]]):
        write(table("a", rows), f"air{number}.csv")
    assert read(tmp_path).groups.tolist() == [0, 1, 0, 1, 2]


def test_log_is_told_from_table(read):
    rng = np.random.default_rng(0)
    labels = np.repeat(["a", "b", "c"], 100)
    log = table("x,label", rng.normal(size=300).cumsum(), labels)
    assert read(log).is_series
    assert not read(log, is_series=False).is_series
    in_runs = read(table("x,label", rng.normal(size=300), np.repeat(list("ababab"), 50)))
    assert (in_runs.is_series, in_runs.groups.tolist()) == (False, np.repeat(range(6), 50).tolist())
    independent = read(table("x,label", rng.normal(size=300), labels))
    assert not independent.is_series
    assert independent.recording_names[-1].endswith("line 301")


def test_recorded_file_keeps_transitions_and_drops_a_cut_off_line(read):
    dataset = read("time [s],label,mq3 [kOhm],temperature [degC]\n0,air,9,20\n1,,7,20\n2,gin,3,20\n3,gin,3,2")
    assert dataset.columns == (Column(name="mq3", unit="kOhm"),)
    assert dataset.labels.tolist() == [0, UNLABELLED, 1, UNLABELLED]
    assert_array_equal(dataset.values[:, 0], [9, 7, 3, np.nan])


def test_recorded_names_come_back_as_given(read):
    dataset = read(csv_line(["time [s]", "label", "=a"]) + csv_line([0, "-x, y", 1]) + csv_line([1, "@z", 2]))
    assert (names(dataset), dataset.classes) == (["=a"], ("-x, y", "@z"))


def test_huerta_pair_of_files(read, write, tmp_path):
    metadata = (
        "id\tdate\t\tclass\tt0\tdt\n0\t07-04-15\tbanana\t13.49\t0.01 \n1\t07-05-15\twine\t19.61\t0.02 \n"
    )
    write(metadata, "HT_Sensor_metadata.dat")
    lines = ["id time        R1  R2  R3  R4  R5  R6  R7  R8  Temp.  Humidity"]
    for number in (0, 1):
        for second in range(-10, 90):
            lines.append(
                f"{number}  {(second + 0.5) / 3600:.6f}  " + "  ".join(map(str, noise(len(lines), 10))) + " "
            )
    readings = write("\n".join(lines), "HT_Sensor_dataset.dat")
    for paths in (tmp_path, readings):
        dataset = read(paths)
        assert (dataset.classes, dataset.period_s, len(dataset.columns)) == (("banana", "wine"), 1, 8)
        assert np.bincount(dataset.labels + 1).tolist() == [92, 36, 72]
        assert set(dataset.days) == {0, 1}


def test_suspect_channels(read):
    ids = np.repeat(range(4), 40)
    wraps = np.where(ids == 1, 2**32 - 1, noise(0, 160))
    dies = np.where(ids == 2, 0, noise(1, 160))
    quiet = np.where(ids < 2, 0, np.arange(160) // 20)
    large = noise(2, 160) * 1000
    header = "id,wraps,dies,quiet,large,constant,label"
    dataset = read(table(header, ids, wraps, dies, quiet, large, [5] * 160, ids % 2))
    assert list(find_suspects(dataset)) == ["wraps", "dies", "constant"]
    kept = leave_out_suspects(dataset)
    assert kept.recipe.columns == kept.columns == dataset.columns[2:4]
    assert_array_equal(kept.values, np.c_[quiet, large])


SMELLS = ["air"] * 20 + ["wine"] * 20


@pytest.mark.parametrize("name", ["count", "#", "Serial Number", "Reading", "time_since_start"])
def test_a_counter_is_no_input_but_a_sensor_by_its_name_is(read, name):
    assert names(read(table(f"a,{name},label", noise(0), range(40), SMELLS))) == ["a"]
    assert names(read(table(f"a,{name},label", noise(0), noise(1), SMELLS))) == ["a", name]


def test_the_label_over_again_is_no_input(read):
    codes = [0] * 20 + [1] * 20
    assert names(read(table("a,encoded,label", noise(0), codes, SMELLS))) == ["a"]
    assert names(read(table("a,gas,label", noise(0), SMELLS, codes))) == ["a"]
    assert names(read(table("a,lid,label", noise(0), [1, *codes[1:]], SMELLS))) == ["a", "lid"]
    assert names(read(table("lid,label", codes, SMELLS))) == ["lid"]


def test_a_column_of_words_does_not_turn_a_log_into_a_table(read):
    status = ["ok", "ok", "hot", "ok"] * 10
    log = read(table("a,status,label", 300 + np.arange(40) ** 2 // 9, status, SMELLS))
    assert (log.is_series, names(log)) == (True, ["a"])
    survey = read(table("a,status,label", noise(0), status, SMELLS))
    assert (survey.is_series, names(survey)) == (False, ["a", "status"])


def test_a_word_that_ends_every_line_is_no_class(read, write, tmp_path):
    for seed, name in enumerate(["air", "wine"]):
        write("".join(f"{value} ppm\n" for value in noise(seed)), f"{name}.txt")
    assert read(tmp_path).classes == ("air", "wine")


def test_a_slip_of_case_is_no_new_category(read):
    dataset = read(table("lid,label", ["On", *["on"] * 19, *["off"] * 19, "off."], SMELLS))
    assert dataset.columns[0].categories == ("off", "on")
    assert_array_equal(dataset.values[:, 0], [1] * 20 + [0] * 20)
    assert 'The category "On" was read as "on".' in dataset.notes


@pytest.mark.parametrize(("pause", "recordings"), [(60, [0] * 40), (86_400, [0] * 20 + [1] * 20)])
def test_a_long_pause_ends_a_recording(read, pause, recordings):
    clock = np.arange(40) + pause * (np.arange(40) >= 20)
    assert_array_equal(read(table("time [s],a,label", clock, noise(0), SMELLS)).recordings, recordings)


def test_files_without_a_clock_are_a_series_only_if_neighbours_are_alike(read, write, tmp_path):
    for seed, name in enumerate(["air", "wine"]):
        write(table("a", (noise(seed, 200) - 500).cumsum()), f"logs/{name}.csv")
        write(table("a", noise(seed, 200)), f"tables/{name}.csv")
    assert any("taken to be a time series" in note for note in read(tmp_path / "logs").notes)
    assert any("taken to be independent" in note for note in read(tmp_path / "tables").notes)
    assert not read(tmp_path / "logs", is_series=False).is_series
    assert read(tmp_path / "tables", is_series=True).is_series
