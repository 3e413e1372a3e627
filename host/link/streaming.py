"""Where `stream` sends samples: to a live view, or line by line to another program."""

from collections.abc import Iterator
from typing import TextIO

from rich.live import Live

from fuzzynose.link.board import Board
from fuzzynose.link.formats import FORMATS
from fuzzynose.link.samples import Gap, Sample, samples
from fuzzynose.link.view import LiveView
from fuzzynose.link.waiting import Tell


def _events(board: Board, count: int | None) -> Iterator[Sample | Gap]:
    seen = 0
    for event in samples(board):
        yield event
        seen += isinstance(event, Sample)
        if seen == count:
            return


def show_live(board: Board, count: int | None) -> None:
    board.require_sensors()
    view = LiveView(board.name, board.channels)
    with Live(view, refresh_per_second=8):
        for event in _events(board, count):
            view.add(event)


def write_lines(board: Board, format: str, count: int | None, file: TextIO, tell: Tell) -> None:
    def without_gaps() -> Iterator[Sample]:
        for event in _events(board, count):
            if isinstance(event, Gap):
                tell(f"Gap: {event.reason}.")
            else:
                yield event

    board.require_sensors()
    for line in FORMATS[format](board, without_gaps()):
        print(line, end="", file=file, flush=True)
