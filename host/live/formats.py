"""Samples as lines for other programs."""

import json
import math
import re
from collections.abc import Callable, Iterable, Iterator

from fuzzynose.data.names import join_heading
from fuzzynose.link.board import Board
from fuzzynose.link.samples import Sample
from fuzzynose.live.recording import csv_line
from fuzzynose.text import printable

_VERDICT = ("status", "class", "nearest", "confidence", "reason")


def _verdict(sample: Sample) -> tuple[str, str | None, str | None, float, str]:
    return sample.status.word, sample.smell, sample.nearest, sample.confidence / 100, sample.reason


def csv_lines(board: Board, samples: Iterable[Sample]) -> Iterator[str]:
    yield csv_line(["time [s]", *(join_heading(each.name, each.unit) for each in board.channels), *_VERDICT])
    for sample in samples:
        verdict = ("" if cell is None else cell for cell in _verdict(sample))
        yield csv_line([sample.time_s, *sample.values.values(), *verdict])


def json_lines(board: Board, samples: Iterable[Sample]) -> Iterator[str]:
    for sample in samples:
        record = {
            "time": sample.time_s,
            "values": {name: None if math.isnan(value) else value for name, value in sample.values.items()},
            **dict(zip(_VERDICT, _verdict(sample), strict=True)),
            "scores": {name: round(score, 4) for name, score in sample.scores.items()},
            "reading": sample.reading,
            "fresh": sample.is_fresh,
        }
        yield json.dumps(record) + "\n"


def plotter_lines(board: Board, samples: Iterable[Sample]) -> Iterator[str]:
    labels = [re.sub("[ ,:]", "_", printable(channel.name)) for channel in board.channels]
    for sample in samples:
        pairs = zip(labels, sample.values.values(), strict=True)
        yield ",".join(f"{label}:{value:.12g}" for label, value in pairs if not math.isnan(value)) + "\n"


FORMATS: dict[str, Callable[[Board, Iterable[Sample]], Iterator[str]]] = {
    "csv": csv_lines,
    "jsonl": json_lines,
    "plotter": plotter_lines,
}
