"""Teaching in place. test_c.py holds the C to the same results."""

import numpy as np
import pytest

from fuzzynose import LAMDAClassifier
from fuzzynose.codegen.integers import MISSING, Scale
from fuzzynose.codegen.lamda.model import Lamda
from fuzzynose.codegen.lessons import Lessons
from fuzzynose.errors import InputError
from tests.support.lamda import with_slots

KNOWN = np.array([[100, 120, 110], [500, 200, 300], [900, 880, 860]])


def teach(model, lessons, label, rows):
    return lessons.taught(label, rows, model.class_count)


def sniff(*patterns, seed=0):
    rng = np.random.default_rng(seed)
    return np.rint(np.repeat(patterns, 40, axis=0) + rng.normal(0, 15, (40 * len(patterns), 3))).astype(
        np.int16
    )


def teachable(adequacy="triangular", connective="minmax", slots=3):
    estimator = LAMDAClassifier(adequacy, connective).fit(sniff(*KNOWN), np.arange(120) // 40)
    return with_slots(estimator.lower([Scale()] * 3), slots)


@pytest.mark.parametrize("connective", ["minmax", "probabilistic"])
@pytest.mark.parametrize("adequacy", ["binomial", "gaussian", "crisp", "triangular"])
def test_new_smells_are_learned_even_past_the_range_and_known_ones_stay_right(adequacy, connective):
    model = teachable(adequacy, connective)
    lessons, new = model.no_lessons, [[200, 800, 600], [1200, 1200, 1200], [2500, 2400, 2600]]
    for index, pattern in enumerate(new, 3):
        lessons = lessons.taught(index, sniff(pattern, seed=index), model.class_count)
    assert model.score(sniff(*KNOWN, *new, seed=9), lessons)[0].tolist() == (np.arange(240) // 40).tolist()


def test_a_known_smell_moves_toward_its_new_rows():
    model, drifted = teachable(), sniff([760, 600, 640])
    assert set(model.classify(drifted)) == {2}
    lessons = teach(model, model.no_lessons, 1, np.tile(drifted, (3, 1)))
    assert lessons.class_count(model.class_count) == 3
    assert set(model.score(drifted, lessons)[0]) == {1}


def test_a_centre_is_the_unclipped_mean_and_skips_missing_values():
    model = teachable()
    rows = np.array([[30000, MISSING, MISSING], [30001, -5, MISSING], [30005, -5, MISSING]], np.int16)
    assert teach(model, model.no_lessons, 3, rows).centres[3].tolist() == [30002, -5, MISSING]


def test_a_full_model_and_a_gap_in_the_classes_are_refused():
    model, row = teachable(slots=1), sniff(KNOWN[0])[0]
    with pytest.raises(InputError, match="takes the index 3"):
        teach(model, model.no_lessons, 4, row)
    lessons = teach(model, teach(model, model.no_lessons, 3, row), 3, row)
    with pytest.raises(InputError, match="no room"):
        lessons.taught(0, row, model.class_count)


def test_the_bytes_are_fixed():
    model = teachable(slots=2)
    lessons = teach(model, model.no_lessons, 3, np.array([[258, -2, 0], [259, -2, 0]], np.int16))
    stored = bytes.fromhex("03 02 0301 feff 0000 00 80 80 00") + bytes(12)
    assert (lessons.to_bytes(), lessons.slot_bytes, len(model.no_lessons.to_bytes())) == (stored, 12, 24)
    assert Lessons.from_bytes(stored, 3) == lessons
    assert Lessons.from_bytes(bytes(24), 3) == model.no_lessons
    with pytest.raises(InputError, match="another model"):
        Lessons.from_bytes(stored[:-2], 3)
    with pytest.raises(InputError, match="do not belong"):
        model.folded(Lessons.from_bytes(b"\x09" + stored[1:], 3))


def test_a_folded_model_is_valid_and_scores_as_the_taught_one():
    model, order = teachable(), [3, 0, 2, 1]
    lessons = teach(
        model, teach(model, model.no_lessons, 3, sniff([-900, 3000, 500])), 0, sniff([150, 150, 90])
    )
    folded = Lamda.model_validate_json(model.folded(lessons, order).model_dump_json())
    rows = folded.edge_cases(np.random.default_rng(0))
    np.testing.assert_array_equal(folded.score(rows)[1], model.score(rows, lessons)[1][:, order])
