"""The modelled sensors, against the figures in docs/simulators.md."""

import numpy as np
import pytest

from fuzzynose.cli.console import Console
from fuzzynose.sim.feeds import array_for, smelling
from fuzzynose.sim.mox import CLEAN_AIR, SENSORS, SLOWEST, MoxArray, millivolts
from tests.support.rigs import DIVIDED, MOX, NO_VALUE, channel, rig_of, watch

CLEAN_KOHM = np.array([sensor.clean_kohm for sensor in SENSORS])


def log_ratios(array, steps, seconds=1.0):
    return np.log([array.step(seconds) / CLEAN_KOHM for _ in range(steps)])


@pytest.mark.parametrize(("slowness", "rise_s", "recovery_s"), [(1, 10, 30), (SLOWEST, 20, 60)])
def test_nine_tenths_of_a_response_take_the_stated_time(slowness, rise_s, recovery_s):
    array, mq7 = MoxArray(8, slowness=slowness), 4  # the slowest
    array.expose("coffee")
    rising = log_ratios(array, 200)[:, mq7]
    array.expose(CLEAN_AIR)
    recovering = log_ratios(array, 200)[:, mq7]
    full = rising[-100:].mean()
    assert 1 + np.argmax(rising < 0.9 * full) == pytest.approx(rise_s, rel=0.2)
    assert 1 + np.argmax(recovering > 0.1 * full) == pytest.approx(recovery_s, rel=0.2)


def test_heaters_that_come_back_on_dip_and_then_settle():
    array = MoxArray(8)
    array.switch_heaters(True)
    assert abs(log_ratios(array, 5)).max() < 0.02
    array.switch_heaters(False)
    assert millivolts(array.step(5), load_kohm=47).max() < 1
    array.switch_heaters(True)
    trace = log_ratios(array, 160).mean(axis=1)
    assert trace[9] < -0.5 and trace[60] < -0.1 and abs(trace[150:].mean()) < 0.01


@pytest.mark.parametrize("ageing", [0, 0.01, -0.01])
def test_only_ageing_moves_clean_air_over_a_month(ageing):
    hourly = log_ratios(MoxArray(8, ageing_per_day=ageing), 30 * 24, 3600)
    daily = hourly.reshape(30, 24, -1).mean(axis=1)
    assert abs(daily - ageing * (np.arange(30)[:, None] + 0.5)).max() < 0.005


def test_a_circuit_too_small_for_typical_sensors_can_still_be_simulated():
    rig = rig_of(
        *(channel(f"s{i}", f"GPIO{32 + i}", "resistance", **DIVIDED) for i in range(2)), board="esp32"
    )
    with watch("native", rig) as nose:
        nose.board.feed(smelling(rig, array_for(rig)))
        assert nose.values() == pytest.approx({"s0": 31_600, "s1": 52_200}, rel=0.02)


def test_the_console_switches_the_heaters_apart_from_the_board(monkeypatch):
    with watch("native", rig_of(channel("mq3", "A0", "resistance", **MOX))) as nose:
        monkeypatch.setattr(nose.board, "wait", lambda: None)
        monkeypatch.setattr("signal.signal", lambda *_: None)
        console, clean = Console(nose.board, None, None, print), 1000 * CLEAN_KOHM[0]
        console.serve(["power"])
        assert nose.values(10)["mq3"] == pytest.approx(clean, rel=0.02)
        console.serve(["heaters off"])
        assert nose.values(5)["mq3"] == NO_VALUE
        console.serve(["heaters on"])
        assert nose.values(10)["mq3"] < 0.6 * clean
