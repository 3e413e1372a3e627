"""The ESP32 layer and the user's files, compiled for the host against stand-ins for Arduino-ESP32."""

from pathlib import Path

import pytest

from fuzzynose.project import tools
from fuzzynose.project.plan import plan_firmware
from fuzzynose.project.sources import write_project
from fuzzynose.sim import images
from fuzzynose.sim.board import SimulatedBoard
from fuzzynose.sim.images import SIM
from fuzzynose.sim.parts import Fault
from tests.support.rigs import DIVIDED, NO_VALUE, channel, monitor, rig_of, threshold_program, watch

STAND_INS = Path(__file__).parents[1] / "support" / "esp32"
WARNINGS = ["-Wall", "-Wextra", "-Werror"]


@pytest.fixture(autouse=True)
def esp32_layer(monkeypatch):
    def build(project, board):
        sources, includes, library = images.portable_sources(project)
        tools.run(["gcc", "-std=c99", *WARNINGS, "-fPIC", "-c", *includes, *sources], "C", cwd=library.parent)
        flags = ["-std=c++17", *WARNINGS, "-shared", "-fPIC", "-fno-gnu-unique", f"-I{STAND_INS}", f"-I{SIM}"]
        parts = [*project.glob("src/**/*.cpp"), *library.parent.glob("*.o")]
        tools.run(["g++", *flags, *includes, *parts, "-o", library], "C++")
        return library

    monkeypatch.setattr(images, "native_image", build)


def test_every_kind_of_part_works_and_the_baseline_is_kept():
    rig = rig_of(
        channel("pin", "GPIO34", "resistance", **DIVIDED),
        channel("ratio", "GPIO35", "log-ratio", **DIVIDED, heater_cycle=True),
        channel("ads", "ads1115:0x48:3", "resistance", **DIVIDED),
        channel("mux", "mux:9", "millivolts", supply_volts=3.3),
        channel("sht", "sht3x:temperature"),
        channel("dht", "dht22:humidity"),
        board="esp32",
        multiplexer={"signal": "GPIO32", "select": ["GPIO16", "GPIO17", "GPIO18", "GPIO19"]},
        dht22={"pin": "GPIO4"},
        purge={"pin": "GPIO23", "active_low": True},
        heater={"pin": "GPIO25", "high_s": 4, "low_s": 4},
    )
    with watch("native", rig) as nose:
        assert (nose.board.pin("GPIO23"), nose.board.pin("GPIO25")) == (255, 255)
        nose.board.apply({"pin": 625, "ads": 625, "mux": 1500, "sht": -3.5, "dht": 61.2})
        expected = {"pin": 20_000, "ratio": NO_VALUE, "ads": 20_000, "mux": 1500, "sht": -3.5, "dht": 61.2}
        assert nose.values(5) == pytest.approx(expected, rel=2e-4)
        assert nose.board.pin("GPIO25") == 20

        nose.port.write(b"\nbase\n")
        assert nose.values(60)["ratio"] == 0
        nose.board.power_cycle()
        assert nose.values(20)["ratio"] == 0

        nose.board.apply({"pin": 0})
        nose.board.fail("ads", Fault.ABSENT)
        values = nose.values()
        assert (values["pin"], values["ads"], values["mux"]) == (NO_VALUE, NO_VALUE, 1500)


def test_a_model_of_an_unos_counts_runs_behind_a_divider():
    unit = rig_of(channel("gas", "A0", "counts", load_ohms=10_000)).readouts[0].unit
    rig = rig_of(channel("gas", "GPIO34", "log-ratio", **DIVIDED), board="esp32")
    with watch("native", rig, threshold_program(341, 512, unit)) as nose:
        nose.board.apply({"gas": 625})  # 20 kohm, which an Uno reads as 1024 / 3
        assert nose.values() == {"gas": 341}
        assert "air" in nose.last()
        nose.board.apply({"gas": 1000})  # 10 kohm
        assert nose.values() == {"gas": 512}
        assert "wine" in nose.last()


def test_a_stuck_bus_does_not_stop_the_sampling():
    on_the_bus = [channel(f"ads{i}", f"ads1115:0x48:{i}", "millivolts", supply_volts=3.3) for i in range(4)]
    rig = rig_of(*on_the_bus, channel("pin", "GPIO34", "millivolts", supply_volts=3.3), board="esp32")
    with watch("native", rig) as nose:
        nose.board.apply({"ads3": 750, "pin": 1500})
        nose.board.fail("ads0", Fault.HOLDS_BUS)
        assert len(nose.lines(30)) >= 26
        values = nose.values(3)
        assert (values["ads3"], values["pin"]) == (NO_VALUE, 1500)
        nose.board.fail("ads0", Fault.NONE)
        assert nose.values(13)["ads3"] == 750


PROBING = """
#include "board_pins.h"
#include "custom_sensors.h"
void custom_sensors_begin() { board_pin_drive(4, true), board_pin_release(4); }
int32_t custom_sensor_read(uint8_t)
{
    int32_t sum = 0;
    for (uint8_t address = 8; address < 120; address++) sum += address * board_i2c_write(address, nullptr, 0);
    return sum;
}
"""


@pytest.mark.parametrize(("target", "board", "pin"), [("native", "esp32", "GPIO4"), ("uno", "uno", "D4")])
def test_both_families_probe_an_address_and_release_a_pin(tmp_path, target, board, pin):
    ads = channel("ads", "ads1115:0x49:0", "millivolts", supply_volts=3.3)
    rig = rig_of(channel("sum", "custom"), ads, channel("sht", "sht3x:temperature"), board=board)
    write_project(plan_firmware(rig.hardware, None, rig), tmp_path)
    (tmp_path / "src" / "custom_sensors.cpp").write_text(PROBING)
    with monitor(SimulatedBoard(target, tmp_path, rig, speed=0)) as nose:
        nose.board.apply({"ads": 750, "sht": 20})
        assert nose.values() == {"sum": 0x44 + 0x49, "ads": 750, "sht": 20}
        assert nose.board.pin(pin) is None
