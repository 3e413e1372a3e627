"""Recording: what gets a label, and that nothing is lost."""

import csv
import errno
import io
import json
import os
import sys
import threading
from contextlib import closing, nullcontext
from datetime import UTC, datetime, timedelta
from itertools import pairwise
from pathlib import Path
from random import Random

import numpy as np
import pytest
from rich.console import Console

from fuzzynose.cli.guide import TerminalGuide
from fuzzynose.data.reading import read_dataset
from fuzzynose.data.recorded import baseline_of, open_recorded, span_of
from fuzzynose.errors import DeviceError, InputError
from fuzzynose.link.board import connect
from fuzzynose.link.connection import Connection
from fuzzynose.link.protocol import Kind
from fuzzynose.link.simulated import give_baseline
from fuzzynose.link.waiting import take_baseline
from fuzzynose.live.board_sampler import board_sampler
from fuzzynose.live.record import Row, Sampler, Timing, record, require_class_name
from fuzzynose.live.recording import Recording, recordings_of
from fuzzynose.live.sketch import board_or_sketch, sketch_sampler
from fuzzynose.live.turns import take_turns
from fuzzynose.rig.model import Rig, RigChannel
from fuzzynose.sim.feeds import resistances
from fuzzynose.sim.ports import simulate
from tests.support import noses
from tests.support.bench import SENSOR_FAILED

SHORT = Timing(clean=4, rise=2, exposure=5, purge=3)


class Guide:
    """Takes `delay` rows to do as asked."""

    def __init__(self, delay=0, on_row=lambda phase: None):
        self.told, self.shown, self._delay, self._on_row = [], [], delay, on_row

    def tell(self, message):
        self.told.append(message)

    def ask(self, message):
        self.tell(message)
        ready = len(self.shown) + self._delay
        return lambda: len(self.shown) >= ready

    def show(self, phase, share, row):
        self.shown.append(phase)
        self._on_row(phase)


def counting(values=None):
    values = [1.0] * 999 if values is None else values
    return Sampler(Row(second, {"mq3 [kOhm]": value}) for second, value in enumerate(values))


def run(folder, source, smell="coffee", guide=None):
    with closing(Recording(folder, smell)) as recording:
        record(source, smell, recording, SHORT, guide or Guide())
    return recording.path


def rows_of(path):
    with path.open(newline="", encoding="utf-8") as file:
        return [row for row in csv.reader(file) if not row[0].startswith("#")]


def test_only_steady_rows_are_labelled_and_the_pump_runs_in_the_purge(bench, tmp_path):
    line, pumping = bench(None, noses.rig("resistance", warm_up_s=20)), set()
    line.sense((40_000, SENSOR_FAILED, 1))
    line.events.append((3, lambda: line.sense((40_000, 28_000, 18_000))))
    guide = Guide(delay=3, on_row=lambda phase: line.purging and pumping.add(phase))
    header, *rows = rows_of(run(tmp_path, board_sampler(line.board(), guide.tell), guide=guide))
    assert header == ["time [s]", "label", "mq3 [ohm]", "mq135 [ohm]", "mq2 [ohm]"]
    assert [row[1] for row in rows] == ["clean air"] * 4 + [""] * 5 + ["coffee"] * 5 + [""] * 3
    assert rows[-1] == ["16", "", "40000", "28000", "18000"] and line.seconds > 36
    assert (pumping, line.purging) == ({"purging"}, False)


@pytest.mark.parametrize("period_ms", [1000, 30_000])
def test_the_pump_runs_only_while_the_host_lives(bench, period_ms):
    line, told = bench(None, noses.rig(period_ms=period_ms)), []
    source = board_sampler(line.board(), told.append)
    next(source.rows)
    source.purge(True)
    while line.seconds < 100:
        next(source.rows)
        assert line.purging
    line.listen(11)
    assert not line.purging and not told


def test_a_board_without_a_baseline_takes_one_first(bench, tmp_path):
    line = bench(None, noses.rig("log-ratio"))
    line.sense((10_000, 9000, 8000))
    assert rows_of(run(tmp_path, board_sampler(line.board(), print)))[1] == ["0", "clean air", "0", "0", "0"]


AIR = np.array([10_000, 9000, 8000])


def recorded_in(line, folder, air, **options):
    """The clean-air rows of a recording that starts in `air`, on a board whose baseline is AIR."""
    line.sense(AIR)
    take_baseline(line.board())
    line.sense(air)
    guide = Guide()
    with closing(Recording(folder, "coffee")) as recording:
        record(board_sampler(line.board(), guide.tell, **options), "coffee", recording, Timing(), guide)
    return np.array([row[2:] for row in rows_of(recording.path) if row[1] == "clean air"], float), guide.told


def test_dirty_air_is_not_labelled_clean_unless_forced(bench, tmp_path):
    line = bench(None, noses.rig("log-ratio"))
    with pytest.raises(DeviceError, match=r"far dirtier.*mq3 .* -1\.90.*--force"):
        recorded_in(line, tmp_path, AIR - [1900, 0, 0])
    assert not list(tmp_path.iterdir())
    assert recorded_in(line, tmp_path, AIR - [1900, 0, 0], force=True)[0].min() == -1.9


@pytest.mark.parametrize("depth", [1900, 180])
def test_sensors_that_are_still_recovering_are_waited_for(bench, tmp_path, depth):
    recovering = AIR - np.rint(depth * np.exp(-np.arange(900)[:, None] / 40))
    clean, told = recorded_in(bench(None, noses.rig("log-ratio")), tmp_path, recovering)
    assert len(clean) == 30 and clean.min() > -0.05 and len(list(tmp_path.iterdir())) == 1
    assert any("Waiting for clean air" in each for each in told)


def test_a_whiff_late_in_a_long_recording_of_clean_air_costs_only_its_own_labels(bench, tmp_path):
    line, guide = bench(None, noses.rig("log-ratio")), Guide()
    line.sense(AIR)
    take_baseline(line.board())
    line.sense([AIR] * 200 + [AIR - 500] * 10 + [AIR] * 200)
    with closing(Recording(tmp_path, "clean air")) as recording:
        record(board_sampler(line.board(), guide.tell), "clean air", recording, Timing(exposure=270), guide)
    assert (recording.rows, recording.smell_rows) == (300, 290) and "10 rows" in guide.told[-1]


def test_air_that_never_stays_still_ends_it(bench, tmp_path):
    gusts = [AIR] * 16 + [AIR - 5 * second for second in range(16)]
    with pytest.raises(DeviceError, match="--force"):
        recorded_in(bench(None, noses.rig("log-ratio")), tmp_path, gusts)


def test_air_that_is_cleaner_than_the_baseline_replaces_it(bench, tmp_path):
    clean, told = recorded_in(bench(None, noses.rig("log-ratio")), tmp_path, AIR + 800)
    assert len(clean) == 30 and not clean.any() and any("cleaner than the baseline" in each for each in told)


def test_the_purge_goes_on_until_the_sensors_have_recovered(tmp_path):
    assert len(rows_of(run(tmp_path, counting([9] * 4 + [1] * 14 + [9] * 9)))) == 1 + 18
    guide = Guide()
    assert len(rows_of(run(tmp_path, counting([9] * 4 + [1] * 99), guide=guide))) == 1 + 11 + 12
    assert "not yet recovered" in guide.told[-2]


@pytest.mark.parametrize(("level", "warnings"), [(9, 1), (5, 0)])
def test_a_sample_that_no_sensor_noticed_is_pointed_out(tmp_path, level, warnings):
    guide = Guide()
    path = run(tmp_path, counting([9, 10] * 2 + [level] * 7 + [9] * 20), guide=guide)
    assert sum("No sensor responded" in each and str(path) in each for each in guide.told) == warnings


def test_an_enter_before_the_question_does_not_answer_it(monkeypatch):
    keyboard, terminal = os.openpty()
    echoed = threading.Semaphore(0)
    console = Console(file=io.StringIO())
    monkeypatch.setattr(console, "control", lambda *_: echoed.release())
    monkeypatch.setattr(console, "bell", lambda: None)
    with os.fdopen(terminal) as stdin:
        monkeypatch.setattr(sys, "stdin", stdin)
        guide = TerminalGuide(console)
        os.write(keyboard, b"\n")
        assert echoed.acquire(timeout=60)
        is_done = guide.ask("Put coffee by the sensors")
        assert not is_done()
        os.write(keyboard, b"\n")
        assert echoed.acquire(timeout=60) and is_done()
        os.close(keyboard)


@pytest.mark.parametrize(
    "smell",
    ["../../etc/x", "CON", '12" pizza, cold', "=1+1", "'=x", "'-5", "007", "#2", "-y", "café", "茶", "a\\"],
)
def test_any_class_gets_a_safe_new_file_that_reads_back(tmp_path, smell):
    first = run(tmp_path, counting(), smell)
    content = first.read_bytes()
    second = run(tmp_path, counting([2.0] * 99), smell)
    assert sorted(tmp_path.iterdir()) == [first, second] and first.read_bytes() == content
    assert first.name.isascii() and not rows_of(first)[8][1].startswith(("=", "-"))
    assert (recordings_of(tmp_path, smell), recordings_of(tmp_path, "紅")) == (2, 0)
    dataset = read_dataset([tmp_path])
    assert (set(dataset.classes), dataset.period_s, dataset.columns[0].unit) == (
        {"clean air", smell},
        1,
        "kOhm",
    )


@pytest.mark.parametrize("smell", ["", " tea", "a\nb", "\x1b[2J", "x" * 121])
def test_a_name_that_would_not_read_back_is_refused(smell):
    with pytest.raises(InputError, match="a class's name"):
        require_class_name(smell)


def test_each_row_is_on_disk_before_the_next_comes(tmp_path):
    """So neither Ctrl-C nor a kill can lose one."""
    on_disk = []
    run(
        tmp_path,
        counting(),
        guide=Guide(on_row=lambda _: on_disk.append(len(rows_of(next(tmp_path.iterdir()))))),
    )
    assert on_disk == list(range(2, 16))


def test_a_pulled_cable_keeps_the_rows_so_far(bench, tmp_path):
    line = bench(None, noses.rig())
    guide = Guide(on_row=lambda phase: setattr(line, "plugged_in", len(guide.shown) < 8))
    with pytest.raises(DeviceError, match="the port has gone"):
        run(tmp_path, board_sampler(line.board(), guide.tell), guide=guide)
    assert len(rows_of(tmp_path / "coffee-001.csv")) == 1 + 8


def test_a_full_disk_leaves_whole_rows(tmp_path):
    resource = pytest.importorskip("resource")
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    with closing(Recording(tmp_path, "coffee")) as recording:
        recording.add(0, "coffee", {"a": 1})
        resource.setrlimit(resource.RLIMIT_FSIZE, (recording.path.stat().st_size + 4, limits[1]))
        try:
            with pytest.raises(OSError) as caught:
                recording.add(1, "coffee", {"a": 2})
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert (caught.value.errno, caught.value.filename) == (errno.EFBIG, str(recording.path))
    assert recording.path.read_text().endswith("\ntime [s],label,a\n0,coffee,1\n")


NOON = datetime(2027, 1, 4, 12, tzinfo=UTC)


def dated(folder, now):
    """The span of a new recording of 10 s, made in no time."""
    with closing(Recording(folder, "coffee", lambda: now)) as recording:
        for second in range(10):
            recording.add(second, "coffee", {"a": 1})
    return span_of(recording.path)


def test_a_recording_is_dated_by_its_first_kept_row(tmp_path):
    moments = iter([NOON, NOON + timedelta(seconds=2)])
    with closing(Recording(tmp_path, "coffee", lambda: next(moments))) as recording:
        for second in range(5):
            recording.add(second, "", {"a": 1})
        recording.discard()
        recording.baseline = {"=a [kOhm]": 41.2}
        recording.add(0, "coffee", {"=a": 1})
    local = (NOON + timedelta(seconds=2)).astimezone().isoformat(timespec="milliseconds")
    assert recording.path.read_text() == (
        f"# fuzzynose recording 2\n# started,{local}\n# baseline,'=a [kOhm],41.2\n"
        "time [s],label,'=a\n0,coffee,1\n"
    )
    assert baseline_of(recording.path) == {"=a [kOhm]": 41.2}


def test_recordings_that_outrun_the_clock_never_overlap(tmp_path):
    (tmp_path / "newer.csv").write_text("# fuzzynose recording 3\n")
    (tmp_path / "folder.csv").mkdir()
    dated(tmp_path, NOON + timedelta(days=400))  # by a clock that was wrong
    starts = [dated(tmp_path, NOON + timedelta(seconds=second))[0] for second in (0, 1, 2, 90)]
    assert [(start - NOON).total_seconds() for start in starts] == [0, 10, 20, 90]


@pytest.mark.parametrize("speed", [10, 200])
def test_the_baseline_that_the_board_holds_is_stored_whatever_it_smells(tmp_path, speed):
    circuit = {"measure": "log-ratio", "load_ohms": 47_000}
    channels = [
        RigChannel(name="mq3", source="A0", **circuit),
        RigChannel(name="mq2", source="ads1115:0x48:0", divider_ohms=(120_000, 100_000), **circuit),
        RigChannel(name="plain", source="A1", measure="resistance", load_ohms=47_000),
    ]
    rig, air = Rig(board="uno", warm_up_s=0, channels=channels), np.array([41.2, 90.0, 30.0])
    with simulate("native", None, rig) as simulated:
        give_baseline(simulated, rig, lambda _: resistances(rig, air), speed)
        simulated.feed(lambda sweep: resistances(rig, air * (0.5 + sweep % 3 / 10)))
        with connect(simulated.port) as board:
            path = run(tmp_path, board_sampler(board, print, force=True))
    assert baseline_of(path) == pytest.approx({"mq3 [kOhm]": 41.2, "mq2 [kOhm]": 90}, rel=0.005)


def test_a_board_that_holds_a_model_tells_its_baseline_too(bench, tmp_path):
    line = bench(noses.program(), noses.rig("log-ratio"))
    line.sense(AIR)
    path = run(tmp_path, board_sampler(line.board(), print, force=True))
    assert len(baseline_of(path)) == len(AIR)


def test_firmware_that_tells_no_baseline_still_records(bench, tmp_path, monkeypatch):
    line = bench(None, noses.rig("log-ratio"))
    line.sense(AIR)
    board = line.board()
    ask = board.connection.ask
    unknown = {Kind.LEVELS: Kind.READ}  # which this firmware refuses
    monkeypatch.setattr(board.connection, "ask", lambda kind, *a, **k: ask(unknown.get(kind, kind), *a, **k))
    path = run(tmp_path, board_sampler(board, print))
    assert baseline_of(path) == {} and open_recorded(path)[0].started_s


@pytest.mark.parametrize("smells", ["ab", "abc", "abcdef"])
def test_each_round_has_every_class_and_none_follows_itself(smells):
    order = take_turns(smells, 40, Random(0))
    rounds = [order[at : at + len(smells)] for at in range(0, len(order), len(smells))]
    assert [sorted(each) for each in rounds] == [list(smells)] * 40
    assert all(before != after for before, after in pairwise(order))
    assert len(set(map(tuple, rounds))) > 1 or len(smells) == 2


@pytest.fixture
def record_command(cli, tmp_path, monkeypatch):
    """Runs `record` for 4 rows a recording, with Ctrl-C pressed after so many rows."""
    monkeypatch.chdir(tmp_path)

    def run_command(*arguments, rows=999):
        def until_stopped():
            yield from (Row(second, {"mq3": 1.0}) for second in range(rows))
            raise KeyboardInterrupt

        monkeypatch.setattr("fuzzynose.link.board.open_connection", lambda *_, **__: nullcontext())
        monkeypatch.setattr("fuzzynose.live.sketch.sketch_sampler", lambda *_: Sampler(until_stopped()))
        return cli("record", *arguments, "--sketch", "--clean", 2, "--rise", 0, "--seconds", 2, "--purge", 0)

    return run_command


def test_classes_take_turns_as_the_plan_says(record_command):
    outcome = record_command("coffee", "wine", "garlic", "wine", "--repeat", 3, "--json")
    result = json.loads(outcome.out)
    order = [Path(file).stem[:-4] for file in result["files"]]
    assert sorted(order) == sorted(["coffee", "wine", "garlic"] * 3)
    assert (result["rows"], result["recordings"]) == (36, 9)
    assert outcome.err.startswith(f"3 classes take turns, in 9 recordings: {', '.join(order)}.")
    assert f"Recording 9 of 9: {order[-1]}." in outcome.err
    assert "too few" not in outcome.err and "in a row" not in outcome.err
    assert all(a[1] <= b[0] for a, b in pairwise(span_of(Path(file)) for file in result["files"]))


def test_ctrl_c_keeps_the_turns_so_far_and_says_what_each_class_lacks(record_command):
    outcome = record_command("coffee", "wine", "--repeat", 3, rows=11)
    assert outcome.status == 0 and len(outcome.out.splitlines()) == len(list(Path().glob("*/*.csv"))) == 3
    assert "coffee has 1 recording, wine has 1 recording, too few" in outcome.err


def test_one_class_several_times_in_a_row_is_pointed_to_taking_turns(record_command):
    assert "turns" not in record_command("red wine").err
    assert "`fuzzynose record 'red wine' OTHER... --repeat 3`" in record_command("red wine").err
    assert "turns" not in record_command("coffee").err
    assert "turns" not in record_command("clean air", "--repeat", 2).err
    outcome = record_command("tea", "--repeat", 3)
    assert "take turns" in outcome.err and "Recording 1" not in outcome.err
    assert outcome.out.splitlines()[-1] == "recordings/tea-003.csv: 4 rows, 2 of them tea"


def test_every_name_is_checked_before_the_port_is_opened(cli, tmp_path):
    outcome = cli("record", "coffee", " tea", "--port", tmp_path / "none")
    assert outcome.status == 2 and "' tea': a class's name" in outcome.err


class Sketch:
    """A port that prints one of these lines every half second, and then vanishes."""

    in_waiting = 0

    def __init__(self, lines):
        self._lines, self.seconds = list(lines), 0.0

    def read(self, size):
        self.seconds += 0.5
        if not self._lines:
            raise OSError("gone")
        return self._lines.pop(0) + b"\r\n"

    def write(self, data):
        pass

    def close(self):
        pass

    def connection(self):
        return Connection("sketch", lambda: self, lambda: self.seconds)


@pytest.mark.parametrize(
    ("start", "line", "names", "header"),
    [
        ([b"\xff\x00booting", b"MQ3, MQ135"], b"512,3.5", [], ["MQ3", "MQ135"]),
        ([b".5"], b"512,3.5", [], ["column1", "column2"]),
        ([], b"512,3.5", ["a", "b [V]"], ["a", "b [V]"]),
        ([], b"mq3:512,mq135:3.5", [], ["mq3", "mq135"]),
    ],
)
def test_any_sketch_that_prints_numbers_can_be_recorded(tmp_path, start, line, names, header):
    connection, told = Sketch([*start, *[line] * 12, b"512", b"heater ok", *[line] * 40]).connection(), []
    assert board_or_sketch(connection) is None
    found, *rows = rows_of(run(tmp_path, sketch_sampler(connection, names, told.append)))
    assert found[2:] == header and {tuple(row[2:]) for row in rows} == {("512", "3.5")}
    assert np.median(np.diff([float(row[0]) for row in rows])) == 0.5
    assert len(told) == 1 and "Skipped" in told[0]


def test_a_quick_board_that_wakes_just_as_a_greeting_ends_is_not_taken_for_a_sketch(bench):
    line = bench(None, noses.rig(period_ms=20))
    line.sense((200, 250, 300))
    line.deaf_s = 0.95
    line.reset()
    assert board_or_sketch(Connection("bench", lambda: line, lambda: line.seconds)) is not None


def test_a_sketch_that_prints_no_numbers_or_stops_is_an_error(tmp_path):
    with pytest.raises(DeviceError, match=r"bytes arrive, but no answer.*--sketch"):
        board_or_sketch(Sketch([b"hello"] * 99).connection())
    with pytest.raises(DeviceError, match=r"no lines of numbers.*--baud"):
        run(tmp_path, sketch_sampler(Sketch([b"\xf0\x80"] * 999).connection(), [], print))
    assert not list(tmp_path.iterdir())
    with pytest.raises(DeviceError, match="the port has gone"):
        run(tmp_path, sketch_sampler(Sketch([b"1,2"] * 5).connection(), [], print))
    assert len(rows_of(tmp_path / "coffee-001.csv")) == 1 + 4
