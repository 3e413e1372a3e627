import pytest

from fuzzynose.errors import InputError
from fuzzynose.rig.adapt import sensors_for
from fuzzynose.rig.boards import BOARDS
from tests.support.rigs import DIVIDED, MOX, channel, rig_of, threshold_program

UNO, ESP32 = BOARDS["uno"], BOARDS["esp32"]
UNO_COUNTS = "counts of 4.8828125 mV on 10000 ohm at 5 V"
ESP32_RIG = rig_of(channel("Gas", "GPIO34", "log-ratio", **DIVIDED), board="esp32", period_ms=250)


def test_plain_counts_read_the_analog_pins_in_order():
    rig, notes = sensors_for(UNO, threshold_program(0, 1023, names=("z", "y"), period_s=0.5), None)
    assert [(each.name, each.source) for each in rig.channels] == [("z", "A0"), ("y", "A1")]
    assert rig.period_ms == 500
    assert "A0 is z, A1 is y" in notes[0]


@pytest.mark.parametrize(
    ("board", "arguments"),
    [
        (UNO, (10, 1024)),
        (UNO, (1.5, 9.5)),
        (UNO, (10, 20, "kohm")),
        (UNO, (10, 20, "", ("voc_ppb",))),
        (UNO, (10, 20, "", tuple("abcdefg"))),
        (UNO, (10, 20, "", ("gas",), 0.001)),
        (ESP32, (10, 20)),
    ],
)
def test_what_the_pins_cannot_supply_is_for_replay_only(board, arguments):
    rig, notes = sensors_for(board, threshold_program(*arguments), None)
    assert rig is None
    assert notes[0].startswith("Replay only")


@pytest.mark.parametrize(
    ("low", "high", "unit", "measured"),
    [(300, 600, UNO_COUNTS, UNO_COUNTS), (5.5, 40, "kOhm", "ohm"), (-1.0, 0.1, "ln(Rs/R0)", "ln(Rs/R0)")],
)
def test_the_rig_takes_the_models_unit_and_period(low, high, unit, measured):
    rig, notes = sensors_for(ESP32, threshold_program(low, high, unit), ESP32_RIG)
    assert (rig.readouts[0].unit, rig.period_ms) == (measured, 1000)
    assert "1000 ms" in notes[-1]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((300, 600), "no stated unit.*--unit"),
        ((300, 600, "counts"), "cannot be worked out"),
        ((300, 600, "counts of 4.8828125 mV"), "cannot be worked out"),
        ((3, 6, "ppm"), "trained in ppm"),
        ((20, 600, UNO_COUNTS), "outside the 150-2450 mV.*larger load"),
        ((300, 600, UNO_COUNTS, ("other",)), 'no channel "other".*--replay-only'),
    ],
)
def test_what_cannot_be_converted_is_refused(arguments, message):
    with pytest.raises(InputError, match=message):
        sensors_for(ESP32, threshold_program(*arguments), ESP32_RIG)


def test_a_rig_moves_to_another_board_only_if_its_pins_do():
    rig = rig_of(channel("gas", "A0", **MOX))
    assert sensors_for(BOARDS["mega"], None, rig)[0].board == "mega"
    with pytest.raises(InputError, match=r'board = "uno".*GPIO32'):
        sensors_for(ESP32, None, rig)


def test_two_inputs_whose_names_differ_only_in_case_cannot_share_a_channel():
    rig = rig_of(channel("co", "custom"), channel("no", "custom"))
    with pytest.raises(InputError, match='"co" and "CO" name the same channel'):
        sensors_for(UNO, threshold_program(1, 9, names=("co", "CO", "no")), rig)
