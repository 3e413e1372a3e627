import re
from pathlib import Path

import pytest

from fuzzynose.errors import InputError
from fuzzynose.rig.boards import BOARDS
from fuzzynose.rig.file import checked_rig, load_rig
from tests.support.rigs import DIVIDED, MOX, channel


def test_the_first_format_still_opens():
    rig = load_rig(Path(__file__).parents[1] / "formats" / "nose-1.toml")
    assert [(each.unit, each.decimals) for each in rig.readouts] == [
        ("ln(Rs/R0)", 3),
        ("ohm", 0),
        ("counts of 4.8828125 mV on 1000 ohm at 5 V", 0),
        ("mV", 1),
        ("degC", 2),
        ("%RH", 2),
        ("ppm", 2),
    ]


@pytest.mark.parametrize("board", BOARDS)
def test_init_writes_a_sound_rig_and_never_overwrites(cli, tmp_path, board):
    path = tmp_path / "nose.toml"
    assert cli("init", "--board", board, "--rig", path).status == 0
    assert (load_rig(path).board, len(load_rig(path).channels)) == (board, 4)
    path.write_text("mine")
    assert cli("init", "--rig", path).status == 2
    assert path.read_text() == "mine"


@pytest.mark.parametrize("board", ["uno", "mega", "esp32", "esp32s3"])
def test_the_commented_examples_work_together(cli, tmp_path, board):
    path = tmp_path / "nose.toml"
    cli("init", "--board", board, "--rig", path)
    text = re.sub(r"(?m)^# (?=\[|\w+ = )", "", path.read_text())
    path.write_text(re.sub(r'source = "\w+"', 'source = "mux:0"\nheater_cycle = true', text, count=1))
    assert len(load_rig(path).channels) == text.count("\n[[channel]]") >= 7


SHT = channel("t", "sht3x:temperature")


@pytest.mark.parametrize(
    ("board", "channels", "settings", "message"),
    [
        (
            "uno",
            [channel("mq135", "A4"), SHT],
            {},
            '"mq135" is on A4, which the SHT3x needs for I2C. Use A0-A3, or add',
        ),
        ("esp32", [channel("x", "GPIO12", **DIVIDED)], {}, "strapping pin.* Use GPIO32-GPIO36, GPIO39"),
        ("esp32", [channel("x", "GPIO25", **DIVIDED)], {}, "not among .* analog pins. Use GPIO32"),
        (
            "uno",
            [channel(f"s{i}", f"A{i}") for i in range(8)],
            {},
            "A0-A5 are all taken: add an ADS1115.* more pins",
        ),
        ("esp32", [channel("x", "GPIO34", **MOX)], {}, r"5.0 V .* divider_ohms = \[120000, 100000\]"),
        ("esp32", [channel("x", "ads1115:0x48:0")], {}, "5.0 V .* divider"),
        (
            "esp32c3",
            [channel("x", "GPIO0", "resistance", supply_volts=3.3, **MOX)],
            {},
            "measures. Wire a divider",
        ),
        ("uno", [channel("x", "A0"), channel("y", "a0")], {}, "both on A0"),
        ("uno", [channel("x", "A0"), channel("X", "A1")], {}, 'two channels are named "X"'),
        ("uno", [channel("x", "A0")], {"purge": {"pin": "A0"}}, "the purge output already has"),
        ("uno", [channel("x", "A0")], {"purge": {"pin": "D1"}}, "serial port. Use D2-D12"),
        ("uno", [channel("x", "A0", heater_cycle=True)], {"heater": {"pin": "D4"}}, "PWM pins. Use D3"),
        ("uno", [channel("x", "mux:3")], {}, r"needs a \[multiplexer\] table"),
        ("uno", [channel("x", "ads1115:0x50:0")], {}, "channel 1: source: .* 0x48-0x4B"),
        ("uno", [channel("x", "A0", "log-ratio")], {}, "needs load_ohms"),
        ("uno", [channel("x", "A0", "ppm")], {}, "measure is one of"),
        ("uno", [channel("x", "A0", load_ohms=10)], {}, "load_ohms: .* 100"),
        ("uno", [channel("x", "A0", lod_ohms=1)], {}, "lod_ohms: is not a setting"),
        ("uno", [SHT | MOX], {}, "load_ohms means nothing"),
        ("uno", [SHT, channel("x", "ads1115:0x48:0")], {"period_ms": 10}, "Lengthen the period"),
        ("uno", [SHT], {"lib_deps": ["a\nextra_scripts = b"]}, "not a PlatformIO library"),
        ("uno", [SHT], {"lib_deps": ["${sysenv.HOME}"]}, "not a PlatformIO library"),
        ("uno", [SHT], {"sht3x": {"address": 44}}, "address: should be 0x44"),
        ("uno", [SHT], {"purge": {"pin": 3}}, "pin: should be text in quotes"),
        ("uno", [SHT], {"heater": {"pin": "D3", "low_volts": 6}}, "less than high_volts"),
        ("uno", [channel("x", "A0", load_ohms="10k")], {}, "load_ohms: should be a plain number"),
        ("uno", [channel("x", "A0", divider_ohms=[10_000])], {}, "divider_ohms: item 2: is missing"),
        ("uno", SHT, {}, "double brackets"),
        ("pico", [SHT], {}, "no board .* Choose from uno"),
    ],
)
def test_a_mistake_is_named_with_the_way_out(board, channels, settings, message):
    with pytest.raises(InputError, match=f"^nose.toml: .*{message}"):
        checked_rig({"board": board, "channel": channels, **settings}, "nose.toml")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"board = uno", "line 1"),
        (b"\xff\xfe", "UTF-8"),
        (b"format = 2", "newer"),
        (b'format = "1"', "format: should be 1"),
        (b'board = "uno"\n[[channel]]\nname = "Time"\nsource = "A0"', "would not keep its name"),
        (b'board = "uno"\n[[channel]]\nname = "mq3 "\nsource = "A0"', "would not keep its name"),
        (b"", "board: is missing"),
    ],
)
def test_a_damaged_file_is_refused(tmp_path, content, message):
    (tmp_path / "nose.toml").write_bytes(content)
    with pytest.raises(InputError, match=message):
        load_rig(tmp_path / "nose.toml")
