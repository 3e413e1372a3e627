"""A model knows the data that it was trained on, however that is saved again."""

import json
import shutil

import numpy as np
import pytest

from tests.support.habits import CLASSES, Logs, Table, write_table

QUICK = ("--model", "lamda", "--features", "raw")


@pytest.fixture
def cautions(cli, tmp_path):
    return lambda *data: " ".join(
        json.loads(cli("evaluate", tmp_path / "m.json", *data, "--json").out)["cautions"]
    )


def test_recordings(cli, cautions, tmp_path):
    old, new = (Logs(each=3, rows=100, signal=6).write(tmp_path / str(seed), seed) for seed in (0, 1))
    cli("train", old, *QUICK, "-o", tmp_path / "m.json")
    assert cautions(new) == ""
    assert "trained on 9 of these 9 recordings" in cautions(old)
    assert cli("evaluate", tmp_path / "m.json", old).out.startswith("Caution: The model was trained on")

    header, *rows = (old / "mint_2.csv").read_text().replace(",", ";").splitlines()
    (new / "mint_9.csv").write_text("\n".join([header, *rows[30:]]))
    assert "trained on 1 of these 10 recordings" in cautions(new)
    assert "mint_9.csv" in cautions(new) and "On the others it is" in cautions(new)
    cli("report", tmp_path / "m.json", new, "-o", tmp_path / "r.html")
    page = (tmp_path / "r.html").read_text()
    assert page.index("trained on 1 of these 10") < page.index("Held-out accuracy")


def test_recordings_added_by_update(cli, cautions, tmp_path):
    old, new, other = (Logs(each=2, signal=6).write(tmp_path / str(seed), seed) for seed in range(3))
    cli("train", old, *QUICK, "-o", tmp_path / "first.json")
    cli("update", tmp_path / "first.json", new, "-o", tmp_path / "m.json")
    assert "trained on 12 of these 18 recordings" in cautions(old, new, other)


@pytest.mark.parametrize(
    ("samples", "words"), [(200, "trained on 50% of these rows"), (20_000, "trained on about ")]
)
def test_rows_of_a_table(cli, cautions, tmp_path, samples, words):
    old, new = (Table(samples=samples, signal=3).write(tmp_path / str(seed), seed) for seed in (0, 1))
    cli("train", old, *QUICK, "-o", tmp_path / "m.json")
    assert cautions(new) == ""
    shutil.copy(old / "table.csv", new / "more.csv")
    assert words in cautions(new)


@pytest.mark.parametrize("rows", ["series", "independent"])
def test_readings_that_are_equal_by_chance_are_not_taken_for_training_data(cli, cautions, tmp_path, rows):
    for seed in (0, 1):
        labels = np.repeat(np.arange(6) % 3, 2000)
        readings = 100 * labels + np.random.default_rng(seed).integers(1, 3, len(labels))
        write_table(tmp_path / f"{seed}.csv", {"s1": readings, "label": np.array(CLASSES)[labels]})
    assert cli("train", tmp_path / "0.csv", *QUICK, "--rows", rows, "-o", tmp_path / "m.json").status == 0
    assert cautions(tmp_path / "1.csv") == ""
