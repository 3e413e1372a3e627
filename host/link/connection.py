"""Requests and replies over a line that may lose, damage or invent bytes."""

import secrets
import time
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from typing import Protocol

import serial

from fuzzynose.errors import DeviceError
from fuzzynose.link.protocol import Decoder, Frame, Kind

RETRY_S = 0.2
PATIENCE_S = 10.0  # a board is deaf for up to 2 s after a reset
_REOPEN_S = 0.1
_KEPT_SAMPLES = 4096
_KEPT_BYTES = 8192
_LEAVE_BOOTLOADER = bytes.fromhex("1b 01 00 01 0e 11 04")  # STK500v2's CMD_LEAVE_PROGMODE_ISP


class Serial(Protocol):
    """The part of a pyserial port that is used. `read` gives up after a few milliseconds."""

    @property
    def in_waiting(self) -> int: ...
    def read(self, size: int, /) -> bytes: ...
    def write(self, data: bytes, /) -> int | None: ...
    def close(self) -> None: ...


class NoAnswer(DeviceError):
    """The board is silent, or its port has gone."""


class Refused(DeviceError):
    """The board cannot do this, or it was reset and is no longer held."""

    def __init__(self, port: str) -> None:
        super().__init__(f"{port}: refused a request, most likely because it was reset. Try again.")


class Connection:
    """A port that vanishes, as a native USB one does at a reset, is opened again when it is back."""

    def __init__(
        self, name: str, open_port: Callable[[], Serial], clock: Callable[[], float] = time.monotonic
    ) -> None:
        self.name, self.clock = name, clock
        self.samples: deque[Frame] = deque(maxlen=_KEPT_SAMPLES)  # those that came while a reply was awaited
        self.tag = secrets.randbelow(256)  # of the last request; it starts at random
        self.heard = b""  # the latest bytes since the last request was first sent
        self._open_port = open_port
        self._port: Serial | None = open_port()
        self._decoder = Decoder()
        self._frames: deque[Frame] = deque()

    @property
    def is_open(self) -> bool:
        return self._port is not None

    @property
    def stray(self) -> bytes:
        """The latest bytes that were in no frame."""
        return self._decoder.unfinished

    def close(self) -> None:
        if isinstance(self._port, serial.SerialBase):
            # Windows may drop DTR first. RTS alone resets an ESP32, which then waits for its heaters again.
            with suppress(OSError):
                self._port.rts = False
        if self._port:
            with suppress(OSError):
                self._port.close()
        self._port = None

    def write(self, data: bytes) -> None:
        try:
            if self._port:
                self._port.write(data)
        except serial.SerialTimeoutException:
            # A native USB port takes nothing unless the firmware reads it. Closing would wait for the rest.
            if isinstance(self._port, serial.SerialBase):
                self._port.reset_output_buffer()
        except OSError:
            self.close()

    def leave_bootloader(self) -> None:
        """Call before trying again. A Mega stays in its bootloader while bytes keep coming, unless dismissed.

        Twice, since the bootloader may take the first for the rest of an earlier message.
        """
        self.write(2 * _LEAVE_BOOTLOADER)

    def receive(self, seconds: float) -> Frame | None:
        """The next frame, or None if none comes in time."""
        deadline = self.clock() + seconds
        while not self._frames and self.clock() < deadline:
            self._frames.extend(self._decoder.feed(self.read()))
        return self._frames.popleft() if self._frames else None

    def ask(self, kind: Kind, *arguments: int, patience_s: float = PATIENCE_S) -> bytes:
        """Send a request until it is answered, and return the answer. Any request may be repeated."""
        self.tag = (self.tag + 1) % 256
        self.heard = b""
        request = Frame(kind, self.tag, bytes(arguments)).encode()
        deadline = self.clock() + patience_s
        while self.clock() < deadline:
            self.write(request)
            retry = self.clock() + RETRY_S
            while self.clock() < retry and (frame := self.receive(retry - self.clock())):
                if frame.kind == Kind.SAMPLE:
                    self.samples.append(frame)
                elif frame == Frame(Kind.REFUSED, self.tag, bytes([kind])):
                    raise Refused(self.name)
                elif frame.kind == kind and frame.tag == self.tag:
                    return frame.payload
            self.leave_bootloader()
        raise self.no_answer()

    def no_answer(self) -> NoAnswer:
        if self._port is None:
            return NoAnswer(f"{self.name}: the port has gone. Check the cable and the board's power.")
        if self.heard:
            return NoAnswer(
                f"{self.name}: bytes arrive, but no answer. If the board runs another sketch, run "
                "`fuzzynose flash`; if not, the line is too noisy: try another cable."
            )
        return NoAnswer(
            f"{self.name}: no answer. Check that this is the board's port, "
            "and run `fuzzynose flash` if you have not. `fuzzynose doctor` looks for the cause."
        )

    def read(self) -> bytes:
        """Whatever bytes come in the next few milliseconds."""
        try:
            self._port = self._port or self._open_port()
            data = self._port.read(max(1, self._port.in_waiting))
        except (OSError, DeviceError):
            self.close()
            time.sleep(_REOPEN_S)
            return b""
        self.heard = (self.heard + data)[-_KEPT_BYTES:]
        return data
