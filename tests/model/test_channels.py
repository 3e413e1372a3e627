import numpy as np
import pytest

from fuzzynose.codegen.integers import MISSING, Scale
from fuzzynose.data.dataset import Column
from fuzzynose.model.channels import fit_channels

RNG = np.random.default_rng(0)


def channel(values, series=False, unit="", name="x"):
    starts = np.arange(len(values)) % 100 == 0 if series else None
    return fit_channels([Column(name=name, unit=unit)], np.array(values, float)[:, None], starts)[0]


def test_whole_numbers_that_fit_are_passed_unchanged():
    assert channel([-32766, 0, 32767]).scale == Scale()


def test_decimals_are_kept_exactly():
    assert channel([0.001, 0.005, 0.009]).scale == Scale(per_unit=1000)


@pytest.mark.parametrize(
    ("low", "high"),
    [(0.001, 0.009), (20_000, 900_000), (101_300.5, 101_301), (-5e-9, 5e-9), (1e20, 3e20), (-7.5, -7.25)],
)
def test_any_range_gets_thousands_of_steps(low, high):
    values = RNG.uniform(low, high, 500)
    scale = channel(values).scale
    assert np.abs(scale.decode(scale.encode(values)) - values).max() < (high - low) / 2000


@pytest.mark.parametrize("value", [0.0, 0.37, 5e6, -1e-30])
def test_a_constant_survives(value):
    scale = channel([value] * 5).scale
    assert scale.decode(scale.encode(value)) == pytest.approx(value, rel=1e-3, abs=0)


def test_one_overflow_does_not_cost_the_rest_their_resolution():
    values = np.append(np.linspace(1, 2, 999), 4.29e9)
    assert len(np.unique(channel(values).scale.encode(values))) > 800


def test_what_is_not_a_number_is_missing_and_what_is_too_large_saturates():
    assert list(Scale().encode([np.nan, np.inf, 70000, -32768, 1e308])) == [
        MISSING,
        MISSING,
        32767,
        -32766,
        32767,
    ]


def test_the_ends_of_an_interval_share_a_scale():
    low, high = fit_channels([Column(name="p_lo"), Column(name="p_hi")], np.array([[1, 90000.0], [2, 5]]))
    assert low.scale == high.scale


def test_rails_are_those_that_training_never_touched():
    inside = channel(RNG.integers(5, 900, 300), series=True, unit="counts")
    touching = channel([0, 1023, *RNG.integers(5, 900, 300)], series=True, unit="counts")
    assert (inside.floor, inside.rail) == (1, 1023)
    assert (touching.floor, touching.rail) == (0, None)


@pytest.mark.parametrize(
    ("name", "unit", "floor", "rail"),
    [
        ("tvoc", "", 0, None),
        ("tvoc", "ppb", 0, None),
        ("data1", "", 0, None),
        ("mq135_ppm", "", 0, None),
        ("mq135_co2", "", 0, None),
        ("MQ-135", "", 1, 1023),
        ("mq3", "mV on 10000 ohm at 5 V", 1, None),
        ("mq3", "ohm", 1, None),
        ("mq3", "counts of 4.8828125 mV", 1, 1023),
        ("mq3", "ADC", 1, 1023),
        ("gas_adc", "", 1, 1023),
        ("A2", "", 1, 1023),
    ],
)
def test_zero_and_full_scale_are_faults_only_in_a_circuit(name, unit, floor, rail):
    fitted = channel(RNG.integers(5, 900, 300), series=True, unit=unit, name=name)
    assert (fitted.floor, fitted.rail) == (floor, rail)


def test_a_channel_may_lie_still_longer_than_it_ever_did_in_training():
    values = RNG.integers(5, 900, 300)
    values[110:170] = 7
    assert channel(values, series=True).frozen_after == 180
    values[100:200] = 7
    assert channel(values, series=True).frozen_after == 0


def test_a_loose_wire_in_training_does_not_make_zero_healthy():
    assert channel([0, 0, *RNG.integers(150, 300, 998)], series=True).floor == 1
    assert channel([0, 0, *RNG.integers(1, 300, 998)], series=True).floor == 0
