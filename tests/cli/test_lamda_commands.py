"""LAMDA through the command line, up to a simulated Uno."""

import json
from dataclasses import replace

import numpy as np
import pytest

from fuzzynose import Model
from tests.support.smells import recordings, write_csv


def run(cli, *arguments):
    outcome = cli(*arguments, "--json")
    assert outcome.status == 0, outcome.err
    return json.loads(outcome.out)


@pytest.fixture
def smells(tmp_path):
    return write_csv(recordings(rows=20), tmp_path / "smells.csv")


@pytest.mark.parametrize(
    ("table", "options", "adequacies", "least_accuracy"),
    [
        ("crx.data", "--connective probabilistic --adequacy binomial", {"binomial", "qualitative"}, 0.8),
        (
            "processed.cleveland.data",
            "--adequacy gaussian,column1=crisp,column4=triangular,column3=qualitative,column10=binomial "
            "--confidence-interval column1=4 --sigma column4=5 --connective minmax "
            "--exigency 0.6 --limit 0.4",
            {"gaussian", "crisp", "triangular", "qualitative", "binomial"},
            0.25,
        ),
        ("cars_intervals.csv", "--adequacy triangular,Price=crisp --widen", {"crisp", "triangular"}, 0.5),
    ],
)
def test_the_tables_train_and_verify_on_an_uno(
    table, options, adequacies, least_accuracy, cli, data, tmp_path
):
    path, model = data / "tables" / table, tmp_path / "model.json"
    trained = run(cli, "train", path, "-o", model, *options.split())
    assert trained["accuracy"] > least_accuracy
    assert {term.adequacy for term in Model.load(model).program.classifier.terms} == adequacies
    verified = run(cli, "verify", model, path, "--port", "sim:uno")
    assert (verified["rows"], verified["mismatches"]) == (trained["rows"], 0)


def test_measured_noise_and_membas_verify_on_an_uno(cli, smells, tmp_path):
    model = tmp_path / "model.json"
    trained = run(
        cli, "train", smells, "-o", model, "--sigma", "noise", "--keep-features", 2, "--connective", "minmax"
    )
    assert trained["accuracy"] > 0.95
    assert len(trained["inputs"]) == 2
    assert [term.tally.step_sigma for term in Model.load(model).program.classifier.terms] == pytest.approx(
        [2, 2], rel=0.25
    )
    assert run(cli, "verify", model, smells, "--port", "sim:uno")["mismatches"] == 0


def test_similar_and_unseen_categories_verify_on_an_uno(cli, tmp_path):
    fruit, alike, new, model = (
        tmp_path / name for name in ("fruit.csv", "alike.csv", "new.csv", "model.json")
    )
    fruit.write_text(
        "colour,mass,class\n" + "".join(f"blue,{i},plum\nred,{i},tomato\n" for i in (5, 9, 7, 6, 8))
    )
    alike.write_text("colour,red,blue\norange,0.7,0.1\n")
    new.write_text("colour,mass\norange,7\nblue,7\ngreen,7\n")
    run(cli, "train", fruit, "-o", model, "--similarity", alike, "--rows", "independent")
    verdicts = run(cli, "predict", model, new)["verdicts"]
    assert [each["class"] for each in verdicts] == ["tomato", "plum", ""]
    assert run(cli, "verify", model, new, "--port", "sim:uno")["mismatches"] == 0


def test_under_the_limit_a_smell_is_unknown(cli, smells, tmp_path):
    model, options = (
        tmp_path / "model.json",
        ["--adequacy", "binomial", "--connective", "minmax", "--features", "raw"],
    )
    for limit, status in (0.1, "ok"), (0.99, "unknown"):
        run(cli, "train", smells, "-o", model, *options, "--limit", limit, "--false-rejection", 0)
        assert {each["status"] for each in run(cli, "predict", model, smells)["verdicts"]} == {status}


def part_of(dataset, chosen):
    rows = chosen[dataset.recordings]
    return replace(
        dataset, values=dataset.values[rows], labels=dataset.labels[rows], recordings=dataset.recordings[rows]
    )


@pytest.mark.parametrize("features", ["raw", "smooth"])
def test_update_adds_rows_and_a_class(features, cli, tmp_path):
    dataset, numbers = recordings(classes=4, rows=30), np.arange(20)
    is_late = (numbers // 5 == 1) | (numbers % 5 == 0)
    whole, early, late = (
        write_csv(part, tmp_path / f"{name}.csv")
        for name, part in {
            "all": dataset,
            "a": part_of(dataset, ~is_late),
            "b": part_of(dataset, is_late),
        }.items()
    )
    first, second, at_once = (tmp_path / f"{name}.json" for name in ("first", "second", "at-once"))
    options = [
        "--adequacy",
        "gaussian",
        "--connective",
        "probabilistic",
        "--exigency",
        1,
        "--features",
        features,
    ]
    run(cli, "train", early, "-o", first, *options, "--false-rejection", 0.02)
    assert run(cli, "update", first, late, "-o", second)["new_classes"] == ["coffee"]
    assert run(cli, "evaluate", second, whole)["accuracy"] > 0.97
    named = [each["class"] for each in run(cli, "predict", second, whole)["verdicts"]]
    assert named.count("coffee") > 110
    assert Model.load(second).evaluation is None
    if features == "raw":
        run(cli, "train", whole, "-o", at_once, *options)
        updated, trained = (Model.load(path).program.classifier.terms for path in (second, at_once))
        assert [(t.axes, t.centres, t.widths) for t in updated] == [
            (t.axes, t.centres, t.widths) for t in trained
        ]


def test_update_refuses_a_tree(cli, smells, tmp_path):
    run(
        cli,
        "train",
        smells,
        "-o",
        tmp_path / "tree.json",
        "--model",
        "fgdt",
        "--features",
        "raw",
        "--max-leaves",
        4,
    )
    outcome = cli("update", tmp_path / "tree.json", smells, "-o", tmp_path / "new.json")
    assert (outcome.status, "--model lamda" in outcome.err, (tmp_path / "new.json").exists()) == (
        2,
        True,
        False,
    )


def test_rank_puts_a_sensor_of_pure_noise_last(cli, tmp_path):
    dataset = recordings(rows=20)
    dataset.values[:, 1] = np.random.default_rng(0).integers(100, 500, len(dataset.values))
    path = write_csv(dataset, tmp_path / "smells.csv")
    assert list(run(cli, "rank", path)["weights"])[-1] == "mq1"
    assert cli("rank", path, "--adequacy", "binomial").out.splitlines()[-1].split()[0] == "mq1"
    one_class = cli("rank", write_csv(recordings(classes=1), tmp_path / "air.csv"))
    assert (one_class.status, "two classes" in one_class.err) == (2, True)


def test_rank_spells_out_control_characters_in_a_name(cli, tmp_path):
    path = write_csv(recordings(rows=20), tmp_path / "smells.csv")
    path.write_text(path.read_text().replace("mq1", "mq\x1b[2J1"))
    table = cli("rank", path).out
    assert "\x1b" not in table and "mq\\x1b[2J1" in table


def test_cluster_needs_no_labels(cli, tmp_path):
    path = tmp_path / "readings.csv"
    path.write_text("a,b,lid\n1,2,on\n90,85,off\n2,1,on\nnan,nan,nan\n85,99,off\n")
    assert cli("cluster", path, "--columns", "a,b,lid").out == "row,cluster\n1,0\n2,1\n3,0\n4,\n5,1\n"
    clusters = run(cli, "cluster", path, "--columns", "a,b,lid")["clusters"]
    assert [(each["rows"], each["centre"]["lid"]) for each in clusters] == [(2, "on"), (2, "off")]
    assert [each["centre"]["a"] for each in clusters] == [1.5, 87.5]


def test_swapped_ends_a_constant_and_a_lone_row_train_and_verify(cli, tmp_path):
    path, model = tmp_path / "table.csv", tmp_path / "model.json"
    lines = [f"{i},{i + 3},7,small\n{i + 54},{i + 50},7,large\n" for i in (2, 5, 1, 4, 3)]
    path.write_text("size_lo,size_hi,fixed,class\n" + "".join(lines) + "25,29,7,lone\n")
    run(cli, "train", path, "-o", model, "--adequacy", "crisp", "--rows", "independent")
    nearest = [each["nearest"] for each in run(cli, "predict", model, path)["verdicts"]]
    assert nearest == ["small", "large"] * 5 + ["lone"]
    assert run(cli, "verify", model, path, "--port", "sim:native")["mismatches"] == 0
