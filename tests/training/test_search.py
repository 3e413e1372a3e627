from dataclasses import replace

import numpy as np
import pytest

from fuzzynose.codegen.c.library import estimate
from fuzzynose.codegen.interpreter import Interpreter
from fuzzynose.codegen.verdict import Status
from fuzzynose.errors import InputError
from fuzzynose.training.budget import Sized
from fuzzynose.training.kinds.fgdt import Fgdt
from fuzzynose.training.scoring import evaluate
from fuzzynose.training.search import Results
from fuzzynose.training.settings import Settings
from fuzzynose.training.train import train
from tests.support.smells import PATTERNS, recordings

ALIKE = np.tile(PATTERNS[0], (4, 1))  # every class smells the same; only the recordings differ
OVERLAPPING = PATTERNS[0] * (1 + 0.05 * np.eye(4))


def test_classes_that_do_not_differ_score_as_chance_however_long_the_search():
    dataset = recordings(classes=2, each=20, rows=30, patterns=ALIKE)
    model = train(dataset)
    assert evaluate(model.program, dataset).accuracy > 0.75  # it can learn the recordings by heart
    low, high = model.evaluation.interval
    assert low < 0.5 < high


@pytest.fixture(scope="module")
def forest_and_new_data():
    made = {"rows": 20, "patterns": OVERLAPPING, "drift": 0.02}
    settings = Settings(model="forest", features="levels", trees=16, false_rejection=0.2)
    return train(recordings(each=60, **made), settings), recordings(each=400, seed=1, **made)


def test_the_accuracy_reported_holds_on_new_recordings(forest_and_new_data):
    model, dataset = forest_and_new_data
    low, high = model.evaluation.interval
    assert low < evaluate(model.program, dataset).accuracy < high < 1


def test_the_false_rejection_rate_is_the_one_asked_for(forest_and_new_data):
    model, dataset = forest_and_new_data
    status = model.predict(dataset).status
    assert (status[status != Status.WARMING_UP] != Status.OK).mean() == pytest.approx(0.2, abs=0.07)


def test_confidence_is_the_chance_of_being_right(forest_and_new_data):
    model, dataset = forest_and_new_data
    trace = model.predict(dataset)
    right, is_sure = trace.nearest == dataset.labels, trace.confidence >= 85
    for rows in (is_sure, ~is_sure):
        assert right[rows].mean() == pytest.approx(trace.confidence[rows].mean() / 100, abs=0.08)
    assert right[is_sure].mean() > right[~is_sure].mean() + 0.1


def test_a_false_rejection_of_zero_rejects_only_what_is_out_of_range():
    model = train(recordings(), Settings(model="forest", features="raw", trees=4, false_rejection=0))
    assert (model.predict(recordings(seed=5, drift=0.08)).status == Status.OK).all()


def test_a_candidate_is_listed_as_smaller_without_its_smoothing():
    program = train(recordings(), Settings(model="fgdt", features="raw")).program
    smoothed = Sized(
        Fgdt(features="raw", leaves=4, smoothing=2), program.model_copy(update={"smoothing": 2}), 5000
    )
    assert smoothed.with_smoothing(0).flash_bytes < smoothed.with_smoothing(2).flash_bytes == 5000


def noise(rows):
    dataset = recordings(each=10, rows=rows // 30, patterns=ALIKE, drift=0)
    return replace(dataset, labels=np.random.default_rng(0).permutation(dataset.labels))


@pytest.mark.parametrize("model", ["fgdt", "forest"])
def test_random_labels_give_a_model_within_the_budget(model):
    settings = Settings(model=model, features="raw", max_leaves=500, flash_bytes=3000)
    assert 2000 < estimate(train(noise(3000), settings).program, "size").flash_bytes <= 3000


@pytest.mark.parametrize(("budget", "memory"), [({"flash_bytes": 10}, "flash"), ({"ram_bytes": 10}, "RAM")])
def test_a_budget_that_nothing_meets_is_refused_with_the_figure(budget, memory):
    with pytest.raises(InputError, match=rf"needs [\d,]+ bytes of {memory}, and has 10\. Raise the budget"):
        train(recordings(each=2), Settings(model="fgdt", features="raw", **budget))


def test_only_the_features_that_are_read_are_computed():
    program = train(recordings(), Settings(model="fgdt", features="activity")).program
    assert len(program.features) <= 2
    assert len(program.signals) <= 8 + 2  # what the envelope watches, and those


def test_a_class_can_differ_in_nothing_but_how_restless_it_is():
    dataset = recordings(classes=2, patterns=ALIKE)
    jitter = np.random.default_rng(0).normal(0, 4, dataset.values.shape).round() * dataset.labels[:, None]
    model = train(replace(dataset, values=dataset.values + jitter), Settings(model="forest"))
    assert model.evaluation.settled_accuracy > 0.9


def test_the_same_data_gives_the_same_bytes():
    first, second = (
        train(recordings(each=3), Settings(model="forest", features="activity")) for _ in range(2)
    )
    assert first.model_dump_json() == second.model_dump_json()


def test_a_date_or_climate_that_gives_away_the_class_is_named():
    dataset, settings = recordings(), Settings(model="fgdt", features="raw", max_leaves=4)
    by_class, by_turn = dataset.labels.astype(np.int32), dataset.recordings % 5
    leaky = train(replace(dataset, days=by_class, climate={"rh": 40.0 + by_class}), settings)
    assert [caution.split(" alone")[0] for caution in leaky.evaluation.cautions] == [
        "The date",
        "The climate",
    ]
    assert not train(
        replace(dataset, days=by_turn, climate={"rh": 40.0 + by_turn}), settings
    ).evaluation.cautions


@pytest.mark.parametrize("model", ["fgdt", "forest", "lamda"])
def test_one_row_of_each_class_is_learned(model):
    dataset = recordings(classes=2, each=1, rows=1, patterns=np.array([[10], [11]]))
    program = train(
        replace(dataset, values=np.array([[10.0], [11.0]])), Settings(model=model, features="raw")
    ).program
    assert list(Interpreter(program).run(np.array([[10], [11]])).nearest) == [0, 1]


def test_a_fold_has_no_say_in_the_choice_that_it_scores():
    right = np.array([[5.0] * 40, [5.0] * 20 + [9.0] * 20])
    results = Results([], right, rows=np.full(40, 10), fold=np.repeat([0, 1], 20))
    assert (results.best(), results.best(blind_to=0), results.best(blind_to=1)) == (1, 1, 0)


def test_a_class_that_always_lacks_an_input_is_never_dropped():
    dataset = recordings(each=2, rows=20)
    dataset.values[dataset.labels == 2, 1] = np.nan
    with pytest.raises(InputError, match='class "gin" lacks an input'):
        train(dataset, Settings(model="fgdt", features="raw"))
    assert train(dataset, Settings(features="raw")).program.classes == dataset.classes


def test_very_short_recordings_still_get_verdicts():
    dataset = recordings(each=12, rows=4)
    assert (train(dataset, Settings(model="forest")).predict(dataset).status == Status.OK).mean() > 0.8


def test_a_reading_far_below_training_is_unknown_and_no_fault():
    dataset = recordings(rows=20)
    model = train(replace(dataset, values=dataset.values * 3 + 950_000), Settings(model="fgdt", max_leaves=4))
    stronger = np.random.default_rng(0).normal(780_000, 50, (99, 4))
    assert set(model.predict(stronger).status[model.program.warm_up :]) == {Status.UNKNOWN}


def test_lamda_does_not_grow_surer_as_inputs_go_missing():
    model = train(recordings(), Settings(model="lamda", features="raw"))
    rows = [[200, 300, 400, np.nan], [200, np.nan, np.nan, np.nan]]
    assert list(model.predict(rows).status) == [Status.OK, Status.UNKNOWN]


def test_a_model_finds_its_inputs_in_a_dataset_by_name():
    dataset = recordings(drift=0.01)
    model = train(dataset, Settings(model="lamda", features="raw", lamda={"max_features": 2}))
    reversed_columns = replace(dataset, columns=dataset.columns[::-1], values=dataset.values[:, ::-1])
    assert len(model.program.inputs) == 2
    assert (model.predict(reversed_columns).nearest == dataset.labels).all()


def test_clean_air_stays_known_when_its_baseline_is_a_little_off():
    dataset = recordings(drift=0.001)
    columns = tuple(column.model_copy(update={"unit": "ln(Rs/R0)"}) for column in dataset.columns)
    dataset = replace(dataset, columns=columns, values=np.log(dataset.values / PATTERNS[0]).round(3))
    model = train(dataset, Settings(model="lamda"))
    air = dataset.values[dataset.labels == 0]
    exact, near, far = ((model.predict(air + off).status == Status.OK).mean() for off in (0, 0.02, 0.3))
    assert near > exact - 0.1 > 0.7
    assert far == 0
