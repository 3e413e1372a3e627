"""The person at the terminal, as the guide of a recording."""

import os
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from rich.console import Console, Group
from rich.control import Control
from rich.live import Live
from rich.progress_bar import ProgressBar
from rich.text import Text

from fuzzynose.cli.view import Traces
from fuzzynose.live.record import Row
from fuzzynose.text import printable

_LINE_BYTES = 4096


class TerminalGuide:
    """Without a keyboard, it goes by the clock alone."""

    def __init__(self, console: Console) -> None:
        self._console, self._traces = console, Traces()
        self._phase, self._share = "", 0.0
        self._presses = 0
        # It listens from the start, so that a stray Enter cannot answer a later question.
        self._listener = threading.Thread(target=self._count_presses, daemon=True)
        if sys.stdin.isatty():
            self._listener.start()

    def tell(self, message: str) -> None:
        self._console.print(Text(printable(message)), soft_wrap=True)

    def ask(self, message: str) -> Callable[[], bool]:
        if not self._listener.is_alive():
            self.tell(f"{message}.")
            return lambda: True
        before = self._presses
        self._console.bell()
        self.tell(f"{message}, then press Enter.")
        return lambda: self._presses > before or not self._listener.is_alive()

    def _count_presses(self) -> None:
        with suppress(OSError):
            while os.read(sys.stdin.fileno(), _LINE_BYTES):  # unbuffered: it holds no lock at exit
                self._presses += 1
                self._console.control(Control.move(y=-1))  # back over the echo, to the live display's end

    def show(self, phase: str, share: float, row: Row) -> None:
        self._phase, self._share = phase, share
        self._traces.add(row.values)

    def __rich__(self) -> Group:
        return Group(self._traces, Text(printable(self._phase), "bold"), ProgressBar(1, self._share))


@contextmanager
def terminal_guide() -> Iterator[TerminalGuide]:
    """Live values and progress stay at the foot of stderr, if that is a terminal."""
    console = Console(stderr=True)
    guide = TerminalGuide(console)
    with Live(guide if console.is_terminal else "", console=console, transient=True, redirect_stdout=False):
        yield guide
