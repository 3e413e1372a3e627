"""A simulated board behind a pseudo-terminal, with a rig's parts wired to it."""

import socket
import subprocess
import tempfile
import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Self

from fuzzynose.errors import DeviceError
from fuzzynose.project.image import sizes, symbol_address
from fuzzynose.rig.boards import BOARDS
from fuzzynose.rig.boards.spec import BoardSpec
from fuzzynose.rig.model import Rig
from fuzzynose.sim import images, parts
from fuzzynose.sim.parts import Fault, Stimulus, Tolerance

STORE_BYTES = 1024

Feed = Callable[[int], Stimulus]
"""Given the number of sweeps since the last reset, what the sensors give in this one."""


def board_for(target: str, rig: Rig | None) -> BoardSpec:
    """The board whose pins a target has. Natively, that is the rig's board or else a Mega."""
    return BOARDS.get(target) or (rig.hardware if rig else BOARDS["mega"])


class SimulatedBoard:
    """Runs the project in a folder, as it now stands there. `target` is an AVR board's name, or "native".

    Opening `port` resets it. It ends with close(), or with this process. See pace() for `speed`.
    With `bootloader`, an AVR takes uploads, is silent for a second after a reset, and needs no project.
    """

    def __init__(
        self,
        target: str,
        project: Path | None,
        rig: Rig | None = None,
        *,
        speed: float = 1.0,
        bootloader: bool = False,
    ) -> None:
        self.target, self.rig, self.board = target, rig, board_for(target, rig)
        make = images.native_image if target == "native" else images.avr_image
        self.image = make(project, self.board) if project else None
        program, *arguments = self._command(bootloader)
        self._lock = threading.Lock()
        self._feed: Feed = lambda _: {}
        self._errors = tempfile.TemporaryFile("w+")  # noqa: SIM115
        ours, theirs = socket.socketpair()
        with theirs:
            self._process = subprocess.Popen(
                [program, str(theirs.fileno()), *arguments],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=self._errors,
                pass_fds=[theirs.fileno()],
                text=True,
                bufsize=1,
            )
        threading.Thread(target=self._serve_sweeps, args=[ours], daemon=True).start()
        self.port = self._answer()
        for command in parts.fitting(self.board, rig):
            self._ask(command)
        self.pace(speed)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._process.kill()
        self._process.communicate()
        self._errors.close()

    def wait(self) -> None:
        """Block until the firmware crashes, and then raise DeviceError."""
        self._answer()

    def pace(self, speed: float, *, hurry: bool = True) -> None:
        """At most `speed` simulated seconds pass in a real one: math.inf is no limit, and 0 stops the clock.

        With `hurry`, that limit is lifted while the board is being sent requests.
        """
        self._ask(f"pace {speed} {hurry:d}")

    def advance(self, seconds: float) -> None:
        """Run at full speed for this much simulated time, to the next millisecond."""
        self._ask(f"advance {round(1e9 * seconds)}")

    @property
    def seconds(self) -> float:
        """The simulated time since it was made."""
        return self._ask("time") / 1e9

    def reset(self) -> None:
        self._ask("reset 0")

    def power_cycle(self) -> None:
        """Only flash and the store keep their contents."""
        self._ask("reset 1")

    def cut_power_after(self, writes: int) -> None:
        """Let this many bytes be written to the store, corrupt the next, and power-cycle."""
        self._ask(f"cut {writes}")

    def start_millis_at(self, millis: int) -> None:
        """Make the board's clock start at this value, from the next reset on."""
        is_avr = self.target != "native"
        address = symbol_address(self.image, "timer0_millis") & 0xFFFF if self.image and is_avr else 0
        self._ask(f"millis {millis} {address}")

    def apply(self, stimulus: Stimulus) -> None:
        for command in parts.setting(self._wired(), stimulus):
            self._ask(command)

    def wire(self, pin: str, millivolts: float, ohms: float) -> None:
        """Put a voltage behind a resistance on any analog pin, or with parts.OPEN nothing.

        On a channel's pin it lasts until a stimulus next names that channel.
        """
        self._ask(f"set pin {self.board.analog[pin]} 0 {millivolts} {ohms}")

    def set_tolerance(self, end: Tolerance) -> None:
        """Put every chip's timings and resistances at this end of their range. They start typical."""
        self._ask(f"tolerance {end:d}")

    def feed(self, feed: Feed) -> None:
        """Call `feed` as each sweep starts, from another thread. It must not use this board."""
        self._feed = feed
        self._ask(f"sweeps {1_000_000 * self._wired().period_ms}")

    def play(self, rows: Sequence[Stimulus]) -> None:
        """A row for each sweep, in a loop, from the first again at every reset."""
        self.feed(lambda sweep: rows[sweep % len(rows)])

    def fail(self, channel: str, fault: Fault) -> None:
        """Break the chip that a channel is read through, or with Fault.NONE replace it with a working one."""
        self._ask(parts.failing(self._wired(), channel, fault))

    def pin(self, name: str) -> int | None:
        """How an output is driven, from 0 to 255; None if it is not."""
        level = self._ask(f"pin {self.board.digital[name]}")
        return None if level < 0 else level

    @property
    def store(self) -> bytes:
        return bytes(self._ask(f"peek {address}") for address in range(STORE_BYTES))

    @store.setter
    def store(self, content: bytes) -> None:
        for address, byte in enumerate(content):
            self._ask(f"poke {address} {byte}")

    @property
    def stack_bytes(self) -> int:
        """An AVR's deepest stack so far."""
        return self._ask("stack")

    def spare_ram_bytes(self, elf: Path | None = None) -> int:
        """What an AVR had free at its deepest stack. Name the `elf` if it was uploaded."""
        elf = elf or self.image
        assert elf is not None
        return self.board.ram_bytes - sizes(elf).ram_bytes - self.stack_bytes

    def _command(self, bootloader: bool) -> list[str | Path]:
        bench: list[str | Path] = ["bench.c", "line.c", "parts.c", *sorted(images.SIM.glob("parts/*.c"))]
        if self.target == "native":
            assert self.image is not None
            program = images.host_program("native", ["native_cpu.c", *bench], ["-rdynamic", "-ldl", "-lm"])
            return [program, self.image]
        program = images.simavr_program("avr", ["avr_cpu.c", "avr_twi.c", *bench])
        start, *files = images.bootloader(self.board) if bootloader else (0,)
        firmware = [self.image.with_suffix(".hex")] if self.image else []
        return [program, self.board.mcu, str(start), *files, *firmware]

    def _wired(self) -> Rig:
        if self.rig is None:
            raise DeviceError(f"sim:{self.target}: was built for replay only, and has no sensors.")
        return self.rig

    def _serve_sweeps(self, connection: socket.socket) -> None:
        sweep = 0
        with suppress(ConnectionError), connection, connection.makefile() as requests:
            for request in requests:
                sweep = 0 if int(request) else sweep
                commands = [*parts.setting(self._wired(), self._feed(sweep)), "go"]
                connection.sendall("".join(f"{command}\n" for command in commands).encode())
                sweep += 1

    def _ask(self, command: str) -> int:
        assert self._process.stdin is not None
        with self._lock:
            with suppress(BrokenPipeError):
                self._process.stdin.write(f"{command}\n")
            return int(self._answer())

    def _answer(self) -> str:
        assert self._process.stdout is not None
        if line := self._process.stdout.readline():
            return str(line.strip())
        self._errors.seek(0)
        raise DeviceError(f"sim:{self.target}: the simulator stopped: {self._errors.read()[-500:].strip()}")
