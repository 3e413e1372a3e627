"""The commands that talk to a board, on simulated boards and on ports that are dead."""

import csv
import errno
import json
import os
import re
from types import SimpleNamespace

import pytest
import serial
from rich.console import Console

from fuzzynose.cli.view import LiveView
from fuzzynose.link import connection, ports
from fuzzynose.link.samples import Gap, samples
from fuzzynose.model.file import Model
from fuzzynose.project.sources import write_project
from fuzzynose.sim import ports as sim
from fuzzynose.sim.board import SimulatedBoard
from tests.support import noses

pytest_plugins = ["pytester"]


@pytest.fixture
def files(cli, tmp_path):
    """A small model, and the file that it was trained on."""
    table, model = tmp_path / "smells.csv", tmp_path / "model.json"
    rows = [
        f"{name},{a},{b},{c}" for name, centre in noses.SMELLS.items() for a, b, c in noses.around(centre)
    ]
    table.write_text("\n".join(["label,mq3,mq135,mq2", *rows]))
    assert cli("train", table, "-o", model, "--model", "fgdt", "--features", "raw").status == 0
    return model, table


@pytest.mark.parametrize("kind", ["fgdt", "lamda"])
def test_huerta_verifies_on_both_avr_boards(cli, data, tmp_path, kind):
    table, model = data / "huerta" / "huerta_1min.csv", tmp_path / "model.json"
    trained = json.loads(cli("train", table, "-o", model, "--model", kind, "--features", "raw", "--json").out)
    assert 0.4 < trained["accuracy"] < 0.85  # 96% would mean that rows had leaked
    for port in ("sim:uno", "sim:mega"):
        outcome = cli("verify", model, table, "--port", port, "--json")
        result = json.loads(outcome.out)
        assert (outcome.status, result["rows"], result["mismatches"]) == (0, 4274, 0)
        assert 0 < result["step_microseconds"] < 1000


def test_one_corrupt_constant_in_the_c_is_caught(cli, files, tmp_path):
    model, table = files
    write_project(sim.plan_for("uno", Model.load(model).program, None, "speed"), tmp_path / "project")
    source = tmp_path / "project" / "src" / "model" / "model_classifier.c"
    assert "32767" in source.read_text()
    source.write_text(source.read_text().replace("32767", "32766"))
    with SimulatedBoard("uno", tmp_path / "project") as uno:
        outcome = cli("verify", model, table, "--port", uno.port)
    assert outcome.status == 1
    assert re.search(
        r"NAME_step differs on row 1\b.*given \[\d+.*\n(  .*\n)*.*clean air: Python 32767, board 32766",
        outcome.out,
    )


def test_the_board_of_this_run_agrees_with_python(nose, files):
    """`pytest --port P --nose-board B` runs this on a real one, whose firmware it replaces."""
    nose.flash(files[0])
    assert nose.verify(*files).rows == 120


def test_the_fixture_flashes_a_port_and_fails_a_wrong_board(pytester, files):
    model, table = map(str, files)
    noses_model = pytester.path / "other.json"
    Model(program=noses.program()).save(noses_model)
    pytester.makepyfile(f"""
        def test_right(nose):
            nose.flash({model!r})
            nose.verify({model!r}, {table!r})
            nose.verify({model!r})

        def test_wrong(nose):
            nose.verify({str(noses_model)!r})
    """)
    with SimulatedBoard("uno", None, bootloader=True) as uno:
        result = pytester.runpytest_subprocess("--port", uno.port, "--nose-board", "uno")
    result.assert_outcomes(passed=1, failed=1)
    result.stdout.fnmatch_lines(["*holds another model*"])


def test_stream_prints_each_format(cli, files):
    with sim.simulate("native", Model.load(files[0]).program, speed=20) as board:
        board.apply({"mq3": 1954, "mq135": 2930, "mq2": 1711})

        def stream(*options):
            return cli("stream", "--port", board.port, "--count", 2, *options).out.splitlines()

        rows, records = list(csv.DictReader(stream())), list(map(json.loads, stream("--format", "jsonl")))
        assert len(rows) == len(records) == 2 and rows[0]["status"] == records[0]["status"]
        assert stream("--format", "plotter") == ["mq3:400,mq135:600,mq2:350"] * 2
        assert records[1]["values"] == {"mq3": 400, "mq135": 600, "mq2": 350}
        assert stream("--plotter") == []
        with serial.Serial(board.port, timeout=30) as monitor:
            assert b"mq3:400,mq135:600,mq2:350\r\n" in [monitor.readline() for _ in range(4)]
        refusal = cli("teach", "tea", "--port", board.port)
        assert refusal.status == 1 and "--model lamda" in refusal.err


def test_the_live_view_keeps_names_as_text(bench):
    names = ("[red]x", "\x1b[2Jy", "z")
    line = bench(noses.program(classes=names), noses.rig(names=names))
    line.sense(noses.around(noses.SMELLS["coffee"]))
    board = line.board()
    view, console = LiveView("bench", board.channels), Console(width=70, record=True)
    for event in [Gap("the board restarted"), *noses.take(samples(board), 9)]:
        view.add(event)
    console.print(view)
    text = console.export_text()
    assert "\x1b" not in text and text.count("[red]x") == 2
    assert r"ok  \x1b[2Jy, 90% sure" in text and "the board restarted" in text and "▁" in text


def test_the_demo_needs_no_avr_tools(cli, monkeypatch):
    monkeypatch.setattr(sim, "best_target", lambda: "native")
    outcome = cli("demo", "--json")
    result = json.loads(outcome.out)
    assert (outcome.status, result["port"], result["mismatches"]) == (0, "sim:native", 0)
    assert list(result["verdicts"].values()) == ["clean air", "coffee", "garlic", "wine", "unknown", "fault"]
    assert "simulated" in outcome.err


@pytest.fixture
def silent_port():
    ours, theirs = os.openpty()
    yield os.ttyname(theirs)
    os.close(ours)
    os.close(theirs)


def one_message(outcome, status, words):
    assert (outcome.status, outcome.out, outcome.err.count("error:")) == (status, "", 1)
    assert words in outcome.err and "Traceback" not in outcome.err


@pytest.mark.parametrize(
    "command", [["stream"], ["baseline"], ["teach", "tea"], ["record", "tea"], ["verify"]]
)
def test_a_dead_port_is_one_message(cli, files, tmp_path, monkeypatch, silent_port, command):
    monkeypatch.chdir(tmp_path)
    ticks = iter(range(10**6))
    monkeypatch.setattr(connection.Connection.__init__, "__defaults__", (lambda: next(ticks) / 8,))
    command = [*command, *files] if command == ["verify"] else command
    one_message(cli(*command, "--port", tmp_path / "ttyUSB9"), 1, "ttyUSB9: no such port")
    one_message(cli(*command, "--port", silent_port), 1, f"{silent_port}: no answer")
    one_message(cli(*command, "--port", files[1]), 1, "cannot be opened as a serial port")
    one_message(cli(*command, "--port", "nonsense://x"), 2, "--port nonsense://x")
    assert not (tmp_path / "recordings").exists()


def test_a_busy_port_and_a_forbidden_one_are_explained(cli, silent_port, monkeypatch):
    with ports.open_serial(silent_port):
        one_message(cli("stream", "--port", silent_port), 1, "another program has it open")

    def forbid(*_, **__):
        raise serial.SerialException(errno.EACCES, "could not open port")

    monkeypatch.setattr(serial, "serial_for_url", forbid)
    one_message(cli("stream", "--port", silent_port), 1, "usermod -aG dialout")


def test_the_one_usb_port_is_found(cli, monkeypatch):
    plugged = [SimpleNamespace(device="/dev/ttyS0", vid=None, description="built in")]
    monkeypatch.setattr(ports, "comports", lambda: plugged)
    one_message(cli("stream"), 1, "No board is plugged in")
    plugged.append(SimpleNamespace(device="COM3", vid=0x2341, description="Uno"))
    assert ports.find_port() == "COM3"
    plugged.append(SimpleNamespace(device="COM4", vid=0x1A86, description="CH340"))
    one_message(cli("stream"), 2, "COM3 (Uno), COM4 (CH340)")


def test_rts_is_dropped_before_the_port_closes():
    at_close = []
    port = ports.open_serial("loop://")
    port.close = lambda: at_close.append(port.rts)
    connection.Connection("COM3", lambda: port).close()
    assert at_close == [False]
