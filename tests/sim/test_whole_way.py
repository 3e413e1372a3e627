"""Trained models in complete firmware, on a simulated Uno."""

import itertools
import json
import signal
import subprocess
import sys
from contextlib import contextmanager

import numpy as np
import pytest

from fuzzynose import FGDTClassifier, Model
from fuzzynose.codegen.interpreter import Interpreter
from fuzzynose.link.board import connect
from fuzzynose.link.samples import Sample, samples
from fuzzynose.link.verify import verify
from fuzzynose.rig.adapt import sensors_for
from fuzzynose.rig.boards import BOARDS
from fuzzynose.rig.circuit import millivolts_for_ohms
from fuzzynose.rig.file import load_rig, write_starter
from fuzzynose.sim import feeds
from fuzzynose.sim.board import SimulatedBoard
from fuzzynose.sim.mox import SMELLS, MoxArray
from fuzzynose.sim.ports import simulate
from tests.support.rigs import MOX, channel, rig_of, threshold_program, watch
from tests.support.tutorial import tutorial_model


def stream(link, count):
    return list(
        itertools.islice((each for each in samples(link, wait=False) if isinstance(each, Sample)), count)
    )


def test_smellnet_is_flashed_played_into_the_pins_and_judged_as_python_does(cli, data, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    trained = cli(
        "train", data / "smellnet" / "offline_training", "-o", "m.json", "--board", "uno", "--model", "fgdt"
    )
    assert trained.status == 0, trained.err
    model = Model.load("m.json")
    program = model.program
    rig, _ = sensors_for(BOARDS["uno"], program, None)
    assert ([each.source for each in rig.channels], len(program.classes)) == ([f"A{i}" for i in range(6)], 50)
    recording = model.read([min((data / "smellnet" / "offline_testing").glob("*/*.csv"))])

    with SimulatedBoard("uno", None, rig, bootloader=True) as board:
        flashed = cli("flash", "m.json", "--port", board.port)
        assert flashed.status == 0, flashed.err
        board.feed(feeds.playing(rig, recording))
        with connect(board.port) as link:
            board.pace(20)
            seen = stream(link, 60 + program.warm_up)
            board.pace(1)
            assert not verify(link, program, program.encode(recording.values[:50])).mismatches
        spare = board.spare_ram_bytes(tmp_path / "nose-firmware" / ".pio" / "build" / "uno" / "firmware.elf")
    print(f"{spare} bytes of RAM to spare")
    assert spare >= 512

    # The board has been running since its reset, on the rows before the first that we saw.
    counts = np.array([list(each.values.values()) for each in seen])
    rows = recording.values
    (missed, *_) = (
        start for start in range(len(rows)) if np.array_equal(rows[start : start + len(counts)], counts)
    )
    expected = Interpreter(program).run(program.encode(rows[: missed + len(counts)]))
    assert [each.status for each in seen] == expected.status[missed:].tolist()
    assert [each.nearest for each in seen] == [program.classes[index] for index in expected.nearest[missed:]]
    assert [each.confidence for each in seen] == expected.confidence[missed:].tolist()
    assert any(each.smell for each in seen)


def test_eight_channels_two_converters_a_climate_sensor_and_a_model_leave_400_bytes(
    cli, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    array = MoxArray(8)
    tables = [
        f'name = "{name}"\nsource = "ads1115:{0x48 + i // 4:#x}:{i % 4}"\n'
        'measure = "log-ratio"\nload_ohms = 10000'
        for i, name in enumerate(array.names)
    ]
    tables += [f'name = "{name}"\nsource = "sht3x:{name}"' for name in ("temperature", "humidity")]
    (tmp_path / "nose.toml").write_text("\n[[channel]]\n".join(['board = "uno"\nwarm_up_s = 2', *tables]))
    lines = [",".join(["id", "label", *(f"{name} [ln(Rs/R0)]" for name in array.names)])]
    for number, smell in enumerate(3 * [*SMELLS][1:]):
        clean = array.step()
        rows = ((label, np.log(kohm / clean).round(3)) for label, kohm in array.sniff(smell, 30) if label)
        lines += [",".join(map(str, [number, label, *values])) for label, values in rows]
    (tmp_path / "smells.csv").write_text("\n".join(lines) + "\n")
    trained = cli("train", "smells.csv", "-o", "m.json", "--model", "lamda", "--period", "1")
    assert trained.status == 0, trained.err
    program = Model.load("m.json").program

    with simulate("uno", program, load_rig(tmp_path / "nose.toml"), speed=10) as board:
        board.feed(feeds.smelling(board.rig, array))
        assert cli("baseline", "--port", board.port).status == 0
        array.expose("wine")
        with connect(board.port) as link:
            assert stream(link, 30 + program.warm_up)[-1].nearest == "wine"
            assert link.identity.lesson_slots > 0
            assert not verify(link, program, program.encode(np.zeros((5, len(program.inputs))))).mismatches
        print(f"{board.spare_ram_bytes()} bytes of RAM to spare")
        assert board.spare_ram_bytes() >= 400


def test_the_tutorials_rig_starts_cold_and_names_coffee_that_rises_over_an_hour(tmp_path):
    write_starter(tmp_path / "nose.toml", BOARDS["uno"])
    rig, array, start = load_rig(tmp_path / "nose.toml"), MoxArray(seed=5, cold=True), 240

    def feed(sweep):
        array.expose("coffee", np.clip((sweep - start) / 3600, 0, 1) * (sweep < start + 3660))
        return feeds.resistances(rig, array.step())

    with watch("native", rig, tutorial_model().program) as nose:
        nose.board.feed(feed)
        nose.port.write(b"\nbase\n")
        nose.lines(start)
        lines = [line for _ in range(66) for line in nose.lines(60)]
    assert "clean air" in lines[0] and not any("clean air" in line for line in lines[1200:3650])
    assert all("-> coffee" in line for line in lines[3600:3650]) and "clean air" in lines[-1]


@contextmanager
def simulating(*arguments):
    command = [sys.executable, "-m", "fuzzynose", "simulate", "--json", "--speed", "10", *arguments]
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, bufsize=1
    ) as process:
        try:
            with connect(json.loads(process.stdout.readline())["port"]) as link:
                yield link, process.stdin
        finally:
            process.send_signal(signal.SIGTERM)
    assert process.returncode == 0


def test_simulate_plays_a_file_with_or_without_a_model(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "rows.csv").write_text("gas\n200\n600\n601\n")
    Model(program=threshold_program(200, 600)).save("m.json")
    with simulating("m.json", "--board", "native", "--play", "rows.csv") as (link, _):
        assert {(each.values["gas"], each.smell) for each in stream(link, 6)} == {
            (200, "air"),
            (600, "wine"),
            (601, "wine"),
        }
    with simulating("--board", "native", "--play", "rows.csv") as (link, _):
        assert {each.values["A0"] for each in stream(link, 6)} == {200, 600, 601}


def test_simulate_holds_the_smell_that_is_typed_under_an_esp32s_sensors(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    cli("init", "--board", "esp32")
    rig = tmp_path / "nose.toml"
    rig.write_text(rig.read_text().replace('measure = "log-ratio"', 'measure = "resistance"'))
    with simulating() as (link, keyboard):
        assert 30_000 < stream(link, 1)[0].values["mq3"] < 50_000
        keyboard.write("wine\nunplug mq2\n")
        last = stream(link, 40)[-1]
    assert last.values["mq3"] < 10_000
    assert last.reason == "mq2 has failed"


def test_a_played_log_ratio_and_a_sim_port_need_no_warm_up_or_baseline(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    cli("init")
    (tmp_path / "rows.csv").write_text("mq3 [ln(Rs/R0)]\n-0.5\n-0.5\n")
    with simulating("--board", "native", "--play", "rows.csv") as (link, _):
        (sample,) = stream(link, 1)
    assert abs(sample.values["mq3"] + 0.5) < 0.01 and sample.reason == "the board holds no model"
    record = json.loads(cli("stream", "--port", "sim:native", "--count", 1, "--format", "jsonl").out)
    assert abs(record["values"]["mq3"]) < 0.03 and record["reason"] == "the board holds no model"


def test_resistances_that_span_decades_are_told_apart_on_the_board():
    ohms = np.repeat([2000, 2060, 600_000, 900_000], 5)
    rows = (ohms + np.arange(len(ohms)) % 5)[:, None]
    tree = FGDTClassifier(random_state=0).fit(rows, [f"r{each}" for each in ohms])
    program = Model.from_estimator(tree, rows, names=["gas"], period_s=1).program
    gas = program.inputs[0].model_copy(update={"unit": "ohm"})
    program = program.model_copy(update={"inputs": (gas,), "envelope": None})
    assert gas.scale.logarithmic
    rig = rig_of(channel("gas", "ads1115:0x48:0", "resistance", **MOX))
    with watch("uno", rig, program) as seen:
        for each in np.unique(ohms):
            seen.board.play([{"gas": millivolts_for_ohms(rig.channels[0], each)}])
            assert f"-> r{each}" in seen.last()
            assert seen.values()["gas"] == pytest.approx(each, rel=0.005)
