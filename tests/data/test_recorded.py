"""The strict reader of what `record` writes, and what becomes of files that it turns down."""

import csv
import io
from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from fuzzynose.data.dataset import UNLABELLED
from fuzzynose.data.recorded import baseline_of, open_recorded
from fuzzynose.errors import InputError
from fuzzynose.live.recording import Recording

FORMATS = Path(__file__).parents[1] / "formats"
SAMPLE = (FORMATS / "recording-2.csv").read_bytes()


@pytest.mark.parametrize(
    ("version", "started_s", "baseline"),
    [
        (1, None, {}),
        (
            2,
            datetime(2027, 1, 4, 13, 49, 2, 250_000, UTC).timestamp(),
            {"mq3 [kOhm]": 41.2, "mq135 [kOhm]": 278.5},
        ),
    ],
)
def test_each_format_opens_whole(read, version, started_s, baseline):
    path = FORMATS / f"recording-{version}.csv"
    (sheet,) = open_recorded(path)
    assert (sheet.started_s, baseline_of(path)) == (started_s, baseline)
    dataset = read(path, encoding="cp1251")  # which is for the other files of a folder
    assert [(each.name, each.unit) for each in dataset.columns] == [
        ("mq3", "ln(Rs/R0)"),
        ("mq135", "ln(Rs/R0)"),
    ]
    assert (dataset.classes, dataset.period_s) == (('café, "dark"', "clean air"), 1)
    assert dataset.labels.tolist() == [1] * 3 + [UNLABELLED] * 2 + [0] * 3 + [UNLABELLED] * 2
    mq3 = [0.002, -0.003, 0, -0.21, np.nan, -0.538, -0.541, -0.547, -0.302, -0.11]
    assert_array_equal(dataset.values[:, 0], mq3)
    assert any(f"line {5 + 4 * (version - 1)})" in note for note in dataset.notes)


def test_a_file_cut_off_anywhere_gives_its_whole_rows_and_no_more(read, write):
    whole = read(SAMPLE).values
    for size in range(SAMPLE.index(b"\n") + 1, len(SAMPLE)):
        path, rows = write(SAMPLE[:size]), SAMPLE[:size].count(b"\n") - 5
        if rows < 1:
            assert open_recorded(path) == []
        else:
            values = read(path, columns=["mq3", "mq135"]).values
            assert_array_equal(values[:rows], whole[:rows])
            assert np.isnan(values[rows:]).all()


@pytest.mark.parametrize(
    "title", [b"# fuzzynose recording 3\n", b'\xef\xbb\xbf"# fuzzynose recording 12";;\r\n']
)
def test_a_newer_format_is_refused(read, title):
    with pytest.raises(InputError, match=r"readings.csv: is a recording of format \d+.*upgrade"):
        read(title + SAMPLE.partition(b"\n")[2])


def recorded(folder, headings, rows=40, smell="=gin"):
    rng = np.random.default_rng(0)
    with closing(Recording(folder, smell)) as recording:
        recording.baseline = {f"{name} [kOhm]": 41.2 + index for index, name in enumerate(headings)}
        for row in range(rows):
            values = {name: row if name == "count" else round(rng.normal(), 3) for name in headings}
            recording.add(row / 2, smell if 2 * row >= rows else "air", values)
    return recording.path


def saved_again(text, pad=True, decimal=".", **dialect):
    rows, saved = list(csv.reader(text.splitlines())), io.StringIO()
    rows = [
        [cell.replace(".", decimal) for cell in row] + [""] * pad * (len(rows[-1]) - len(row)) for row in rows
    ]
    csv.writer(saved, **dialect).writerows(rows)
    return saved.getvalue()


EDITS = {
    "line ends": lambda text: text.replace("\n", "\r\n"),
    "byte-order mark": lambda text: "\ufeff" + text,
    "padded": saved_again,
    "a comma after each line": lambda text: text.replace("\n", ",\n"),
    "quoted": lambda text: saved_again(text, quoting=csv.QUOTE_ALL),
    "tabs": lambda text: saved_again(text, pad=False, delimiter="\t"),
    "semicolons": lambda text: saved_again(text, decimal=",", delimiter=";"),
    "a remark above": lambda text: text.replace("time [s]", "# window open\ntime [s]"),
    "a remark below": lambda text: text + "# window open\n",
    "another date": lambda text: text.replace("# started,", "# started,about "),
    "a column of text": lambda text: "".join(
        line + ("\n" if line[0] == "#" else ",who\n" if line[0] == "t" else ",me\n")
        for line in text.splitlines()
    ),
}


@pytest.mark.parametrize("rows", [6, 200])
@pytest.mark.parametrize("channels", [1, 2, 16])
@pytest.mark.parametrize("edit", EDITS)
def test_an_edited_file_gives_the_same_readings_through_the_importers(
    read, write, tmp_path, edit, channels, rows
):
    path = recorded(tmp_path, [f"mq{number}" for number in range(channels)], rows)
    edited = write(EDITS[edit](path.read_text()))
    assert open_recorded(path) and open_recorded(edited) is None
    ours, theirs = read(path), read(edited)
    assert (theirs.columns, theirs.classes, theirs.period_s) == (ours.columns, ("=gin", "air"), 0.5)
    assert_array_equal(theirs.values, ours.values)
    assert_array_equal(theirs.labels, ours.labels)


@pytest.mark.parametrize("rows", ["0,air,9.0\n1,gin,3.5", "5,air,9\n6,gin,3.5", "0, air, 9\n1, gin, 3.5"])
def test_a_file_typed_under_the_same_header_keeps_its_last_line(read, rows):
    assert read(f"time [s],label,mq3\n{rows}").values[:, 0].tolist() == [9, 3.5]


def test_a_count_that_a_sketch_prints_is_no_input(read, tmp_path):
    assert [column.name for column in read(recorded(tmp_path, ["count", "mq3"])).columns] == ["mq3"]


def test_a_long_file_is_checked_and_read_to_its_end(read, write):
    text = "time [s],label,mq3\n" + "".join(f"{row},{row % 2},{row % 7}\n" for row in range(60_000))
    dataset = read(text)
    assert dataset.classes == ("0", "1") and "fuzzynose recordings" in dataset.notes[0]
    assert_array_equal(dataset.values[:, 0], np.arange(60_000) % 7)
    assert open_recorded(write(text + "60000,1,oops\n")) is None
