import subprocess
import sys

import numpy as np
import pytest
from pydantic import ValidationError

from fuzzynose.codegen.lamda.model import Lamda
from tests.support.lamda import draw


@pytest.fixture
def model():
    return draw(np.random.default_rng(0), ["gaussian", "qualitative", "crisp pair"])[1]


def test_json_round_trip(model):
    assert Lamda.model_validate_json(model.model_dump_json()) == model


@pytest.mark.parametrize(
    ("path", "value"),
    [
        (["class_count"], 4),
        (["feature_count"], 3),
        (["exigency"], 65536),
        (["lesson_slots"], 256),
        (["terms"], []),
        (["terms", 0, "widths", 0], 0),
        (["terms", 0, "widths", 0], 32768),
        (["terms", 0, "widths"], [600]),
        (["terms", 0, "centres", 0], 65535),
        (["terms", 0, "ceiling"], 1 << 22),
        (["terms", 0, "axes", 0, "gain"], 0),
        (["terms", 0, "axes", 0, "origin"], 65534),
        (["terms", 0, "axes", 0, "feature"], 1),
        (["terms", 0, "tally", "means"], [0]),
        (["terms", 0, "tally", "is_pair"], True),
        (["terms", 1, "codes"], [3, 3, 3, 3, 3]),
        (["terms", 1, "shares", 0], [0]),
        (["terms", 1, "shares", 0, 0], 32768),
        (["terms", 1, "tally", "similarities"], [[0, 77, 0.5]]),
        (["terms", 2, "adequacy"], "binomial"),
    ],
)
def test_an_edited_model_is_refused(model, path, value):
    part = fields = model.model_dump(mode="json")
    for key in path[:-1]:
        part = part[key]
    part[path[-1]] = value
    with pytest.raises(ValidationError):
        Lamda.model_validate(fields)


def test_dropped_features_are_not_read():
    _, model, _, rows = draw(np.random.default_rng(1), ["triangular pair", "gaussian"] * 3, max_features=2)
    used = model.used_features
    assert len(used) <= 4
    np.testing.assert_array_equal(model.select(used).score(rows[:, used])[1], model.score(rows)[1])


def test_scoring_does_not_load_scikit_learn():
    code = "import sys; from fuzzynose.codegen.lamda import model, scoring; print('sklearn' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "False"
