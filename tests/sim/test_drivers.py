"""Each driver in the real Uno image, against a model of its chip."""

import math

import numpy as np
import pytest

from fuzzynose.link.board import connect
from fuzzynose.rig.circuit import millivolts_for_ohms
from fuzzynose.sim.parts import OPEN, Fault, Tolerance
from fuzzynose.sim.ports import simulate
from tests.support.rigs import DIVIDED, MOX, NO_VALUE, channel, rig_of, watch

RIG = rig_of(
    channel("divided", "A0", "resistance", **DIVIDED),
    channel("counts", "A1", oversample=64),
    channel("ratio", "A2", "log-ratio", **MOX),
    channel("mux0", "mux:0", "millivolts"),
    channel("mux13", "mux:13", "resistance", **MOX),
    channel("ads0", "ads1115:0x48:0", "millivolts"),
    channel("ads3", "ads1115:0x48:3", "resistance", **MOX),
    channel("other", "ads1115:0x4B:1"),
    channel("sht_t", "sht3x:temperature"),
    channel("sht_h", "sht3x:humidity"),
    channel("dht_t", "dht22:temperature"),
    channel("dht_h", "dht22:humidity"),
    multiplexer={"signal": "A3", "select": ["D3", "D4", "D5", "D8"]},
    dht22={"pin": "D2"},
    purge={"pin": "D7", "active_low": True},
)
# Each channel's input, and what it must read.
TRUTH = {
    "divided": (625, 20_000),  # ignoring the divider's load would give 30,000
    "counts": (2500, 512),
    "ratio": (1250, 0),
    "mux0": (5000 * 1000 / 1024, 4882.8),
    "mux13": (1250, 30_000),
    "ads0": (1234.5, 1234.5),
    "ads3": (3000, 6667),
    "other": (1875, 10_000),
    "sht_t": (-10.25, -10.25),
    "sht_h": (99.99, 99.99),
    "dht_t": (-10.1, -10.1),
    "dht_h": (65.2, 65.2),
}
EXPECTED = {name: reading for name, (_, reading) in TRUTH.items()}
I2C = {"ads0", "ads3", "other", "sht_t", "sht_h"}


@pytest.fixture(scope="module")
def built():
    with watch("uno", RIG) as nose:
        nose.board.apply({name: given for name, (given, _) in TRUTH.items()})
        nose.port.write(b"\nbase\n")
        nose.lines(20)
        yield nose


@pytest.fixture
def nose(built):
    yield built
    built.board.set_tolerance(Tolerance.TYPICAL)
    built.board.apply({name: given for name, (given, _) in TRUTH.items()})
    for name in TRUTH:
        built.board.fail(name, Fault.NONE)
    assert built.values(3) == pytest.approx(EXPECTED, rel=1e-4), "it did not recover by itself"


@pytest.mark.parametrize("end", Tolerance)
def test_every_channel_reads_its_input(nose, end):
    nose.board.set_tolerance(end)
    assert nose.values(3) == pytest.approx(EXPECTED, rel=1e-4)
    assert nose.board.pin("D7") == 255


def test_a_log_ratio_is_against_the_baseline(nose):
    nose.board.apply({"ratio": 2500})
    assert nose.values()["ratio"] == pytest.approx(math.log(10 / 30), abs=0.0011)


@pytest.mark.parametrize(
    ("name", "fault", "lost"),
    [
        *[("ads0", fault, {"ads0", "ads3"}) for fault in (Fault.ABSENT, Fault.STALLED, Fault.GARBLED)],
        *[("sht_t", fault, {"sht_t", "sht_h"}) for fault in (Fault.ABSENT, Fault.STALLED, Fault.GARBLED)],
        *[("dht_t", fault, {"dht_t", "dht_h"}) for fault in Fault if fault],
        ("ads0", Fault.HOLDS_BUS, I2C),
    ],
)
def test_a_failed_part_is_a_named_fault_and_the_rest_go_on(nose, name, fault, lost):
    nose.board.fail(name, fault)
    lines = nose.lines(3)
    assert len(lines) == 3
    assert "fault" in lines[-1] and name in lines[-1].split("->")[1]
    assert nose.values(1) == pytest.approx(EXPECTED | dict.fromkeys(lost, NO_VALUE), rel=1e-4)


@pytest.mark.parametrize(
    ("name", "millivolts"),
    [("divided", 0), ("divided", 2500), ("ratio", 5000), ("mux13", 0), ("ads3", 5000), ("ads0", -0.1875)],
)
def test_a_sensor_at_a_rail_has_no_value(nose, name, millivolts):
    nose.board.apply({name: millivolts})
    assert nose.values() == pytest.approx(EXPECTED | {name: NO_VALUE}, rel=1e-4)


@pytest.mark.parametrize("end", Tolerance)
def test_an_ads1115s_open_input_is_a_fault_but_the_same_voltage_from_a_sensor_is_not(nose, end):
    nose.board.set_tolerance(end)
    nose.board.apply({"ads0": 481.3, "ads3": OPEN})
    assert nose.values() == pytest.approx(EXPECTED | {"ads0": 481.3, "ads3": NO_VALUE}, rel=1e-4)


@pytest.mark.parametrize("load_ohms", [1000, 1_000_000])
def test_an_ads1115_calls_no_sensor_open(load_ohms):
    rig = rig_of(channel("gas", "ads1115:0x48:0", "millivolts", load_ohms=load_ohms), period_ms=100)
    with watch("native", rig) as nose:
        for ohms in np.geomspace(100, 10e6, 25):
            millivolts = millivolts_for_ohms(rig.channels[0], ohms)
            nose.board.apply({"gas": millivolts})
            assert nose.values(0.25) == {"gas": pytest.approx(millivolts, abs=0.2)}


def test_slow_ads1115s_keep_to_the_shortest_period_that_a_rig_may_have():
    channels = [channel(f"c{i}", f"ads1115:{0x48 + i // 4:#x}:{i % 4}") for i in range(8)]
    period_ms = math.ceil(rig_of(*channels).sweep_ms)
    with watch("uno", rig_of(*channels, period_ms=period_ms)) as nose:
        nose.board.set_tolerance(Tolerance.HIGH)
        nose.lines(0.5)
        lines = nose.lines(30 * period_ms / 1000)
        assert len(lines) >= 30 and not any("fault" in line for line in lines)


@pytest.mark.parametrize("end", Tolerance)
def test_a_dht22_is_read_while_bytes_arrive(end):
    """At the low end, the model sends negative temperatures in two's complement."""
    rig = rig_of(channel("t", "dht22:temperature"), channel("h", "dht22:humidity"), dht22={"pin": "D2"})
    with watch("uno", rig) as nose:
        nose.board.set_tolerance(end)
        for reading, (t, h) in enumerate(zip(range(-400, 800, 57), range(1000, 0, -43), strict=False)):
            nose.board.apply({"t": t / 10, "h": h / 10})
            nose.lines(2 * reading + 1.99 - nose.board.seconds)
            nose.port.write(b"?\n" * 200)
            assert nose.values(1.5) == {"t": t / 10, "h": h / 10}


def test_the_board_answers_while_its_bus_is_held():
    rig = rig_of(channel("gas", "ads1115:0x48:0"), channel("damp", "dht22:humidity"), dht22={"pin": "D2"})
    with simulate("uno", None, rig, speed=5) as board:
        board.fail("gas", Fault.HOLDS_BUS)
        with connect(board.port) as link:
            assert [each.name for each in link.channels] == ["gas", "damp"]


def test_the_mq7_is_read_at_the_end_of_each_low_phase():
    rig = rig_of(channel("mq7", "A0", heater_cycle=True), heater={"pin": "D9", "high_s": 6, "low_s": 9})
    with watch("uno", rig) as nose:
        board = nose.board
        assert board.pin("D9") == 255
        board.apply({"mq7": 4000})
        assert "warming" in nose.last(6)
        assert board.pin("D9") == round(255 * (1.4 / 5) ** 2)
        board.apply({"mq7": 1250})
        assert "warming" in nose.last(15.5 - board.seconds - 1)
        board.advance(1)
        board.apply({"mq7": 4000})
        assert nose.values(3) == {"mq7": 256}
        assert "warming" not in nose.last(1)
        assert board.pin("D9") == 255
        assert nose.values(12) == {"mq7": 819}


@pytest.mark.parametrize(("board", "count"), [("nano", 8), ("mega", 16)])
def test_the_upper_analog_pins_are_read(board, count):
    rig = rig_of(*(channel(f"a{pin}", f"A{pin}") for pin in range(count)), board=board)
    with watch(board, rig) as nose:
        nose.board.apply({f"a{pin}": 60 * pin * 5000 / 1024 for pin in range(count)})
        assert nose.values() == {f"a{pin}": 60 * pin for pin in range(count)}
