"""The clean-air baseline: taking it, following drift, and keeping it through power cuts."""

import math
from functools import cache

import numpy as np
import pytest

from fuzzynose.errors import DeviceError
from fuzzynose.link.protocol import Kind
from fuzzynose.link.samples import Sample, samples
from fuzzynose.link.waiting import take_baseline
from fuzzynose.sim.mox import CLEAN_AIR, MoxArray
from tests.support import noses
from tests.support.bench import SENSOR_FAILED
from tests.support.noses import take

RIG = noses.rig("log-ratio")
AIR = np.array([10600, 10200, 9800])
SMELLS = (CLEAN_AIR, "garlic", "wine")


def ratios(line):
    return [round(1000 * value) for value in take(samples(line.board()), 1)[0].values.values()]


def log_ohms(array, smell, rows):
    array.expose(smell)
    return np.rint(1000 * np.log(1000 * np.array([array.step() for _ in range(rows)])))


@cache
def mox_program():
    array = MoxArray(3)
    levels = [log_ohms(array, smell, 90)[-30:].mean(axis=0).round() for smell in SMELLS]
    return noses.program(
        classes=SMELLS, centres=tuple(tuple(level - levels[0]) for level in levels), spread=40
    )


@pytest.fixture
def based(bench):
    line = bench(None, RIG)
    line.sense([AIR - 8, AIR + 8])
    take_baseline(line.board())
    line.sense(AIR)
    return line


def test_without_a_baseline_there_is_no_value_and_no_verdict(bench):
    line = bench(mox_program(), RIG)
    line.sense(AIR)
    assert line.listen(2).endswith(b"mq2: ? -> warming-up: no baseline\r\n")
    sample = take(samples(line.board()), 9)[-1]
    assert "fuzzynose baseline" in sample.reason and all(map(math.isnan, sample.values.values()))
    line.write(b"base\n")
    assert take(samples(line.board()), 25)[-1].smell == CLEAN_AIR


def test_it_is_the_mean_of_clean_air_and_outlives_a_reset(based):
    based.reset()
    based.sense(AIR - [693, 0, -5])
    assert ratios(based) == [-693, 0, 5]
    assert based.longest_poll_us < 5500  # in which the receive buffer would fill


def test_it_waits_for_the_heaters(bench):
    line = bench(None, noses.rig("log-ratio", warm_up_s=30))
    line.sense(AIR - 900)
    line.events.append((29.5, lambda: line.sense(AIR)))
    told = []
    take_baseline(line.board(), told.append)
    assert ratios(line) == [0, 0, 0] and "heaters" in told[0]


@pytest.mark.parametrize("upset", ["reset", "fault"])
def test_one_that_is_interrupted_is_taken_again(based, upset):
    def fail():
        based.sense([[SENSOR_FAILED] * 3, *[AIR + 300] * 99])

    based.sense(AIR + 300)
    based.events.append((based.seconds + 8, based.reset if upset == "reset" else fail))
    take_baseline(based.board())
    based.reset()
    assert ratios(based) == [0, 0, 0]


def test_a_failed_sensor_or_a_rig_without_log_ratios_is_refused(based, bench):
    based.sense([1, SENSOR_FAILED, 1])
    with pytest.raises(DeviceError, match="mq135 has failed"):
        take_baseline(based.board())
    based.sense(AIR)
    assert ratios(based) == [0, 0, 0]
    with pytest.raises(DeviceError, match="log-ratio"):
        take_baseline(bench(None, noses.rig()).board())


def test_a_power_cut_at_any_byte_leaves_the_old_or_the_new(based):
    based.sense(AIR + 100)
    take_baseline(based.board())  # both copies are now in use
    sound, outcomes = based.store(), []
    for writes in range(1, 21):
        based.store(sound)
        based.reset()
        based.sense(AIR + 300)
        based.cut_power_after(writes)
        based.board().connection.ask(Kind.BASELINE, 1)
        based.listen(18)
        based.reset()
        outcomes.append(ratios(based))
    assert outcomes == [[200] * 3] * 19 + [[0] * 3]


def test_another_rigs_baseline_or_a_damaged_one_is_not_used(based, bench):
    reloaded = [each.model_copy(update={"load_ohms": 1000.0}) for each in RIG.channels]
    rigs = noses.rig("log-ratio", names=("a", "b", "c")), RIG.model_copy(update={"channels": tuple(reloaded)})
    others, stored = [bench(None, rig) for rig in rigs], bytearray(based.store())
    for other in others:
        other.store(bytes(stored))
    stored[6] ^= 1
    based.store(bytes(stored))
    for line in (based, *others):
        line.reset()
        assert "no baseline" in take(samples(line.board()), 1)[0].reason


def test_it_follows_drift_in_clean_air_but_not_a_smell_and_spares_the_store(based):
    hours = np.arange(3 * 3600)[:, None] / 3600
    based.sense(AIR + np.rint(hours * [100, -100, 0]))
    based.read_s, writes = 1, based.writes
    based.listen(3 * 3600 - 5)
    based.sense(np.add(AIR, [300, -300, 0]))
    assert np.abs(ratios(based)).max() <= 2 and based.writes - writes <= 3 * 19
    based.sense(np.add(AIR, [-200, -300, 0]))
    based.listen(3600)
    assert abs(ratios(based)[0] + 500) <= 2
    based.reset()
    assert abs(ratios(based)[0] + 500) <= 101  # an hour's drift, at most, had not been saved


def test_clean_air_that_has_drifted_into_unknown_is_followed_back(bench):
    centres = (0, 0, 0), (-500, -300, -200), (-900, -200, -600)
    line = bench(noses.program(classes=SMELLS, centres=centres, spread=4), RIG)
    line.sense(noses.around(AIR) // 4 + AIR * 3 // 4)
    take_baseline(line.board())
    line.sense(noses.around(AIR) // 4 + AIR * 3 // 4 + 40)
    assert "unlike anything" in take(samples(line.board()), 10)[-1].reason
    line.read_s = 1
    line.listen(1800)
    line.read_s = 0.02
    assert take(samples(line.board()), 10)[-1].smell == CLEAN_AIR


def test_another_sensor_unit_with_a_slow_ramp_is_right_after_a_new_baseline(bench):
    line, array = bench(mox_program(), RIG), MoxArray(3, seed=1, units=[0.5, 2, 1.3])

    def named(smell, rows=100):
        """With a ramp of 8% an hour."""
        values = log_ohms(array, smell, rows)
        line.sense(values + np.rint((line.seconds + np.arange(rows)[:, None]) * 80 / 3600))
        return [
            each.smell for each in take(samples(line.board()), rows - 1)[-30:] if isinstance(each, Sample)
        ]

    line.sense(log_ohms(MoxArray(3), CLEAN_AIR, 20))
    take_baseline(line.board())
    assert CLEAN_AIR not in named(CLEAN_AIR)
    line.sense(log_ohms(array, CLEAN_AIR, 20))
    take_baseline(line.board())
    line.read_s = 0.2
    for smell in [CLEAN_AIR, "wine", CLEAN_AIR, "garlic"] * 3:
        assert named(smell, 1800 if smell == CLEAN_AIR else 100).count(smell) >= 27
