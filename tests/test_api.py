import ast
import re
import subprocess
import sys
import tomllib
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import fuzzynose
from fuzzynose import InputError, Model, Settings, connect, read_dataset, simulate, train, verify
from fuzzynose.cli import commands
from fuzzynose.codegen.classifiers import BY_PROTOCOL_CODE, AnyClassifier
from tests.support.smells import recordings, write_csv

QUICK = Settings(model="fgdt", features="raw")
SMELLS = recordings(each=4, rows=40)
NAMES = np.array(SMELLS.classes)[SMELLS.labels]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """Files as `record` writes them."""
    folder = tmp_path_factory.mktemp("recordings")
    for index, first in enumerate(SMELLS.firsts):
        rows = [
            f"{time},{NAMES[first]},{','.join(f'{v:g}' for v in SMELLS.values[first + time])}"
            for time in range(40)
        ]
        head = ["# fuzzynose recording 2", f"# started,2027-01-04T1{index % 4}:{index // 4}0:00.000+01:00"]
        header = "time [s],label," + ",".join(f"mq{each} [kOhm]" for each in range(4))
        (folder / f"{NAMES[first]}-{index}.csv").write_text("\n".join([*head, header, *rows, ""]))
    return folder


@pytest.fixture(scope="module")
def model(folder):
    return train(str(folder), Settings(model="fgdt", features="activity"))


def test_each_name_shows_in_dir_in_an_editor_and_in_the_reference():
    stub = ast.parse(Path(fuzzynose.__file__).with_suffix(".pyi").read_text())
    homes = {
        a.asname: node.module for node in stub.body if isinstance(node, ast.ImportFrom) for a in node.names
    }
    assert homes == {name: getattr(fuzzynose, name).__module__ for name in fuzzynose.__all__}
    assert set(homes) <= set(dir(fuzzynose))
    page = (Path(__file__).parents[1] / "docs" / "python.md").read_text()
    assert not [name for name in homes if not re.search(rf"`[^`]*\b{name}\b", page)]


@pytest.mark.parametrize(
    ("code", "unwanted"),
    [
        ("from fuzzynose import train", ["serial", "fuzzynose.link"]),
        ("from fuzzynose import Model, connect", ["sklearn"]),
        ("import fuzzynose.cli.app", ["numpy", "pydantic"]),
    ],
)
def test_an_import_loads_only_what_it_needs(code, unwanted):
    check = f"{code}; import sys; print(*[name for name in {unwanted} if name in sys.modules])"
    assert subprocess.check_output([sys.executable, "-c", check], text=True).split() == []


def test_help_lists_every_command_whole_and_in_the_order_of_the_work(cli):
    text = cli("--help").out.partition("Get started:")[2]
    listed = [line.split()[0] for line in text.splitlines() if line[:2] == "  " and line[2] != " "]
    assert sorted(listed) == sorted(path.stem for path in Path(commands.__file__).parent.glob("[a-z]*.py"))
    assert sorted(["stream", "flash", "train", "record", "init"], key=listed.index)[::2] == [
        "init",
        "train",
        "stream",
    ]
    assert "..." not in text


def test_paths_may_be_strings_and_one_or_many(folder, model, monkeypatch):
    monkeypatch.chdir(folder.parent)
    files = sorted(folder.iterdir())
    for paths in (
        folder.name,
        str(folder),
        folder,
        [str(folder)],
        tuple(map(str, files)),
        folder.glob("*.csv"),
    ):
        assert read_dataset(paths).values.shape == SMELLS.values.shape
    assert len(model.read(str(files[0])).labels) == len(model.predict(files[0])) == 40
    monkeypatch.setenv("HOME", str(folder.parent))
    assert len(read_dataset({"any": f"~/{folder.name}"}.values()).labels) == len(NAMES)
    with pytest.raises(InputError, match="~recordigns: no such file"):
        read_dataset("~recordigns")


def test_files_a_frame_and_arrays_give_the_same_model(tmp_path, cli):
    path = write_csv(SMELLS, tmp_path / "smells.csv")
    assert cli("train", path, "--model", "fgdt", "--features", "raw", "-o", tmp_path / "m.json").status == 0
    wanted, frame = Model.load(tmp_path / "m.json"), pd.read_csv(path)
    renamed = frame.rename(columns={"id": "jar", "label": "what"})
    for model in (
        train(path, QUICK),
        train(frame, QUICK),
        train(renamed, "what", QUICK, groups="jar"),
        train(frame.iloc[:, 2:], frame.label, groups=frame.id, settings=QUICK),
    ):
        assert (model.program, model.evaluation.confusion) == (wanted.program, wanted.evaluation.confusion)
    of_arrays = train(SMELLS.values, NAMES, QUICK, groups=SMELLS.recordings)
    assert (of_arrays.program.classifier, of_arrays.evaluation.recordings) == (wanted.program.classifier, 12)


@pytest.mark.parametrize("is_series", [None, False, True])
def test_groups_are_held_out_whole(is_series):
    rng = np.random.default_rng(0)
    groups = rng.permutation(np.repeat(np.arange(60), 5))
    rows = rng.normal(100, 10, (60, 4))[groups] + rng.normal(0, 3, (300, 4))  # no trace of the class
    model = train(rows, groups % 2, QUICK, groups=groups, is_series=is_series)
    assert model.evaluation.accuracy < 0.66


def test_an_array_is_predicted_as_it_was_given_though_a_column_was_left_out(caplog):
    rows = np.column_stack([np.full(len(NAMES), 7), SMELLS.values])
    model = train(rows, NAMES, QUICK, groups=SMELLS.recordings)
    assert len(model.program.inputs) == 4 and "x0" in caplog.text
    assert np.mean(model.predict(rows).to_frame().nearest == NAMES) > 0.95


def test_predict_gives_for_a_frame_of_recordings_what_the_command_gives(folder, model, cli, tmp_path):
    files = sorted(folder.iterdir())[3:6]
    frame = pd.concat([pd.read_csv(path, comment="#") for path in files])
    model.save(tmp_path / "m.json")
    (tmp_path / "out.csv").write_text(cli("predict", tmp_path / "m.json", *files).out)
    wanted = pd.read_csv(tmp_path / "out.csv", keep_default_na=False)
    assert {"ok", "warming-up"} <= set(wanted.status)
    in_ohms = frame.drop(columns="mq0 [kOhm]").assign(**{"mq0 [Ohm]": frame["mq0 [kOhm]"] * 1000})
    for data in (frame, in_ohms, files):
        verdicts = model.predict(data)
        assert verdicts.to_frame().reset_index(drop=True).equals(wanted) and pd.DataFrame(verdicts).equals(
            wanted
        )
        assert verdicts.names == [name or None for name in wanted["class"]]
    untimed = in_ohms[:40].drop(columns="time [s]")
    assert list(model.predict(untimed)) == wanted[:40].to_dict("records")
    for data in (in_ohms, untimed):
        with pytest.raises(InputError, match=r"mq0.*mV.* kOhm"):
            model.predict(data.rename(columns={"mq0 [Ohm]": "mq0 [mV]"}))


def test_verdicts_stay_with_their_rows():
    frame = pd.DataFrame(SMELLS.values, columns=[2, 3, 135, 7])
    model = train(frame, NAMES, QUICK, groups=SMELLS.recordings)
    shuffled = frame.assign(truth=NAMES).sample(frac=0.5, random_state=0)
    for columns in ([135, 7, 2, 3], [7, "truth", 3, 2, 135]):
        verdicts = model.predict(shuffled[columns])
        assert (shuffled.assign(said=verdicts.to_frame().nearest).said == shuffled.truth).mean() > 0.95
    assert list(verdicts[5:9].to_frame().index) == list(shuffled.index[5:9])


def test_an_array_goes_by_position_whatever_the_inputs_are_named():
    fitted = fuzzynose.FGDTClassifier(4).fit(SMELLS.values, NAMES)
    model = Model.from_estimator(fitted, SMELLS.values, names=["x3", "x1", "x0", "x2"])
    for rows in (
        SMELLS.values,
        pd.DataFrame(SMELLS.values),
        pd.DataFrame(SMELLS.values, columns=[5, 6, 7, 8]),
    ):
        assert list(model.predict(rows).to_frame().nearest) == list(NAMES)


def test_a_frames_times_are_heeded_in_a_column_or_in_the_index(folder, model):
    frame = pd.concat([pd.read_csv(path, comment="#") for path in sorted(folder.iterdir())[3:5]])
    wanted = model.predict(frame).names
    assert model.predict(frame.set_index("time [s]")).names == wanted
    assert model.predict(frame[:40][::-1]).names == wanted[:40][::-1]
    with pytest.raises(InputError, match="every 5 s"):
        model.predict(frame[::5])
    dated = pd.DataFrame(SMELLS.values, pd.date_range("2027-01-01", periods=len(NAMES), freq="500ms"))
    assert train(dated, NAMES, QUICK, groups=SMELLS.recordings).program.period_ms == 500


def test_lamdas_settings_choose_lamda():
    model = train(SMELLS, Settings(lamda={"adequacy": "crisp"}, features="raw"))
    assert "LAMDA, crisp" in repr(model)


def test_the_wheel_lists_every_package_and_each_classifier_has_its_own_code():
    root = Path(__file__).parents[1]
    listed = tomllib.loads((root / "pyproject.toml").read_text())["tool"]["setuptools"]["packages"]
    found = [
        path.parent.relative_to(root)
        for top in ("host", "codegen")
        for path in (root / top).rglob("__init__.py")
    ]
    assert {".".join(("fuzzynose", *path.parts)).replace(".host", "") for path in found} <= set(listed)
    assert len(BY_PROTOCOL_CODE) == len(AnyClassifier.__args__)


def test_a_model_describes_itself_briefly_and_its_text_stays_text():
    model = train(SMELLS.values, np.char.add("<b>", NAMES), QUICK, groups=SMELLS.recordings)
    assert model.classes == ("<b>air", "<b>coffee", "<b>gin")
    assert len(repr(model)) < 150 and "3 classes" in str(model)
    assert "&lt;b&gt;coffee" in model._repr_html_() and "<b>" not in model._repr_html_()


def test_a_board_takes_a_model_and_data_as_they_are(folder, model, tmp_path):
    with connect("sim:native", model) as board:
        result = verify(board, model, str(folder))
    assert (result.rows, result.mismatches) == (len(NAMES), [])
    model.save(path := str(tmp_path / "m.json"))
    with simulate("sim:native", path) as simulated, connect(simulated.port) as board:
        assert verify(board, path).edge_cases
    with connect("sim:native", rig=str(Path(__file__).parent / "formats" / "nose-1.toml")) as board:
        assert board.channels[0].name == "mq3"


@pytest.mark.parametrize(
    ("call", "named"),
    [
        (lambda: Settings(model="forrest"), "forrest.*forest"),
        (lambda: Settings(features="activty"), "activty.*activity"),
        (lambda: Settings(max_leafs=3), "max_leafs"),
        (lambda: Settings(trees=0), "trees: is 0"),
        (lambda: Settings(rig="nose.toml"), "load_rig"),
        (lambda: train(SMELLS, Settings(model="fgdt", lamda={"exigency": 1})), "for LAMDA"),
        (lambda: train(SMELLS.values, NAMES, SMELLS.recordings), "groups by keyword"),
        (lambda: train(SMELLS.values, NAMES, period_s=-1), "period_s"),
        (lambda: train(SMELLS.values, np.where(NAMES == "air", "None", NAMES)), '"None" reads as a missing'),
        (lambda: simulate("natve", None), "natve.*native"),
        (lambda: Settings(board="unoo"), "unoo"),
        (lambda: train(SMELLS, Settings(lamda={"exigancy": 1})), "exigancy.*exigency"),
        (lambda: train(SMELLS, Settings(model="lamda", trees=2)), "--trees is for forests"),
        (lambda: train(SMELLS, {"model": "lamda"}), "Settings"),
        (lambda: train(SMELLS, groups=SMELLS.recordings), "its own"),
        (lambda: train(SMELLS.values, NAMES[:3]), "y: .*480 rows"),
        (lambda: train(SMELLS.values), "label"),
        (lambda: train(SMELLS.values[0], NAMES), "shape"),
    ],
)
def test_a_mistake_is_named(call, named):
    with pytest.raises((InputError, TypeError), match=named):
        call()
