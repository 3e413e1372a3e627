"""Both parsers, fed with rubbish and with well-formed nonsense."""

import re
from contextlib import suppress
from importlib.resources import files
from itertools import count, islice

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from fuzzynose.errors import DeviceError
from fuzzynose.link import protocol
from fuzzynose.link.board import Board
from fuzzynose.link.connection import Connection
from fuzzynose.link.protocol import Decoder, Frame, Kind
from fuzzynose.link.samples import Hindrance, samples
from fuzzynose.link.verify import verify
from tests.support import noses

frames = st.builds(
    Frame, st.sampled_from(Kind), st.integers(0, 255), st.binary(max_size=80) | st.just(b"\xdb\xdc\xc0\xdb")
)


@given(st.lists(st.tuples(st.binary(max_size=30), frames), max_size=5), st.integers(1, 50))
def test_the_decoder_finds_every_frame_in_noise_however_it_is_cut(parts, size):
    data, decoder = b"".join(noise + frame.encode() for noise, frame in parts), Decoder()
    found = [frame for at in range(0, len(data), size) for frame in decoder.feed(data[at : at + size])]
    assert [each for each in found if each.kind != Kind.DAMAGED] == [
        f for _, f in parts if f.kind != Kind.DAMAGED
    ]


def test_the_decoder_keeps_little_of_an_endless_line():
    decoder = Decoder()
    assert not any(decoder.feed(b"x" * 1000) for _ in range(100)) and len(decoder.unfinished) <= 8192


def test_python_and_c_number_the_protocol_alike():
    header = files("fuzzynose.firmware").joinpath("core", "nose_protocol.h").read_text()
    numbers = {}
    for body in re.findall(r"enum \w+ \{(.*?)\}", re.sub(r"/\*.*?\*/", "", header), re.DOTALL):
        value = -1
        for name, given_value in re.findall(r"(\w+)(?: = (\w+))?", body):
            numbers[name] = value = int(given_value, 0) if given_value else value + 1
    twins = {
        "KIND": Kind,
        "AREA": protocol.Area,
        "NAME": protocol.NameOf,
        "MODE": protocol.Mode,
        "CAUSE": Hindrance,
    }
    ours = {f"{prefix}_{each.name}": each.value for prefix, twin in twins.items() for each in twin}
    assert ours.items() <= numbers.items()


@pytest.mark.parametrize("kind", [None, "tree", "lamda"])
def test_the_firmware_outlives_any_bytes(bench, kind):
    """The sanitisers end the bench at the first stray access."""
    program, rng = kind and noses.program(kind), np.random.default_rng(0)
    line = bench(program, noses.rig("log-ratio"))
    decoder, answered, tag = Decoder(), set(), 0
    for _ in range(12_000):
        request_kind = int(rng.choice(list(Kind))) if rng.random() < 0.9 else int(rng.integers(256))
        payload = (
            (rng.integers(256, size=rng.integers(70)) >> rng.choice([0, 0, 6])).astype(np.uint8).tobytes()
        )
        tag += request_kind >= Kind.STEP or rng.random() < 0.02
        line.write(Frame(request_kind, tag % 256, payload).encode() if rng.random() < 0.9 else payload)
        answered |= {frame.kind for frame in decoder.feed(line.read(1))}
    assert {Kind.HELLO, Kind.REFUSED, Kind.NAME} <= answered and (
        not kind or {Kind.READ, Kind.RESTORE} <= answered
    )
    line.listen(3)
    line.store(b"\xff" * 1024)  # well-formed nonsense may have taught it nonsense
    board = line.board()
    assert take_one(board).values.keys() == set(noses.NAMES)
    assert not kind or verify(board, program, noses.around(noses.CHEESE)).mismatches == []


def take_one(board):
    return next(samples(board))


class Liar:
    """Passes on a real board's frames, some with other contents under a right checksum."""

    in_waiting = 0

    def __init__(self, line, seed):
        self._line, self._rng, self._decoder = line, np.random.default_rng(seed), Decoder()
        self.write, self.close = line.write, line.close

    def read(self, size):
        return b"".join(self._twist(frame).encode() for frame in self._decoder.feed(self._line.read(size)))

    def _twist(self, frame):
        payload, luck = bytearray(frame.payload), self._rng.random()
        if luck < 0.05 and payload:
            payload[self._rng.integers(len(payload))] = self._rng.integers(256)
        elif luck < 0.07:
            payload = self._rng.bytes(self._rng.integers(60))
        return frame._replace(payload=bytes(payload))


def test_the_host_meets_nonsense_with_a_device_error_at_worst(bench):
    program = noses.program("lamda")
    line, finished = bench(program, noses.rig()), count()
    line.sense(noses.around(noses.CHEESE))
    line.read_s = 0.2
    for seed in range(150):
        with suppress(DeviceError):
            board = Board(Connection("liar", lambda seed=seed: Liar(line, seed), lambda: line.seconds))
            list(islice(samples(board, features=True, wait=False), 20))
            next(finished)
            verify(board, program, noses.around(noses.CHEESE, 5))
    assert 0 < next(finished) < 150
