"""Each fault is injected into the real firmware on modelled sensors, and must be the one that is named."""

import json
import shutil
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
import serial

from fuzzynose.doctor.checkup import Checkup, examine
from fuzzynose.doctor.survey import scan_bus
from fuzzynose.link import greeting
from fuzzynose.link.board import connect
from fuzzynose.link.simulated import open_port
from fuzzynose.link.waiting import take_baseline
from fuzzynose.project.sources import write_project
from fuzzynose.rig.bare_pins import bare_pins
from fuzzynose.rig.boards import BOARDS
from fuzzynose.rig.file import checked_rig, load_rig, write_starter
from fuzzynose.sim.board import SimulatedBoard
from fuzzynose.sim.feeds import resistances
from fuzzynose.sim.mox import SENSORS, MoxArray
from fuzzynose.sim.parts import OPEN, Fault, Tolerance
from fuzzynose.sim.ports import plan_for, simulate
from tests.support.devices import answering, device
from tests.support.rigs import channel, rig_of
from tests.support.tutorial import tutorial_model

PARTS = [channel("ads", "ads1115:0x48:1", "log-ratio", load_ohms=47_000), channel("damp", "sht3x:humidity")]


@cache
def starter(board):
    with TemporaryDirectory() as folder:
        write_starter(Path(folder, "nose.toml"), BOARDS[board])
        return load_rig(Path(folder, "nose.toml"))


def changed(rig, each=(), more=(), **settings):
    content = rig.model_dump(exclude_defaults=True)
    return checked_rig(
        content | {"channels": [c | dict(each) for c in content["channels"]] + list(more)} | settings, ""
    )


class Table:
    """`wired` is what is really on it, if that is not the firmware's rig."""

    def __init__(self, board, rig, array):
        self.board, self.array, self.rig = board, array, rig
        self.tamper = lambda stimulus: stimulus
        board.feed(lambda _: self.tamper(resistances(board.rig, array.step())))

    def examine(self, described=None):
        with connect(self.board.port) as link:
            examine(link, described, result := Checkup())
        return result

    def named(self):
        return [(each.fault, each.place) for each in self.examine().findings]


@pytest.fixture(scope="module")
def table(tmp_path_factory):
    projects = {}

    @contextmanager
    def lay(rig, wired=None, target=None, program=None, **sensors):
        target = target or (rig.board if rig.hardware.family.runs_in_simavr else "native")
        if (key := (rig, target, program is None)) not in projects:
            projects[key] = tmp_path_factory.mktemp("project")
            write_project(plan_for(target, program, rig), projects[key])
        with SimulatedBoard(target, projects[key], wired or rig, speed=30) as board:
            yield Table(board, rig, MoxArray(sum(each.is_analog for each in rig.channels), **sensors))

    return lay


@pytest.mark.parametrize("board", ["uno", "esp32", "esp32c3"])
@pytest.mark.parametrize("end", list(Tolerance))
def test_a_healthy_starter_rig_has_no_problem(table, board, end):
    with table(starter(board), units=[each.spread**end for each in SENSORS[:4]]) as nose:
        nose.board.set_tolerance(end)
        result = nose.examine(starter(board))
    assert result.findings == []
    for state, sensor in zip(result.channels, SENSORS, strict=False):
        assert state.ohms == pytest.approx(1000 * sensor.clean_kohm * sensor.spread**end, rel=0.03)
        assert 0 <= state.noise_mv < 10 and min(state.above_low_mv, state.below_high_mv) > 50
    assert result.facts["I2C"] == "nothing answers" and "s to go" in result.facts["status"]


@pytest.mark.parametrize("board", ["uno", "esp32"])
def test_a_floating_pin_a_swapped_pin_and_a_railed_pin(table, board):
    rig = starter(board)
    place, spare = f"mq136 ({rig.channels[2].source})", {"uno": "A5", "esp32": "GPIO39"}[board]
    with table(rig) as nose:
        nose.tamper = lambda stimulus: stimulus | {"mq136": OPEN}
        assert nose.named() == [("floating pin", place)]
        nose.board.wire(spare, 900, 8000)
        (finding,) = nose.examine().findings
        assert (finding.fault, finding.place) == ("swapped pin", place) and spare in finding.advice
        nose.board.wire(spare, OPEN, 0)
        nose.tamper = lambda stimulus: stimulus | {"mq136": 5000}
        assert nose.named() == [("railed pin", place)]
        nose.tamper = lambda stimulus: stimulus | {"mq136": 0}
        assert nose.named() == [("no signal", place)]


def test_a_pulled_wire_is_found_behind_its_resistor_to_ground(table):
    with table(starter("uno")) as nose:
        nose.tamper = lambda stimulus: {name: mv for name, mv in stimulus.items() if name != "mq3"}
        nose.board.wire("A0", 0, 1e6)
        assert nose.named() == [("floating pin", "mq3 (A0)")]


def test_two_sensors_that_changed_places_and_air_that_is_not_the_baselines(table):
    with table(changed(starter("uno"), warm_up_s=0), target="native") as nose:
        with connect(nose.board.port) as link:
            take_baseline(link)
        assert nose.named() == []
        nose.tamper = lambda stimulus: stimulus | {"mq3": stimulus["mq2"], "mq2": stimulus["mq3"]}
        assert nose.named() == [("swapped pin", "mq3 and mq2")]
        nose.tamper = lambda stimulus: {name: 1.3 * mv for name, mv in stimulus.items()}
        assert nose.named() == [("baseline", nose.board.port)]


@pytest.mark.parametrize("board", ["uno", "esp32"])
def test_heaters_that_are_off_or_only_just_on(table, board):
    with table(starter(board)) as nose:
        nose.array.switch_heaters(False)
        nose.array.step(60)
        ((fault, place),) = nose.named()
        assert fault == "cold heater" and "mq3" in place and "mq2" in place
        nose.board.pace(0)
        nose.array.switch_heaters(True)
        nose.array.step(15)
        nose.board.pace(30)
        assert {fault for fault, _ in nose.named()} == {"cold heater"}


def test_a_modules_own_load_is_found_whether_or_not_nose_toml_admits_to_it(table):
    as_sold = changed(starter("uno"), {"load_ohms": 1000})
    with table(as_sold) as nose:
        findings = nose.examine().findings
    assert {each.fault for each in findings} == {"load resistor"} and "load_ohms = 47000" in findings[
        0
    ].advice
    with table(starter("uno"), wired=as_sold) as nose:
        findings = nose.examine().findings
    assert {each.fault for each in findings} == {"load resistor"} and "not the 47 of" in findings[0].advice


def test_an_esp32_below_its_converters_floor_is_told_what_to_fit(table):
    with table(changed(starter("esp32"), {"load_ohms": 1000, "divider_ohms": (10_000, 10_000)})) as nose:
        (finding,) = (each for each in nose.examine().findings if each.fault == "load resistor")
    assert "above 15 kOhm" in finding.advice and "load_ohms = 150000" in finding.advice


def test_parts_on_the_bus(table):
    rig = changed(starter("uno"), more=PARTS)
    with table(rig) as nose:
        healthy = nose.examine()
        assert (healthy.findings, healthy.facts["I2C"]) == ([], "0x44, 0x48")
        assert healthy.channels[-1].value == pytest.approx(45, abs=0.1)
        nose.tamper = lambda stimulus: stimulus | {"ads": OPEN}
        assert nose.named() == [("floating pin", "ads (ads1115:0x48:1)")]
        nose.tamper = lambda stimulus: stimulus
        nose.board.fail("damp", Fault.GARBLED)
        assert nose.named() == [("failed", "damp")]
        nose.board.fail("damp", Fault.HOLDS_BUS)
        assert nose.named() == [("no answer", "SHT3x at 0x44, ADS1115 at 0x48")]
    moved = changed(
        starter("uno"), more=[PARTS[0] | {"source": "ads1115:0x49:1"}, PARTS[1]], sht3x={"address": 0x45}
    )
    with table(rig, wired=moved) as nose:
        result = nose.examine(moved)
    assert [each.fault for each in result.findings] == ["rig", "wrong address", "wrong address"]
    assert "0x45" in result.findings[1].advice and "0x49" in result.findings[2].advice


def test_a_part_that_is_measuring_is_still_found_on_the_bus():
    """At this period an SHT3x is measuring, and so does not answer, for three quarters of the time."""
    rig = rig_of(channel("damp", "sht3x:humidity"), period_ms=21)
    with simulate("uno", None, rig) as board, connect(board.port) as link:
        board.set_tolerance(Tolerance.HIGH)
        assert [scan_bus(link, rig) for _ in range(10)] == [[0x44]] * 10


@pytest.mark.parametrize("period_ms", [1000, 10_000])
def test_a_dht22_that_was_read_just_before_the_reset_is_no_problem(table, period_ms):
    rig = changed(
        starter("uno"), more=[channel("t", "dht22:temperature")], dht22={"pin": "D2"}, period_ms=period_ms
    )
    with table(rig, target="native") as nose:
        nose.board.pace(0)
        nose.board.power_cycle()
        nose.board.advance(0.3)
        with serial.Serial(nose.board.port):  # opening it resets the board
            nose.board.pace(30)
            assert nose.named() == []


def test_unused_pins_are_no_problem_without_a_rig_and_one_stray_voltage_does_not_explain_four_dead_sensors(
    table,
):
    with table(bare_pins(BOARDS["uno"], None), target="native") as nose:
        nose.tamper = lambda stimulus: stimulus | dict.fromkeys(("A3", "A4", "A5"), OPEN)
        assert nose.named() == []
    with table(starter("uno")) as nose:
        nose.tamper = lambda stimulus: dict.fromkeys(stimulus, 0)
        nose.board.wire("A4", 2500, 2500)
        assert [fault for fault, _ in nose.named()] == ["cold heater"]


def test_a_long_period_is_not_waited_for(table):
    with table(changed(starter("esp32"), period_ms=3_600_000)) as nose:
        result = nose.examine()
        assert result.findings == [] and result.channels[0].noise_mv is not None and nose.board.seconds < 600


def test_a_models_firmware_shows_what_it_can(table):
    with table(
        changed(starter("uno"), warm_up_s=0), target="native", program=tutorial_model().program
    ) as nose:
        with connect(nose.board.port) as link:
            take_baseline(link)
        healthy = nose.examine()
        assert healthy.findings == [] and 0.001 < healthy.channels[0].noise < 0.02
        nose.array.expose("coffee")
        nose.array.step(60)
        (finding,) = nose.examine().findings
        assert finding.fault == "baseline" and "coffee" in finding.advice
        nose.tamper = lambda stimulus: stimulus | {"mq2": 0}
        (finding,) = nose.examine().findings
    assert (finding.fault, finding.place) == ("failed", "mq2") and "no model" in finding.advice


def test_the_command_reports_on_a_healthy_rig(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    cli("init")
    monkeypatch.setitem(open_port.__wrapped__.__kwdefaults__, "speed", 30)
    outcome = cli("doctor", "--port", "sim:native")
    assert outcome.status == 0 and outcome.out.endswith("No problem found.\n")
    assert "Arduino Uno, firmware for recording" in outcome.out and "mq135    A1" in outcome.out


def test_the_command_names_a_wrong_baud_rate(cli, monkeypatch):
    monkeypatch.setattr(greeting, "PATIENCE_S", 0.7)
    with device(answering(), 57600) as port:
        outcome = cli("doctor", "--port", port)
    assert outcome.status == 1 and "at 57600 baud, not 115200" in outcome.out


def test_the_command_goes_on_past_a_bad_rig_missing_tools_and_a_missing_port(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("nose.toml").write_text("board = ")
    monkeypatch.setattr(shutil, "which", lambda _: None)
    outcome = cli("doctor", "--port", tmp_path / "ttyUSB9", "--json")
    findings = json.loads(outcome.out)["findings"]
    assert outcome.status == 1 and {each["fault"] for each in findings} == {"rig", "tools", "port"}
    assert "no such port" in findings[-1]["advice"]
