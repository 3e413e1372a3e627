"""Where `stream` sends samples: to a live view, or line by line to another program."""

from dataclasses import replace
from itertools import islice

import numpy as np
from rich.live import Live

from fuzzynose.cli.output import note
from fuzzynose.cli.view import LiveView
from fuzzynose.codegen.program import Program
from fuzzynose.codegen.trees.rules import rules_for
from fuzzynose.link.board import Board
from fuzzynose.link.samples import Sample, samples, without_gaps
from fuzzynose.live.formats import FORMATS


def _with_rule(sample: Sample, program: Program) -> Sample:
    rules = rules_for(program, np.array(sample.features, np.int16))
    reason = next((str(rule) for rule in rules if rule.label == sample.smell), sample.reason)
    return replace(sample, reason=reason)


def show_live(board: Board, count: int | None, program: Program | None) -> None:
    """Given the board's program, a tree's verdict is explained by its rule."""
    trees = program if program and program.classifier.has_rules else None
    view = LiveView(board.name, board.channels)
    with Live(view, refresh_per_second=8):
        for sample in islice(without_gaps(samples(board, features=trees is not None), view.add), count):
            view.add(_with_rule(sample, trees) if trees and sample.smell else sample)


def write_lines(board: Board, format: str, count: int | None) -> None:
    taken = islice(without_gaps(samples(board), lambda gap: note(f"Gap: {gap.reason}.")), count)
    for line in FORMATS[format](board, taken):
        print(line, end="", flush=True)
