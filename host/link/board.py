"""A board that runs fuzzynose's firmware: who it is, and the mode that it is in."""

import math
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from functools import cached_property, partial

from fuzzynose.codegen.integers import Optimize
from fuzzynose.codegen.program import Program
from fuzzynose.errors import DeviceError
from fuzzynose.files import AnyPath
from fuzzynose.link.connection import PATIENCE_S, Connection, Refused
from fuzzynose.link.ports import find_port, open_serial
from fuzzynose.link.protocol import (
    BAUD,
    DECIMALS,
    HELLO,
    VERSION,
    Frame,
    Hello,
    Kind,
    Mode,
    NameOf,
)
from fuzzynose.link.simulated import open_port
from fuzzynose.model.file import Model, as_program
from fuzzynose.rig.file import as_rig
from fuzzynose.rig.model import Readout, Rig

_CLOSING_S = 1.0
_text = partial(bytes.decode, errors="replace")


class Board:
    def __init__(self, connection: Connection) -> None:
        self.connection, self.name = connection, connection.name
        self.mode = Mode.LINES
        self.identity = self.hello()

    def close(self) -> None:
        """Leave the board sampling, and printing its own lines."""
        with suppress(DeviceError):
            self.set_mode(Mode.LINES, _CLOSING_S)

    def hello(self) -> Hello:
        reply = self.connection.ask(Kind.HELLO)
        version = int.from_bytes(reply[:2], "little")
        if version != VERSION or len(reply) != HELLO.size:
            raise DeviceError(
                f"{self.name}: speaks protocol {version}, and this fuzzynose speaks {VERSION}. "
                "Run `fuzzynose flash`."
            )
        return Hello(*HELLO.unpack(reply))

    @cached_property
    def channels(self) -> tuple[Readout, ...]:
        return tuple(map(_readout, self._names(NameOf.CHANNEL, self.identity.channel_count)))

    @cached_property
    def inputs(self) -> tuple[str, ...]:
        return tuple(map(_text, self._names(NameOf.INPUT, self.identity.input_count)))

    @cached_property
    def classes(self) -> tuple[str, ...]:
        """The model's, and then those that were taught."""
        return tuple(_text(name) for name in self._names(NameOf.CLASS, self.identity.score_count) if name)

    def baseline(self) -> dict[str, float]:
        """R0 in ohms, by log-ratio channel. Empty if it has none, or firmware that does not tell."""
        try:
            reply = self.connection.ask(Kind.LEVELS)
        except Refused:
            return {}
        names = (channel.name for channel in self.channels if channel.is_log_ratio)
        levels = (int.from_bytes(reply[at : at + 2], "little", signed=True) for at in range(0, len(reply), 4))
        return {name: math.exp(level / 1000) for name, level in zip(names, levels, strict=False)}

    def forget_names(self) -> None:
        for name in ("channels", "inputs", "classes"):
            self.__dict__.pop(name, None)

    def set_mode(self, mode: Mode, patience_s: float = PATIENCE_S) -> None:
        """Say what the sampling sends, and resume it if it was held."""
        self.mode = mode
        self.connection.ask(Kind.LIVE, mode, patience_s=patience_s)

    def keep_pumping(self) -> None:
        """The board stops its pump after 10 s without a request. The reply to this one is not awaited."""
        if self.mode & Mode.PURGE:
            self.connection.write(Frame(Kind.LIVE, self.connection.tag, bytes([self.mode])).encode())

    def set_plotter(self, on: bool) -> None:
        """Whether, from now on, the board's own lines are for the Serial Plotter or a person."""
        self.connection.ask(Kind.STYLE, ord("p" if on else "t"))

    def await_saved(self) -> None:
        """Return once the board has nothing left to write to its store."""
        deadline = self.connection.clock() + PATIENCE_S
        while self.hello().unsaved:
            if self.connection.clock() > deadline:
                raise DeviceError(
                    f"{self.name}: never finishes writing to its EEPROM. Reset it, and try again."
                )

    def require_model(self, program: Program | None = None) -> None:
        if not self.identity.model_kind:
            raise DeviceError(f"{self.name}: holds no model. Run `fuzzynose flash MODEL`.")
        if program and self.identity.fingerprint != program.fingerprint:
            raise DeviceError(
                f"{self.name}: holds another model "
                f"({self.identity.fingerprint:08x}, not {program.fingerprint:08x}). "
                "Run `fuzzynose flash MODEL`, or name the model that was flashed."
            )

    def require_sensors(self) -> None:
        if not self.identity.channel_count:
            raise DeviceError(
                f"{self.name}: was built for replay only, and reads no sensors. "
                "Describe them with `fuzzynose init`, then run `fuzzynose flash`."
            )

    def _names(self, kind: NameOf, count: int) -> list[bytes]:
        return [self.connection.ask(Kind.NAME, kind, index) for index in range(count)]


def _readout(reply: bytes) -> Readout:
    name, _, unit = _text(reply[1:]).partition("\0")
    return Readout(name, unit, int.from_bytes(reply[:1]) & DECIMALS)


@contextmanager
def open_connection(
    port: str | None,
    program: Program | None = None,
    rig: Rig | None = None,
    optimize: Optimize | None = None,
    baud: int = BAUD,
) -> Iterator[Connection]:
    with ExitStack() as stack:
        name = port or find_port()
        url = stack.enter_context(open_port(name, program, rig, optimize))
        yield stack.enter_context(closing(Connection(name, partial(open_serial, url, baud))))


@contextmanager
def connect(
    port: str | None = None,
    model: Model | AnyPath | Program | None = None,
    rig: Rig | AnyPath | None = None,
    optimize: Optimize | None = None,
) -> Iterator[Board]:
    """The board on a device or pyserial URL; by default the one that is plugged in.

    A port such as "sim:uno" is a simulated board, built from the other arguments.
    """
    with (
        open_connection(port, as_program(model), as_rig(rig), optimize) as connection,
        closing(Board(connection)) as board,
    ):
        yield board
