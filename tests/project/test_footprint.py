import re
from functools import cache

import numpy as np
import pytest

from fuzzynose import FuzzyForestClassifier, LAMDAClassifier, Model
from fuzzynose.errors import InputError
from fuzzynose.link.board import connect
from fuzzynose.link.verify import verify
from fuzzynose.project.image import sizes
from fuzzynose.project.plan import plan_firmware
from fuzzynose.rig.boards import BOARDS
from fuzzynose.sim.ports import run_firmware
from tests.support import noses
from tests.support.rigs import MOX, channel, rig_of

UNO, MEGA = BOARDS["uno"], BOARDS["mega"]
EVERYTHING = rig_of(
    channel("a", "A0", "log-ratio", heater_cycle=True, **MOX),
    channel("b", "mux:1", "resistance", **MOX),
    channel("c", "ads1115:0x48:0"),
    channel("d", "sht3x:humidity"),
    channel("e", "dht22:humidity"),
    warm_up_s=1,
    multiplexer={"signal": "A1", "select": ["D3", "D4", "D5", "D6"]},
    dht22={"pin": "D2"},
    heater={"pin": "D9"},
)


@cache
def forest(trees, leaves):
    """Of random labels, so that nothing can be shared or pruned."""
    rng = np.random.default_rng(0)
    rows = rng.integers(1024, size=(6000, 6))
    estimator = FuzzyForestClassifier(trees, leaves, random_state=0).fit(
        rows, rng.integers(8, size=len(rows))
    )
    return Model.from_estimator(estimator, rows).program


def lamda(classes, features, adequacy="gaussian"):
    rows = np.random.default_rng(0).integers(1024, size=(4 * classes, features))
    estimator = LAMDAClassifier(adequacy).fit(rows, np.arange(len(rows)) % classes)
    return Model.from_estimator(estimator, rows).program.model_copy(update={"envelope": None})


def wide_range():
    rows = np.repeat([[1000], [1010], [5e6]], 5, axis=0)
    program = Model.from_estimator(
        FuzzyForestClassifier(3, random_state=0).fit(rows, rows[:, 0]), rows
    ).program
    assert program.has_log_inputs
    return program.model_copy(update={"inputs": (program.inputs[0].model_copy(update={"unit": "ohm"}),)})


@pytest.mark.parametrize(
    ("board", "program", "rig", "optimize"),
    [
        (UNO, lambda: None, EVERYTHING, None),
        (UNO, lambda: noses.program("lamda"), None, None),
        (UNO, lambda: lamda(4, 3, "triangular"), None, "speed"),
        (UNO, lambda: lamda(4, 24, "crisp"), None, "speed"),
        (UNO, lambda: forest(4, 200), None, "speed"),
        (UNO, wide_range, rig_of(channel("x0", "A0", "resistance", **MOX)), None),
        (MEGA, lambda: forest(22, 600), None, None),  # code past 128 KB
        (MEGA, lambda: lamda(250, 40), None, "speed"),  # constants past the 32 KB that one array holds
    ],
    ids=["drivers", "lamda", "triangles", "intervals", "branches", "logarithm", "far code", "large tables"],
)
def test_the_estimate_is_within_a_tenth_and_the_image_is_right(monkeypatch, board, program, rig, optimize):
    monkeypatch.setattr("fuzzynose.link.jobs.Jobs.edge_cases", lambda *_: [])  # minutes, for the largest
    firmware = plan_firmware(board, program(), rig, optimize)
    estimate = firmware.layout.size
    with run_firmware(board.name, firmware) as running:
        running.advance(3)
        if firmware.program:
            with connect(running.port) as link:
                readings = np.random.default_rng(0).integers(1024, size=(20, len(firmware.program.inputs)))
                assert not verify(link, firmware.program, readings.astype(np.int16)).mismatches
        actual = sizes(running.image)
        assert estimate.flash_bytes == pytest.approx(actual.flash_bytes, rel=0.1)
        assert estimate.ram_bytes == pytest.approx(actual.ram_bytes, rel=0.1)
        assert estimate.ram_bytes + estimate.stack_bytes >= actual.ram_bytes + running.stack_bytes
        assert board is UNO or actual.flash_bytes > 44_000, "no longer large enough"


def test_the_faster_layout_is_taken_if_it_fits():
    assert plan_firmware(UNO, forest(4, 200), None).layout.optimize == "speed"
    assert plan_firmware(UNO, forest(8, 400), None).layout.optimize == "size"
    with pytest.raises(
        InputError, match=r"about \d\d,\d\d\d bytes of flash.*32,256. Leave out --optimize speed"
    ):
        plan_firmware(UNO, forest(8, 400), None, "speed")


@pytest.mark.parametrize(
    ("board", "make", "message"),
    [
        (UNO, lambda: forest(22, 600), "bytes of flash"),
        (MEGA, lambda: lamda(250, 120), "bytes of constants.*65,536"),
    ],
)
def test_what_cannot_fit_is_refused_before_the_compiler_runs(cli, tmp_path, board, make, message):
    Model(program=make()).save(tmp_path / "model.json")
    outcome = cli("build", tmp_path / "model.json", "--board", board.name, "-o", tmp_path / "out")
    assert outcome.status == 2
    assert re.search(f"{message}.*Train with --board {board.name}", outcome.err)
    assert not (tmp_path / "out").exists()


def test_lamda_is_given_room_to_learn_and_says_how_much():
    firmware = plan_firmware(UNO, noses.program("lamda", slots=0), None)
    assert firmware.program.classifier.lesson_slots == 8
    assert "room to learn 8 classes" in firmware.notes[-1]
