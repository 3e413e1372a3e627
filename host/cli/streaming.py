"""Where `stream` sends samples: to a live view, or line by line to another program."""

from collections.abc import Iterator
from dataclasses import replace
from typing import TextIO

import numpy as np
from rich.live import Live

from fuzzynose.cli.view import LiveView
from fuzzynose.codegen.program import Program
from fuzzynose.codegen.trees.rules import rules_for
from fuzzynose.link.board import Board
from fuzzynose.link.samples import Gap, Sample, samples
from fuzzynose.link.waiting import Tell
from fuzzynose.live.formats import FORMATS


def _events(board: Board, count: int | None, features: bool = False) -> Iterator[Sample | Gap]:
    seen = 0
    for event in samples(board, features=features):
        yield event
        seen += isinstance(event, Sample)
        if seen == count:
            return


def _with_rule(sample: Sample, program: Program) -> Sample:
    rules = rules_for(program, np.array(sample.features, np.int16))
    return replace(
        sample, reason=next((str(rule) for rule in rules if rule.label == sample.smell), sample.reason)
    )


def show_live(board: Board, count: int | None, program: Program | None = None) -> None:
    """Given the board's program, a tree's verdict is explained by its rule."""
    trees = program if program and program.classifier.has_rules else None
    board.require_sensors()
    view = LiveView(board.name, board.channels)
    with Live(view, refresh_per_second=8):
        for event in _events(board, count, features=trees is not None):
            view.add(
                _with_rule(event, trees) if trees and isinstance(event, Sample) and event.smell else event
            )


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
