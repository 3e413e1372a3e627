import csv
import io
import json

import numpy as np
import pytest

from fuzzynose.model.file import Model
from tests.support.c import HostLibrary
from tests.support.smells import recordings, write_csv

QUICK = ("--model", "fgdt", "--features", "raw", "--max-leaves", "8")


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def smells(tmp_path):
    return write_csv(recordings(rows=20, drift=0.01), tmp_path / "smells.csv")


def verdicts(outcome):
    return list(csv.DictReader(io.StringIO(outcome.out)))


def assert_refused(outcome, *words):
    assert (outcome.status, outcome.out, outcome.err.count("error:")) == (2, "", 1)
    for word in words:
        assert word in outcome.err


def test_train_prints_held_out_figures_for_each_class(cli, smells):
    outcome = cli("train", smells, "-o", "m.json", *QUICK)
    assert "Accuracy: 100.0%" in outcome.out
    assert "300 rows of 15 recordings: 5 folds of whole recordings" in outcome.out
    assert ["coffee", "100", "100.0%", "100.0%", "0", "100", "0"] in map(str.split, outcome.out.splitlines())


def test_evaluate_predict_and_c_tell_the_same_story(cli, smells, tmp_path):
    cli("train", smells, "-o", "m.json", *QUICK)
    dataset = recordings(rows=5, seed=3, drift=0.3)
    other = write_csv(dataset, tmp_path / "other.csv")
    nearest = [dataset.classes.index(row["nearest"]) for row in verdicts(cli("predict", "m.json", other))]
    result = json.loads(cli("evaluate", "m.json", other, "--json").out)
    assert result["accuracy"] == np.mean(nearest == dataset.labels) < 1
    assert (result["rows"], result["recordings"], result["classes"]) == (75, 15, ["air", "coffee", "gin"])
    assert list(HostLibrary(Model.load("m.json").program, tmp_path / "c").classify(dataset.values)) == nearest


def test_predict_keeps_the_order_of_interleaved_recordings_and_a_line_for_every_row(cli, smells, tmp_path):
    cli("train", smells, "-o", "m.json", *QUICK, "--false-rejection", "0")
    rows = [
        "1,200,300,400,150",
        "2,400,310,200,160",
        "1,,300,400,150",
        "2,400,310,200,160",
        "1,5000,300,400,150",
    ]
    (tmp_path / "new.csv").write_text("\n".join(["id,mq0,mq1,mq2,mq3", *rows]))
    seen = [(row["status"], row["class"]) for row in verdicts(cli("predict", "m.json", "new.csv"))]
    assert seen == [("ok", "air"), ("ok", "coffee"), ("fault", ""), ("ok", "coffee"), ("unknown", "")]


def test_numbered_labels_come_back_as_they_were_written(cli, tmp_path):
    labels = np.random.default_rng(0).permutation([7, 3, 10] * 10)
    (tmp_path / "t.csv").write_text("a,label\n" + "".join(f"{100 + 9 * label},{label}\n" for label in labels))
    cli("train", "t.csv", *QUICK)
    assert [row["nearest"] for row in verdicts(cli("predict", "model.json", "t.csv"))] == list(
        map(str, labels)
    )


def test_a_class_name_is_not_a_formula_or_an_escape_sequence(cli, smells):
    smells.write_text(smells.read_text().replace("gin", "=cmd()").replace("coffee", "\x1b[2Jx"))
    trained = cli("train", smells, *QUICK)
    predicted = cli("predict", "model.json", smells)
    assert {row["nearest"] for row in verdicts(predicted)} == {"air", "'=cmd()", "\\x1b[2Jx"}
    assert "\x1b" not in trained.out + trained.err + predicted.out


def test_tiny_huge_and_constant_columns_lose_no_accuracy(cli, tmp_path):
    rng = np.random.default_rng(0)
    tiny, huge = rng.choice([0.0012, 0.0013, 0.0088], 200), rng.choice([20_000, 899_000, 900_000], 200)
    lines = (
        f"{a},{b},5,{'ab'[int(a > 0.00125)]}{'xy'[int(b > 899_500)]}\n"
        for a, b in zip(tiny, huge, strict=True)
    )
    (tmp_path / "t.csv").write_text("tiny,huge,same,label\n" + "".join(lines))
    assert (
        json.loads(cli("train", "t.csv", *QUICK, "--columns", "tiny,huge,same", "--json").out)["accuracy"]
        == 1
    )


def test_bad_data_gets_one_message_and_no_model(cli, smells, tmp_path):
    lines = smells.read_text().splitlines()
    assert_refused(cli("train", "nowhere.csv"), "nowhere.csv")
    assert_refused(cli("train", smells, "--columns", "mq0,mq9"), "mq9")
    assert_refused(cli("train", smells, "--board", "unu"), "unu", "uno")
    assert_refused(cli("train", smells, "--model", "fgdt", "--trees", "3"), "--trees")
    assert_refused(cli("train", smells, "--model", "fgdt", "--exigency", "1"), "LAMDA")
    assert_refused(cli("train", smells, "--features", "fs"), "humidity")
    smells.write_text("\n".join(lines[:60]))
    assert_refused(cli("train", smells), 'only one class, "air"')
    smells.write_text("\n".join([*lines[:7], "0,air,200,oops,400,150", *lines[7:]]))
    assert_refused(cli("train", smells), "line 8", "mq1", "oops")
    assert [path.name for path in tmp_path.iterdir()] == ["smells.csv"]


def test_train_replaces_a_model_and_nothing_else(cli, smells):
    smells.write_text("Readings for the fuzzynose model\n" + smells.read_text())
    before = smells.read_bytes()
    assert_refused(cli("train", smells, "-o", smells, *QUICK), "did not write it")
    assert smells.read_bytes() == before
    assert [cli("train", smells, *QUICK).status for _ in range(2)] == [0, 0]


def test_generate_names_the_library_after_the_model_and_keeps_an_edit(cli, smells, tmp_path):
    cli("train", smells, "-o", "2 noses.json", *QUICK)
    assert cli("generate", "2 noses.json", "-o", "lib").status == 0
    header = tmp_path / "lib" / "src" / "nose_2_noses.h"
    header.write_text("mine")
    assert_refused(cli("generate", "2 noses.json", "-o", "lib"), "nose_2_noses.h", "edited")
    assert_refused(cli("generate", "2 noses.json", "-o", "lib", "--name", "a-b"), "Try a_b")
    assert header.read_text() == "mine"


def test_the_papers_tree_scores_about_two_thirds_on_huertas_unseen_recordings(cli, data):
    outcome = cli("train", data / "huerta" / "huerta_1min.csv", *QUICK[:-1], "1000", "--json")
    result = json.loads(outcome.out)
    assert (result["rows"], result["recordings"], result["inputs"]) == (
        4131,
        97,
        [f"R{n}" for n in range(1, 9)],
    )
    assert 0.6 < result["accuracy"] < 0.75
    assert "143 empty rows" in outcome.err


@pytest.mark.parametrize(("features", "count"), [("rs+t+h", 10), ("fs", 8), ("rs+fs", 16)])
def test_the_papers_feature_sets_verify_on_an_uno(cli, data, tmp_path, features, count):
    lines = (data / "huerta" / "huerta_1min.csv").read_text().splitlines()
    (tmp_path / "some.csv").write_text("\n".join([*lines[:300], *lines[-100:]]))
    cli(
        "train",
        "some.csv",
        "--model",
        "forest",
        "--trees",
        "12",
        "--max-leaves",
        "40",
        "--features",
        features,
    )
    assert len(Model.load("model.json").program.features) == count
    assert (
        json.loads(cli("verify", "model.json", "some.csv", "--port", "sim:uno", "--json").out)["mismatches"]
        == 0
    )


def test_the_default_model_of_huerta_reaches_its_figures_and_verifies_on_an_uno(cli, data):
    path = data / "huerta" / "huerta_1min.csv"
    result = json.loads(cli("train", path, "--board", "uno", "--json").out)
    assert result["settled_accuracy"] > 0.85
    assert result["back_to_back_accuracy"] > 0.8
    assert json.loads(cli("verify", "model.json", path, "--port", "sim:uno", "--json").out)["mismatches"] == 0
