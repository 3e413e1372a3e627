"""The serial protocol's numbers and framing: the host's side of firmware/core/nose_protocol.h."""

import struct
import zlib
from enum import IntEnum, IntFlag
from typing import NamedTuple

VERSION = 1
BAUD = 115_200
RECEIVE_BUFFER_BYTES = 63  # that may wait on a board while it is busy
SENSOR_FAILED = -(1 << 31)

_END, _ESCAPE = b"\xc0", b"\xdb"
_ESCAPED_END, _ESCAPED_ESCAPE = b"\xdb\xdc", b"\xdb\xdd"
_LONGEST_FRAME = 8192  # on the wire; the longest sample is shorter even with every byte escaped


class Kind(IntEnum):
    REFUSED = 0x01
    DAMAGED = 0x02
    SAMPLE = 0x03
    LEVELS = 0x0E
    PROBE = 0x0F
    HELLO = 0x10
    LIVE = 0x11
    NAME = 0x12
    STYLE = 0x13
    BASELINE = 0x14
    HOLD = 0x15
    READ = 0x16
    LABEL = 0x17
    SAVE = 0x18
    STEP = 0x19
    RESTART_AND_STEP = 0x1A
    CLASSIFY = 0x1B
    GRANULATE = 0x1C
    TEACH = 0x1D
    RESTORE = 0x1E
    INTERVALS = 0x1F


class Probe(IntEnum):
    RIG = 0
    RAW = 1
    SWEEP = 2
    PIN = 3
    I2C = 4


class NameOf(IntEnum):
    CHANNEL = 0
    INPUT = 1
    CLASS = 2


class Area(IntEnum):
    RESULTS = 0
    SCORES = 1
    FEATURES = 2
    LESSONS = 3
    STATE = 4


class Mode(IntFlag):
    LINES = 0
    FRAMES = 1
    FEATURES = 2
    PURGE = 4
    HELD = 8


class Frame(NamedTuple):
    kind: int
    tag: int
    payload: bytes = b""

    def encode(self) -> bytes:
        body = bytes([self.kind, self.tag]) + self.payload
        body += zlib.crc32(body).to_bytes(4, "little")
        return _END + body.replace(_ESCAPE, _ESCAPED_ESCAPE).replace(_END, _ESCAPED_END) + _END


class Decoder:
    """Finds the frames in any bytes. Whatever else lies between two frames becomes one of kind DAMAGED."""

    def __init__(self) -> None:
        self.unfinished = b""

    def feed(self, data: bytes) -> list[Frame]:
        *whole, rest = (self.unfinished + data).split(_END)
        self.unfinished = rest[-_LONGEST_FRAME:]
        return [_decode(chunk) for chunk in whole if chunk]


def _decode(chunk: bytes) -> Frame:
    body = chunk.replace(_ESCAPED_END, _END).replace(_ESCAPED_ESCAPE, _ESCAPE)
    if len(body) < 6 or zlib.crc32(body[:-4]) != int.from_bytes(body[-4:], "little"):
        return Frame(Kind.DAMAGED, 0)
    return Frame(body[0], body[1], body[2:-4])


class Hello(NamedTuple):
    """The reply to HELLO."""

    version: int
    fingerprint: int
    period_ms: int
    channel_count: int
    model_kind: int  # its classifier's protocol_code, or 0 with no model
    input_count: int
    feature_count: int
    class_count: int  # less any that were taught
    score_count: int
    state_bytes: int
    lesson_slots: int
    lesson_bytes: int
    mode: int
    unsaved: int
    baseline_token: int  # of the last BASELINE request to have been carried out
    digest: int  # of every output since HOLD; a CRC-32 that is yet to be inverted
    step_micros: int  # spent in NAME_step since HOLD

    @property
    def firmware(self) -> tuple[int, ...]:
        """The fields that never change."""
        return self[: self._fields.index("mode")]


HELLO = struct.Struct("<HII9H3BII")
RESULT_WORDS = 6
DECIMALS = 0x0F  # in a channel's first byte
