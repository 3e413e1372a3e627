"""What the step concludes, in the interpreter; test_step_parity.py ties the C to it."""

import numpy as np
import pytest

from fuzzynose.codegen.channel import Channel
from fuzzynose.codegen.integers import FAILED, MISSING, Scale
from fuzzynose.codegen.interpreter import Frontend, Interpreter
from fuzzynose.codegen.logarithm import log2
from fuzzynose.codegen.signals import quantities_of
from fuzzynose.codegen.signals.activity import Activity
from fuzzynose.codegen.signals.difference import Difference
from fuzzynose.codegen.signals.level import Level
from fuzzynose.codegen.signals.mean import Departure, Mean
from fuzzynose.codegen.verdict import Cause, Status
from fuzzynose.training.humidity import filter_with, fit_filter
from fuzzynose.training.settings import Settings
from fuzzynose.training.train import train
from tests.support.smells import recordings


@pytest.fixture(scope="module", params=["fgdt", "forest", "lamda"])
def program(request):
    features = "smooth" if request.param == "lamda" else "activity"
    return train(recordings(), Settings(model=request.param, features=features, false_rejection=0.01)).program


@pytest.fixture
def healthy():
    """One long recording of the first class, as readings."""
    return recordings(seed=1, each=1, rows=400, drift=0).values[:400].astype(np.int16)


def test_no_verdict_until_the_features_have_filled(program, healthy):
    trace = Interpreter(program).run(healthy)
    assert program.warm_up > 0
    assert (trace.status[: program.warm_up] == Status.WARMING_UP).all()
    assert (trace.status[program.warm_up :] == Status.OK).mean() > 0.9
    assert (trace.nearest == 0).all()


@pytest.mark.parametrize(
    ("value", "cause"), [(0, Cause.RAILED), (1023, Cause.RAILED), (-1, Cause.RAILED), (FAILED, Cause.FAILED)]
)
def test_an_unplugged_sensor_is_named_and_recovers(program, healthy, value, cause):
    healthy[100:200, 2] = value
    trace = Interpreter(program).run(healthy)
    assert (trace.status[100:200] == Status.FAULT).all()
    assert (trace.cause[100:200] == cause).all()
    assert (trace.input[100:200] == 2).all()
    assert trace.status[200] == Status.WARMING_UP
    assert (trace.status[250:] == Status.OK).mean() > 0.9


def test_one_glitch_does_not_disturb_the_running_features(program, healthy):
    healthy[100, 2] = 0
    trace = Interpreter(program).run(healthy)
    assert list(trace.status[99:103]) == [Status.OK, Status.FAULT, Status.OK, Status.OK]


def test_a_frozen_sensor_is_named(program, healthy):
    healthy[100:, 1] = healthy[100, 1]
    trace = Interpreter(program).run(healthy)
    assert (trace.status[-1], trace.cause[-1], trace.input[-1]) == (Status.FAULT, Cause.FROZEN, 1)


def test_a_missing_input_is_a_fault_for_trees_only_and_all_missing_for_all(program, healthy):
    healthy[100, 0] = healthy[110] = MISSING
    trace = Interpreter(program).run(healthy)
    assert (trace.status[100] == Status.FAULT) != program.may_miss
    assert (trace.status[110], trace.cause[110]) == (Status.FAULT, Cause.MISSING)


@pytest.mark.parametrize("value", [-32768, -1, 32767, 70000])
def test_values_that_would_wrap_are_never_ok(program, healthy, value):
    values = healthy.astype(float)
    values[100:, 0] = value
    assert Status.OK not in Interpreter(program).run(program.encode(values)).status[100:]


def test_readings_far_above_training_are_unknown(program, healthy):
    trace = Interpreter(program).run(healthy * 10)
    assert (trace.status[program.warm_up :] == Status.UNKNOWN).all()


def test_a_smell_left_out_of_training_is_unknown(program):
    stranger = recordings(classes=4, seed=2, each=1)
    trace = Interpreter(program).run(program.encode(stranger.values[stranger.labels == 3]))
    assert (trace.status[program.warm_up :] == Status.UNKNOWN).mean() > 0.9


def test_the_logarithm_is_within_two_steps_and_never_falls():
    values = np.arange(1, 65536, dtype=np.int32)
    assert np.abs(log2(values) - 1024 * np.log2(values)).max() < 2
    assert (np.diff(log2(values)) >= 0).all()


def test_signals_decode_to_what_their_names_say():
    inputs = [Channel(name=name, scale=Scale(per_unit=100), low=0, high=9999) for name in "ab"]
    signals = [Level(input=0, bias=0), Level(input=1, bias=0), Difference(left=0, right=1)]
    signals += [
        Mean(source=0, shift=3),
        Departure(source=0, shift=3),
        Activity(source=0, shift=3, usual=0, quiet=1),
    ]
    values = np.tile([[20.0, 5.0], [22.0, 5.0]], (100, 1))
    sensed = Frontend(inputs, signals, False, 0).run(inputs[0].scale.encode(values), np.zeros(200, bool))
    last = {
        quantity.name: float(quantity.scale.decode(signal[-1]))
        for quantity, signal in zip(quantities_of(signals, inputs), sensed.signals, strict=True)
    }
    mean = np.log(20) + np.log(1.1) * 8 / 15
    assert last == pytest.approx(
        {
            "ln a": np.log(22),
            "ln b": np.log(5),
            "ln a - ln b": np.log(22 / 5),
            "mean8(ln a)": mean,
            "rise8(ln a)": np.log(22) - mean,
            "activity8(ln a)": np.log(np.log(1.1)),
        },
        abs=0.015,
    )


CLIMATE_RIG = [
    Channel(name=name, scale=Scale(per_unit=per_unit), low=0, high=30000)
    for name, per_unit in (("R", 2000), ("Humidity", 100), ("Temperature", 100))
]


def filtered(signal, values):
    readings = np.column_stack(
        [each.scale.encode(column) for each, column in zip(CLIMATE_RIG, values.T, strict=True)]
    )
    signal = signal or fit_filter(CLIMATE_RIG, 0, readings, np.zeros(len(values), bool))
    return (
        Frontend(CLIMATE_RIG, [signal], False, 0).run(readings, np.zeros(len(values), bool)).signals[0] / 2000
    )


def test_the_humidity_filter_gives_the_worked_example():
    signal = filter_with(np.array([-0.011 / 100, 0.00034 / 100**2, 0.024 / 100**2]), 0, 1, 2)
    assert filtered(signal, np.array([[10, 50, 20], [9.8, 52, 20.1]]))[1] == pytest.approx(
        -0.042848, abs=0.00025
    )


def test_a_fitted_humidity_filter_removes_what_humidity_did():
    rng = np.random.default_rng(0)
    d_h, d_t = rng.normal(0, 1, 200).round(2), rng.normal(0, 0.2, 200).round(2)
    resistance = 10 * np.exp(np.cumsum(-0.011 * d_h + 0.00034 * d_h**2 + 0.024 * d_h * d_t))
    assert np.abs(np.diff(resistance)).max() > 0.2
    assert (
        np.abs(filtered(None, np.column_stack([resistance, 50 + d_h.cumsum(), 20 + d_t.cumsum()]))).max()
        <= 0.001
    )
