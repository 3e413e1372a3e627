"""The sampling loop, as a serial monitor, the hook and `samples` see it."""

import math
import re
import sys
from itertools import islice

import numpy as np
import pytest

from fuzzynose.codegen.interpreter import Interpreter
from fuzzynose.data.lines import split_pairs
from fuzzynose.errors import DeviceError
from fuzzynose.link.samples import Gap, Sample, samples
from fuzzynose.link.session import Session
from fuzzynose.rig.model import Rig, RigChannel
from tests.support import noses
from tests.support.bench import SENSOR_FAILED
from tests.support.noses import SMELLS, around, take

NO_SMELL = 255
AWKWARD = ('12" pizza', "a*/b\\", "café")


@pytest.fixture
def nose(bench):
    line = bench(noses.program(), noses.rig())
    line.sense(around(SMELLS["coffee"]))
    return line


def last_line(line, seconds=5):
    return line.listen(seconds).decode().split("\r\n")[-2]


def test_lines_are_readable(nose):
    nose.sense((400, 600, 350))
    lines = nose.listen(4.5).decode().split("\r\n")
    assert lines[1] == "fuzzynose" and lines[2].endswith(" -> warming-up")
    assert lines[-2] == "mq3: 400, mq135: 600, mq2: 350 -> coffee 90%"
    assert split_pairs(lines[-2]) == {"mq3": "400", "mq135": "600", "mq2": "350"}
    nose.sense((400, 0, 350))
    assert last_line(nose).endswith("-> fault: mq135 railed")
    nose.sense((400, 600, SENSOR_FAILED))
    assert last_line(nose).endswith("mq2: ? -> fault: mq2 failed")
    nose.sense(around(noses.CHEESE))
    assert last_line(nose, 12).endswith("-> unknown: unfamiliar")


def test_decimals_and_the_plotter_style_which_outlives_a_reset(bench):
    channels = [
        RigChannel(name="t: in, out", source="sht3x:temperature"),
        RigChannel(name="rh", source="sht3x:humidity"),
    ]
    line = bench(None, Rig(board="uno", channels=channels, warm_up_s=0))
    line.sense((-5, 2**31 - 1))
    assert last_line(line) == "t: in, out: -0.05 degC, rh: 21474836.47 %RH -> unknown: no model"
    line.write(b"what?\r\nplot\r\n")
    assert last_line(line) == "t__in__out:-0.05,rh:21474836.47"
    line.reset()
    line.sense((SENSOR_FAILED, 100))
    assert last_line(line) == "rh:1.00"
    line.board().set_plotter(False)
    assert "->" in last_line(line)


def test_names_that_are_not_c_survive(bench):
    line = bench(noses.program(classes=AWKWARD), noses.rig(names=AWKWARD))
    line.sense(around(SMELLS["wine"]))
    assert last_line(line).endswith("-> café 90%")
    board = line.board()
    assert board.classes == tuple(channel.name for channel in board.channels) == AWKWARD


def test_no_verdict_and_no_hook_until_heaters_are_warm_and_features_full(bench):
    line = bench(noses.program(), noses.rig(warm_up_s=10))
    line.sense(around(SMELLS["wine"]))
    events, seen = samples(line.board()), []
    for _ in range(14):
        seen.append((next(events).reason, line.smell))
    assert (
        seen[:12]
        == [(f"the heaters are warming up, {left} s to go", NO_SMELL) for left in range(9, 0, -1)]
        + [("the running features are filling", NO_SMELL)] * 3
    )
    assert [smell for _, smell in seen[12:]] == [2, 2]
    line.reset()
    line.read(1)
    assert line.smell == NO_SMELL


@pytest.mark.parametrize(
    ("value", "word"),
    [(0, "is railed"), (1023, "is railed"), (600, "is frozen"), (SENSOR_FAILED, "has failed")],
)
def test_an_unplugged_sensor_is_a_named_fault_and_recovers(nose, value, word):
    events, broken = samples(nose.board()), around(SMELLS["coffee"]).astype(np.int32)
    broken[:, 1] = value
    assert (take(events, 5)[-1].smell, nose.smell) == ("coffee", 1)
    nose.sense(broken)
    last = take(events, 35)[-1]
    assert (last.status.word, last.reason, last.smell, nose.smell) == (
        "fault",
        f"mq135 {word}",
        None,
        NO_SMELL,
    )
    assert math.isnan(last.values["mq135"]) == (value == SENSOR_FAILED)
    nose.sense(around(SMELLS["coffee"]))
    assert (take(events, 6)[-1].smell, nose.smell) == ("coffee", 1)


def test_a_failed_channel_that_the_model_does_not_read_is_a_fault_too(bench):
    line = bench(noses.program(), noses.rig(names=(*noses.NAMES, "spare")))
    line.sense((*SMELLS["coffee"], SENSOR_FAILED))
    assert take(samples(line.board()), 6)[-1].reason == "spare has failed"


def test_boot_noise_and_a_reset_are_reported_and_outlived(nose):
    noise = b"\xff\x00\xc0\x03\x05ets Jun  8 2016 00:22:57\r\nrst:0x1 (POWERON_RESET)\r\n\xdb"
    nose.deaf_s = 2
    nose.reset()
    nose.inject(noise)
    events = samples(nose.board())
    before = take(events, 5)[-1]
    nose.reset()
    nose.inject(noise)
    assert next(events) == Gap("the board restarted")
    after = take(events, 5)
    assert after[0].time_s > before.time_s and after[-1].smell == "coffee"


def test_unplugging_is_reported_and_outlived(nose):
    def plug_in():
        nose.plugged_in = True
        nose.reset()

    events = samples(nose.board())
    take(events, 2)
    nose.plugged_in = False
    nose.events.append((nose.seconds + 14, plug_in))
    pulled = nose.seconds
    assert next(events).reason == "the port has gone; waiting for it" and nose.seconds < pulled + 2
    assert next(events).reason == "the board restarted"
    assert take(events, 5)[-1].smell == "coffee"


def test_a_board_that_falls_silent_is_reported_and_awaited(nose):
    events = samples(nose.board())
    take(events, 2)
    nose.deaf_s = 30
    nose.reset()
    assert next(events).reason == "the board does not answer; waiting for it"
    assert next(events).reason == "the board restarted"


def test_every_lost_sample_is_counted(nose):
    board = nose.board()
    nose.loss = 0.01
    events = list(islice(samples(board), 200))
    kept = [each for each in events if isinstance(each, Sample)]
    missed = sum(each.missed for each in events[:-1] if isinstance(each, Gap))
    assert missed > 20 and len(kept) + missed == kept[-1].time_s + 1


def test_a_board_whose_host_has_died_takes_up_sampling_again(nose):
    Session(nose.board())
    assert (nose.listen(9), nose.smell) == (b"", NO_SMELL)
    assert last_line(nose, 7).endswith("coffee 90%")


def test_a_board_for_replay_only_says_so(bench):
    line = bench(noses.program())
    assert b"replay only" in line.listen(1)
    with pytest.raises(DeviceError, match=r"replay only.*fuzzynose init"):
        next(samples(line.board()))


def test_a_week_across_the_millis_wrap_neither_drifts_nor_grows(bench):
    """At 2 s a sample. The board has no heap, and the sanitisers watch its statics and its stack."""
    program, rows = noses.program(), 7 * 43_200
    line = bench(program, noses.rig(period_ms=2000))
    line.add_to_millis(2**32 - 3 * 86_400_000)
    rng = np.random.default_rng(0)
    smells = np.repeat(rng.choice([*SMELLS.values(), noses.CHEESE], 101), 97, axis=0)
    line.sense(smells + rng.integers(-9, 10, smells.shape))
    board = line.board()
    Session(board)  # so that the first sample is the model's first
    events, python, blocks = samples(board), Interpreter(program), []
    line.read_s = 2
    for _ in range(rows // 720):
        taken = take(events, 720)
        trace = python.run(np.array([each.reading for each in taken]))
        got = [(each.status, board.classes.index(each.nearest), each.distance) for each in taken]
        np.testing.assert_array_equal(got, np.column_stack([trace.status, trace.nearest, trace.distance]))
        blocks.append(sys.getallocatedblocks())
    assert taken[-1].time_s == 2 * (rows - 1) and set(trace.status) <= {0, 1}
    assert min(blocks[-12:]) - min(blocks[12:24]) < 2000


def test_the_core_never_names_a_heap_or_a_libc(firmware):
    text = "".join(path.read_text() for path in firmware(noses.program(), noses.rig()).parent.glob("nose_*"))
    assert set(re.findall("#include <(.*)>", text)) == {"stdint.h", "stdbool.h", "avr/pgmspace.h"}
