"""The portable core under the sanitisers, on a board whose time is virtual and whose faults are seeded."""

import struct
import subprocess
from pathlib import Path

import numpy as np

from fuzzynose.codegen.c.library import render_library
from fuzzynose.errors import DeviceError
from fuzzynose.files import write_folder
from fuzzynose.link.board import Board
from fuzzynose.link.connection import Connection
from fuzzynose.project.core import core_files
from tests.support.c import SANITISERS, WARNINGS

SENSOR_FAILED = -(1 << 31)
STORE_BYTES = 1024
_RUN, _RESET, _SWEEPS, _STORE, _CUT_AFTER, _CLOCK, _STEP_COST = range(7)
_REPORT = struct.Struct("8q")


def build_bench(folder, program=None, rig=None, edit=lambda files: None):
    """`edit` may change the sources, which are by file name."""
    files = core_files(program, rig)
    if program:
        library = render_library(program)
        files |= {Path(path).name: text for path, text in library.items() if path.startswith("src/")}
    files["bench.c"] = Path(__file__).with_suffix(".c").read_text()
    files["rig_config.h"] = (
        f"#define RIG_CHANNEL_COUNT {len(rig.channels) if rig else 0}\n"
        f"#define RIG_PERIOD_MS {rig.period_ms if rig else 1000}ul\n"
        f"#define RIG_WARM_UP_MS {round(1000 * rig.warm_up_s) if rig else 0}ll\n"
    )
    edit(files)
    write_folder(folder, files)
    sources = sorted(folder.glob("*.c"))
    subprocess.run(["gcc", "-std=c99", *WARNINGS, *SANITISERS, *sources, "-o", folder / "bench"], check=True)
    return folder / "bench"


class Bench:
    """Is also the serial port. `loss` and `resets` are chances for each byte, in either direction."""

    in_waiting = 0

    def __init__(self, executable, seed=0):
        self._process = subprocess.Popen(
            [executable],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env={"ASAN_OPTIONS": "detect_leaks=0"},
        )
        self._rng = np.random.default_rng(seed)
        self._inbox = self._outbox = b""
        self._deaf_until = self.seconds = 0.0
        self.loss = self.resets = self.deaf_s = 0.0
        self.read_s = 0.02
        self.plugged_in = True
        self.reset_count = self.bytes_written = 0
        self.events = []  # (seconds, function), in order

    def stop(self):
        self._process.communicate()
        assert self._process.returncode == 0

    def board(self):
        connection = Connection("bench", self._open, lambda: self.seconds)
        connection.tag = int(self._rng.integers(256))
        return Board(connection)

    def sense(self, values):
        """One sweep, or rows that are swept in turn."""
        rows = np.atleast_2d(np.asarray(values, np.int32))
        self._call(_SWEEPS, len(rows), rows.tobytes())

    def reset(self):
        self._call(_RESET)
        self._deaf_until = self.seconds + self.deaf_s
        self.reset_count += 1

    def inject(self, data):
        """Bytes that the host will receive."""
        self._inbox += data

    def cut_power_after(self, writes):
        self._call(_CUT_AFTER, writes)

    def add_to_millis(self, ms):
        self._call(_CLOCK, ms)

    def step_takes(self, micros):
        self._call(_STEP_COST, micros)

    def store(self, content=b""):
        """Returns the store, after replacing its start by `content`."""
        self._call(_STORE, 0, content)
        self._inbox, whole = self._inbox[:-STORE_BYTES], self._inbox[-STORE_BYTES:]
        return whole

    def listen(self, seconds):
        """All that the board sends in this time."""
        end, parts = self.seconds + seconds, []
        while self.seconds < end:
            parts.append(self.read(1))
        return b"".join(parts)

    def read(self, size):
        if self.events and self.events[0][0] <= self.seconds:
            self.events.pop(0)[1]()
        data, self._outbox = self._outbox, b""
        self._call(
            _RUN, round(self.read_s * 1e6), b"" if self.seconds < self._deaf_until else self._spoil(data)
        )
        heard, self._inbox = self._inbox, b""
        if self.resets and self._rng.random() < self.resets * (len(data) + len(heard)):
            self.reset()
            heard = heard[: self._rng.integers(len(heard) + 1)] + self._rng.bytes(5)
        if not self.plugged_in:
            raise OSError("unplugged")
        return self._spoil(heard)

    def write(self, data):
        self._outbox += data
        self.bytes_written += len(data)

    def close(self):
        self._outbox = b""

    def _open(self):
        if not self.plugged_in:
            self._call(_RUN, 1_000_000)
            self._inbox = b""
            if self.events and self.events[0][0] <= self.seconds:
                self.events.pop(0)[1]()
            raise DeviceError("no such port")
        return self

    def _spoil(self, data):
        if not self.loss:
            return data
        array = np.frombuffer(data, np.uint8).copy()
        luck = self._rng.random(len(array))
        array[luck < self.loss] ^= 1 << self._rng.integers(8, dtype=np.uint8)
        return array[luck >= self.loss / 2].tobytes()

    def _call(self, command, number=0, data=b""):
        self._process.stdin.write(struct.pack("3q", command, number, len(data)) + data)
        self._process.stdin.flush()
        report = self._process.stdout.read(_REPORT.size)
        assert report, "the core has crashed"
        (
            now,
            self.overflows,
            self.writes,
            self.longest_poll_us,
            self.sweeps,
            self.smell,
            self.purging,
            length,
        ) = _REPORT.unpack(report)
        self.seconds = now / 1e6
        self._inbox += self._process.stdout.read(length)
