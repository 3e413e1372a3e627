"""The person at the terminal, as the guide of a recording."""

import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich.console import Console, Group
from rich.control import Control
from rich.live import Live
from rich.progress_bar import ProgressBar
from rich.text import Text

from fuzzynose.link.record import Row
from fuzzynose.link.view import Traces
from fuzzynose.text import printable


class TerminalGuide:
    """Without a keyboard, it goes by the clock alone."""

    def __init__(self, console: Console) -> None:
        self._console, self._traces = console, Traces()
        self._phase, self._share = "", 0.0

    def tell(self, message: str) -> None:
        self._console.print(Text(printable(message)), soft_wrap=True)

    def ask(self, message: str) -> Callable[[], bool]:
        if not sys.stdin.isatty():
            self.tell(f"{message}.")
            return lambda: True
        self._console.bell()
        self.tell(f"{message}, then press Enter.")
        listener = threading.Thread(target=self._await_enter, daemon=True)
        listener.start()
        return lambda: not listener.is_alive()

    def _await_enter(self) -> None:
        sys.stdin.readline()
        self._console.control(Control.move(y=-1))  # back over the echo, to where the live display ends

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
