import hashlib
import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_iris
from sklearn.svm import SVC

from fuzzynose import FGDTClassifier, FuzzyForestClassifier, LAMDAClassifier, Model
from fuzzynose.codegen.channel import Channel
from fuzzynose.codegen.edges import edge_readings
from fuzzynose.codegen.fingerprint import fingerprint_of
from fuzzynose.codegen.integers import Scale
from fuzzynose.codegen.interpreter import Interpreter
from fuzzynose.codegen.program import Program
from fuzzynose.errors import InputError
from fuzzynose.model import file

FORMATS = Path(__file__).parents[1] / "formats"
STORED = sorted(FORMATS.glob("model-*[!s].json"))


@pytest.mark.parametrize("path", STORED, ids=lambda path: path.stem)
def test_a_model_stored_by_a_release_opens_and_gives_the_same_verdicts(path):
    model = Model.load(path)
    expected = json.loads(path.with_name(f"{path.stem}-verdicts.json").read_text())
    trace = Interpreter(model.program).run(np.array(expected.pop("readings")))
    assert model.program.fingerprint == expected.pop("fingerprint")
    assert {name: trace.outputs()[name].tolist() for name in expected} == expected


@pytest.mark.parametrize("path", STORED, ids=lambda path: path.stem)
def test_saving_a_stored_model_writes_the_same_program(path, tmp_path):
    Model.load(path).save(tmp_path / "again.json")
    assert (
        json.loads((tmp_path / "again.json").read_text())["program"]
        == json.loads(path.read_text())["program"]
    )


def test_a_new_optional_field_changes_a_fingerprint_only_where_it_is_used():
    class LaterChannel(Channel):
        gain: int = 1

    class LaterProgram(Program):
        inputs: tuple[LaterChannel, ...]
        strengths: tuple[int, ...] = ()

    program = Model.load(STORED[0]).program
    content = program.model_dump()
    assert LaterProgram(**content).fingerprint == program.fingerprint
    assert LaterProgram(**content, strengths=(1,)).fingerprint != program.fingerprint
    content["inputs"][1]["gain"] = 2
    assert LaterProgram(**content).fingerprint != program.fingerprint


def test_the_fingerprint_is_of_a_text_that_does_not_depend_on_pydantics_version():
    channel = Channel(name='e1"1e5', low=0, high=1, scale=Scale(offset=1e16, per_unit=1e-7))
    text = (
        r'{"name":"e1\"1e5","unit":"","categories":[],"scale":{"per_unit":1e-7,"offset":1e+16},"low":0,"high":1,'
        '"least":-32766,"most":32767,"floor":-32766,"rail":null,"frozen_after":0}'
    )
    assert f"{fingerprint_of(channel):08x}" == hashlib.sha256(text.encode()).hexdigest()[:8]


def test_an_older_file_passes_through_each_migration(monkeypatch):
    assert sorted(file._MIGRATIONS) == list(range(1, file.VERSION))
    monkeypatch.setitem(file._MIGRATIONS, 1, lambda content: content | {"board": "migrated"})
    assert Model.load(FORMATS / "model-1-lamda.json").board == "migrated"
    assert Model.load(FORMATS / "model-2-lamda.json").board != "migrated"


def test_there_are_stored_models_of_both_kinds():
    assert {Model.load(path).program.classifier.kind for path in STORED} == {"trees", "lamda"}


def refusal(path, content):
    path.write_bytes(content)
    with pytest.raises(InputError) as error:
        Model.load(path)
    assert str(error.value).startswith(f"{path}: ")
    return str(error.value)


@pytest.mark.parametrize("content", [b"", b"\xff\xfe\x00", b"[]", b'{"a": 1}', b"[" * 100_000, b"a,b\n1,2\n"])
def test_what_is_not_a_model_is_refused_by_name(tmp_path, content):
    assert "not a model" in refusal(tmp_path / "m.json", content)


def test_a_truncated_or_newer_model_is_refused_by_name(tmp_path):
    content = STORED[0].read_bytes()
    assert "damaged" in refusal(tmp_path / "m.json", content[: len(content) // 2])
    assert "Upgrade" in refusal(tmp_path / "m.json", b'{"format": "fuzzynose model", "version": 3, "new": 1}')


def places(node, path=()):
    """The path to each value, and to the first of each list."""
    yield path
    children = (
        node.items() if isinstance(node, dict) else enumerate(node[:1]) if isinstance(node, list) else ()
    )
    for key, child in children:
        yield from places(child, (*path, key))


@pytest.mark.parametrize("path", STORED, ids=lambda path: path.stem)
def test_any_one_edit_is_refused_or_leaves_a_model_that_runs(path, tmp_path):
    edited, refused = tmp_path / "m.json", 0
    for *parents, last in list(places(json.loads(path.read_text())["program"], ("program",))):
        for value in (-70000, 70000, 200, [], None):
            node = content = json.loads(path.read_text())
            for key in parents:
                node = node[key]
            node[last] = value
            edited.write_text(json.dumps(content))
            try:
                program = Model.load(edited).program
            except InputError:
                refused += 1
            else:
                assert Interpreter(program).run(edge_readings(program)[:50]).nearest.max() < len(
                    program.classes
                )
    assert refused > 100


@pytest.mark.parametrize(
    "estimator", [FGDTClassifier(8), FuzzyForestClassifier(5, random_state=0), LAMDAClassifier()]
)
def test_an_estimator_fitted_in_python_is_saved_and_gives_the_same_classes(estimator, tmp_path):
    iris = load_iris(as_frame=True)
    estimator.fit(iris.data, iris.target_names[iris.target])
    Model.from_estimator(estimator, iris.data).save(tmp_path / "iris.json")
    model = Model.load(tmp_path / "iris.json")
    assert [channel.name for channel in model.program.inputs] == list(iris.data)
    assert list(np.take(model.program.classes, model.predict(iris.data).nearest)) == list(
        estimator.predict(iris.data)
    )


def test_predict_takes_a_data_frame_by_its_names_and_words():
    frame = pd.DataFrame({"colour": ["red", "blue"] * 10, "size": [1.5, 2.5] * 10})
    model = Model.from_estimator(LAMDAClassifier().fit(frame, ["a", "b"] * 10), frame)
    assert list(model.predict(frame[["size", "colour"]]).nearest) == [0, 1] * 10
    with pytest.raises(InputError, match="colour"):
        model.predict(frame[["size"]])
    with pytest.raises(InputError, match="2 inputs"):
        model.predict([[1, 2, 3]])


def test_another_kind_of_estimator_is_refused():
    with pytest.raises(InputError, match="SVC cannot run on a board"):
        Model.from_estimator(SVC().fit([[0], [1]], [0, 1]), [[0], [1]])
