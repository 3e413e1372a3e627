"""`record` reads from a sketch what the file reader reads from a file, and soon says when it cannot."""

import re
from itertools import islice
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from fuzzynose.data.reading import read_dataset
from fuzzynose.errors import DeviceError, InputError
from fuzzynose.link.connection import Connection
from fuzzynose.live.sketch import board_or_sketch, sketch_sampler
from tests.data.test_forms import FORMS, ROWS

SAMPLES = Path(__file__).parents[1] / "data" / "inputs"
VALUES = [[300 + row * row % 17, 500 + row * 7 % 11] for row in range(40)]


class Port:
    """Prints each piece `gap` seconds after the last, a few bytes at a time, and then nothing."""

    in_waiting = 0

    def __init__(self, pieces, gap=0.5):
        self.seconds, self._gap, self._due, self._unsent = 0.0, gap, gap, b""
        self._pieces = (piece if isinstance(piece, bytes) else piece.encode() for piece in pieces)
        self.connection = Connection("sketch", lambda: self, lambda: self.seconds)

    def read(self, size):
        if not self._unsent:
            self.seconds = min(self.seconds + 0.05, max(self._due, self.seconds))
            if self.seconds >= self._due:
                self._unsent, self._due = next(self._pieces, b""), self._due + self._gap
        data, self._unsent = self._unsent[:7], self._unsent[7:]
        self.seconds += 1e-5
        return data

    def write(self, data):
        pass

    def close(self):
        pass


def listen(port, count, names=(), *, greets=False, tell=print):
    """The headings, the numbers and the times of the first rows."""
    assert not greets or board_or_sketch(port.connection) is None
    rows = list(islice(sketch_sampler(port.connection, names, tell).rows, count))
    return list(rows[0].values), [list(row.values.values()) for row in rows], [row.seconds for row in rows]


def assert_run_of(values, expected):
    first = expected.index(values[0])
    assert values == (expected * 3)[first : first + len(values)]


@pytest.mark.parametrize("greets", [False, True])
@pytest.mark.parametrize(
    "name", [*(f"sketch-lines/{name}.txt" for name in ("bars", "block", "cr", "nul")), "esphome-log/log.txt"]
)
def test_sample_is_read_as_its_file_is(name, greets):
    data = (SAMPLES / name).read_bytes()
    pieces = data.split(b"\f") if b"\f" in data else data.splitlines(keepends=True)
    dataset = read_dataset([SAMPLES / name], labelled=False)
    headings, values, times = listen(Port([piece for piece in pieces if piece] * 3), 8, greets=greets)
    assert headings == [f"{c.name} [{c.unit}]" if c.unit else c.name for c in dataset.columns]
    assert_run_of(values, dataset.values.tolist())
    assert_allclose(np.diff(times), 1 if "esphome" in name else 0.5, atol=0.01)


@pytest.mark.parametrize("greets", [False, True])
@pytest.mark.parametrize("form", [form for form in FORMS if "utf-16" not in form])
def test_every_form_of_file_is_read_live(form, greets):
    headings, values, _ = listen(Port(FORMS[form].splitlines(keepends=True)), 5, greets=greets)
    assert [heading.split(" [")[0] for heading in headings] == ["mq3", "mq135"]
    assert_run_of(values, [row[:2] for row in ROWS])


@pytest.mark.parametrize(
    ("line", "headings"),
    [
        ("{a}\t{b},", ["column1", "column2"]),
        ("{a},{b};", ["column1", "column2"]),
        ("[{a}, {b}]", ["column1", "column2"]),
        ("{a} ppm, {b} mV", ["column1 [ppm]", "column2 [mV]"]),
        ("{a},{b},tea", ["column1", "column2"]),
        ("{ms},{a},{b}", ["column2", "column3"]),
        ("millis={ms} CO={a} ppm T={b}C label=2", ["CO [ppm]", "T [C]"]),
        ("10:00:01.250 -> Sensor Value: {a}, Volts: {b}", ["Sensor Value", "Volts"]),
        ("mq3:{a} mq135:{b}\nWarning: Temperature has reached 26 degrees.", ["mq3", "mq135"]),
        ("MQ2 {a}\nMQ3 {b}", ["MQ2", "MQ3"]),
        ('{{"sensor": "a", "value": {a}}}\n{{"sensor": "b", "value": {b}}}', ["a", "b"]),
        ("[S][sensor]: 'A' >> {a} ppm\n[S][sensor]: 'B' >> {b} V", ["A [ppm]", "B [V]"]),
    ],
)
def test_line(line, headings):
    pieces = [line.format(a=a, b=b, ms=70 + 500 * row) + "\r\n" for row, (a, b) in enumerate(VALUES)]
    assert listen(Port(pieces), 20)[:2] == (headings, VALUES[1:21])


def test_a_block_is_put_together_rightly_wherever_the_listening_began():
    pieces = ["as = 1\nB = 0\n", *(f"Gas = {a}\nB = {b}\n" for a, b in VALUES)]
    headings, values, _ = listen(Port(pieces), 10)
    assert headings == ["Gas", "B"]
    assert_run_of(values, VALUES)


def test_a_failed_read_is_missing():
    pieces = [f"a: nan, b: {b}\n" for _, b in VALUES[:6]] + ["a: 1, b: ovf\n"]
    assert_array_equal(listen(Port(pieces), 6)[1][-2:], [[np.nan, VALUES[5][1]], [1, np.nan]])


def test_names_may_be_given_with_or_without_the_clock():
    pieces = [f"{500 * row},{a},{b}\n" for row, (a, b) in enumerate(VALUES)]
    for names in (["x", "y"], ["millis", "x", "y"]):
        assert listen(Port(pieces), 5, names)[:2] == (["x", "y"], VALUES[1:6])
    with pytest.raises(InputError, match="prints 3 numbers"):
        listen(Port(pieces), 5, ["x"])


BOOT = "rst:0x1 (POWERON_RESET),boot:0x13 (SPI_FAST_FLASH_BOOT)\n" + "load:0x3fff0030,len:1184\n" * 3


@pytest.mark.parametrize(
    "start",
    [
        [""] * 200,
        [
            "Nose v1.2\n",
            *[""] * 50,
            "Heaters on\n",
            *[""] * 50,
            "Hello, big, wide world\n",
            "Ro = 9.83 kohm\n",
        ],
        [b"\xf0\x80\x00\xfe" * 30, BOOT, *[""] * 50],
        ["Warming up...\n"] * 100,
        ["Connecting", *["."] * 100, "\n"],
        [f"Warming up: {left} s left\n" for left in range(100, 0, -1)],
        [f"Ready in: {left}\n" for left in range(101, 0, -1)],
    ],
)
@pytest.mark.parametrize("line", ["{},{}\n", "a: {}, b: {}\n"])
def test_a_sketch_that_warms_up_is_waited_for(start, line):
    _, values, _ = listen(Port([*start, "\n", *(line.format(*row) for row in VALUES)]), 10)
    assert_run_of(values, VALUES)


def test_a_sketch_that_says_it_is_warming_up_needs_no_option():
    pieces = ["Preheating the sensors\n", *[""] * 100, *(f"{a},{b}\n" for a, b in VALUES)]
    assert listen(Port(pieces), 5, greets=True)[1] == VALUES[1:6]


@pytest.mark.parametrize("greets", [False, True])
@pytest.mark.parametrize(
    ("piece", "message"),
    [
        (b"0x1F4A 0x2B00\n", re.escape('"0x1F4A 0x2B00"')),
        (b"smell is strong\r", '"smell is strong"'),
        (b"\x00\x80\xf8\x00x\x00\xfe", "--baud"),
        (b"\x00\x00\x00", "--baud"),
    ],
)
def test_what_cannot_be_read_is_shown_within_seconds(piece, message, greets):
    port = Port([piece] * 999)
    with pytest.raises(DeviceError, match=message):
        listen(port, 1, greets=greets)
    assert port.seconds < 12


def test_the_user_is_told_once_what_is_waited_for():
    told = []
    listen(Port(["Heaters on\n", *[""] * 60, *(f"{a},{b}\n" for a, b in VALUES)]), 5, tell=told.append)
    assert len(told) == 1 and '"Heaters on"' in told[0]


def test_a_fast_sketch_loses_no_rows():
    pieces = ["a,b\n", *(f"{a},{b}\n" for a, b in VALUES * 9)]
    assert listen(Port(pieces, 0.001), 300)[:2] == (["a", "b"], (VALUES * 9)[1:301])


def test_silence_has_an_end():
    port = Port([])
    with pytest.raises(DeviceError, match="no lines of numbers"):
        listen(port, 1)
    assert 300 < port.seconds < 301
