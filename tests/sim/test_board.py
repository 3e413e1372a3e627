import os
import select
import signal
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest

from fuzzynose.errors import DeviceError, InputError
from fuzzynose.link.board import connect
from fuzzynose.link.connection import Refused
from fuzzynose.link.protocol import Kind
from fuzzynose.link.session import Session
from fuzzynose.link.simulated import open_port
from fuzzynose.link.verify import verify
from fuzzynose.project.sources import write_project
from fuzzynose.rig.boards import BOARDS
from fuzzynose.sim.board import SimulatedBoard
from fuzzynose.sim.ports import plan_for, simulate
from tests.support.programs import hard_stream, random_program
from tests.support.rigs import MOX, channel, monitor, rig_of, threshold_program, watch

BOTH = pytest.mark.parametrize("target", ["uno", "native"])

RELAY = """
#include <Arduino.h>
#include "hook.h"
#include "nose_config.h"
void nose_on_verdict(uint8_t smell, uint8_t) {
    pinMode(7, OUTPUT);
    digitalWrite(7, smell == MODEL_CLASS_WINE);
}
"""

# Uses Wire beside the firmware's own I2C, and hangs when A1 is high.
CUSTOM = """
#include <Arduino.h>
#include <Wire.h>
#include "custom_sensors.h"
void custom_sensors_begin() { Wire.begin(); }
int32_t custom_sensor_read(uint8_t sensor) {
    while (analogRead(A1) > 900) {}
    Wire.beginTransmission(0x48);
    Wire.write(1);
    if (sensor != CUSTOM_MY_SENSOR || Wire.endTransmission()) return SENSOR_FAILED;
    return Wire.requestFrom(0x48, 2) == 2 ? Wire.read() : SENSOR_FAILED;
}
"""

# Is deaf for a while, and then counts what it received.
SLOW_READER = """
#include <Arduino.h>
void setup() { Serial.begin(115200); }
void loop() { delay(1000); Serial.println(Serial.available()); }
"""


def project_with(folder, target, program, rig, **files):
    firmware = plan_for(target, program, rig)
    write_project(firmware, folder)
    for name, text in files.items():
        (folder / "src" / f"{name}.cpp").write_text(text)
    return SimulatedBoard(target, folder, firmware.rig, speed=0)


@BOTH
def test_warm_up_outlasts_a_reset_but_not_a_power_cut_and_the_clock_may_wrap(target):
    with watch(target, rig_of(channel("gas", "A0"), warm_up_s=6), threshold_program(200, 600)) as nose:
        nose.board.apply({"gas": 600 * 5000 / 1024})
        nose.board.start_millis_at(2**32 - 3000)
        nose.board.power_cycle()
        nose.port.reset_input_buffer()
        samples = [line for line in nose.lines(9.5) if "->" in line][-10:]
        assert ["warming" in line for line in samples[:6]] == [True] * 6
        assert all("wine" in line for line in samples[7:]) and len(samples) == 10
        nose.board.reset()
        assert "wine" in nose.last(0.5)
        nose.board.power_cycle()
        assert "warming" in nose.last(0.5)


@BOTH
def test_rows_are_played_one_for_each_sweep_from_the_reset(target):
    with watch(target, rig_of(channel("a", "A0"), channel("b", "ads1115:0x48:0"), period_ms=100)) as nose:
        nose.board.play([{"a": row * 5000 / 1024, "b": row * 0.1875} for row in range(7)])
        nose.lines(0.33)
        nose.board.reset()
        shown = [line.split(" ->")[0] for line in nose.lines(2.05) if "->" in line]
        assert shown[-21:] == [f"a: {row % 7}, b: {row % 7}" for row in range(21)]


@BOTH
def test_a_baseline_survives_a_power_cut_during_the_next_ones_write(target):
    with watch(target, rig_of(channel("gas", "A0", "log-ratio", **MOX), period_ms=100)) as nose:
        nose.board.apply({"gas": 1250})
        nose.port.write(b"\nbase\n")
        assert nose.values(12) == {"gas": 0}
        before = nose.board.store
        nose.board.apply({"gas": 2500})
        nose.board.cut_power_after(3)
        nose.port.write(b"\nBASE\n")
        assert nose.values(12) == {"gas": pytest.approx(-1.099, abs=0.002)}
        assert nose.board.store != before


def test_the_users_action_is_off_unless_the_status_is_ok(tmp_path):
    rig = rig_of(channel("gas", "A0", **MOX))
    program = threshold_program(30_000, 10_000, "ohm")
    with monitor(project_with(tmp_path, "uno", program, rig, action=RELAY)) as nose:
        for millivolts, level in ((2500, 255), (1250, 0), (2500, 255), (0, 0), (2500, 255)):
            nose.board.apply({"gas": millivolts})
            nose.lines(1)
            assert nose.board.pin("D7") == level
        nose.board.reset()
        nose.board.advance(0.001)
        assert nose.board.pin("D7") == 0


@pytest.mark.parametrize("target", ["uno", "nano-old"])
def test_a_custom_sensor_may_use_wire_and_the_watchdog_ends_its_hang(target, tmp_path):
    rig = rig_of(
        channel("ads", "ads1115:0x48:2"), channel("my_sensor", "custom", decimals=1), channel("trap", "A1")
    )
    with monitor(project_with(tmp_path, target, None, rig, custom_sensors=CUSTOM)) as nose:
        nose.board.apply({"ads": 187.5, "trap": 0})
        sound = {"ads": 1000, "my_sensor": 0xE9 / 10, "trap": 0}  # the high byte of the config register
        assert nose.values() == sound
        nose.board.apply({"trap": 5000})
        assert nose.lines(3) == []
        assert nose.lines(2) == ["fuzzynose"]
        nose.board.apply({"trap": 0})
        assert nose.values() == sound


def test_a_burst_overflows_the_64_byte_buffer_at_the_lines_pace(tmp_path):
    write_project(plan_for("uno", None, None), tmp_path)
    (tmp_path / "src" / "board" / "board_avr.cpp").write_text(SLOW_READER)
    with monitor(SimulatedBoard("uno", tmp_path, speed=0)) as nose:
        nose.board.advance(0.496)
        nose.port.write(bytes(200))
        after_3_ms, after_all = map(int, nose.lines(1.5))
        assert 10 < after_3_ms < 50
        assert after_all == 63


@pytest.mark.parametrize("kind", ["forest", "lamda"])
@pytest.mark.parametrize("port", ["sim:rv32", "sim:xtensa"])
def test_the_core_and_a_model_verify_on_the_esp32s_instruction_sets(port, kind):
    program = random_program(1, kind)
    with connect(port, program) as board:
        outcome = verify(board, program, *hard_stream(program, 1, 200))
    assert outcome.rows >= 200 and not outcome.mismatches
    assert "microseconds" not in outcome.describe(port) and "microseconds" in outcome.describe("COM3")


@pytest.mark.parametrize("target", ["uno", "mega"])
def test_a_board_is_reached_past_its_bootloader_also_after_a_reset(target):
    program = threshold_program(200, 600)
    with simulate(target, program, bootloader=True) as board, connect(board.port) as link:
        session = Session(link)
        board.reset()
        with pytest.raises(Refused):
            session.feed(Kind.STEP, program.encode([[200]]))
        assert not verify(link, program, program.encode([[200], [600]])).mismatches


def test_other_ports_are_left_alone_and_unknown_simulators_refused():
    with open_port("COM3", None) as url:
        assert url == "COM3"
    with pytest.raises(InputError, match=r"sim:pico.*sim:uno"), open_port("sim:pico", None):
        pass


def test_a_missing_tool_is_named_with_its_package(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(DeviceError, match=r"avr-gcc .* apt-get install gcc-avr"), open_port("sim:uno", None):
        pass


@pytest.mark.parametrize("port", ["sim:native", "sim:rv32"])
def test_a_simulator_ends_when_its_parent_is_killed(port, tmp_path):
    script = (
        "from fuzzynose.link.simulated import open_port; from fuzzynose.codegen.program import Program\n"
        f"with open_port({port!r}, Program.model_validate_json(input())): print(flush=True); input()"
    )
    environment = os.environ | {"TMPDIR": str(tmp_path)}
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-c", script], env=environment, **pipes) as parent:
        print(threshold_program(1, 9).model_dump_json(), file=parent.stdin, flush=True)
        parent.stdout.readline()
        (child,) = Path(f"/proc/{parent.pid}/task/{parent.pid}/children").read_text().split()
        handle = os.pidfd_open(int(child))
        parent.send_signal(signal.SIGKILL)
    assert select.select([handle], [], [], 60)[0]
    os.close(handle)


def test_an_unknown_chip_is_not_given_the_unos_pins(monkeypatch):
    monkeypatch.setitem(BOARDS, "leonardo", replace(BOARDS["uno"], mcu="atmega32u4"))
    with pytest.raises(DeviceError, match="no pin map for the atmega32u4"):
        SimulatedBoard("leonardo", None)
