"""What `stream` and `record` draw in a terminal."""

import math
import re
from collections import deque
from collections.abc import Mapping, Sequence

from rich.bar import Bar
from rich.console import Console, ConsoleOptions, Group, RenderResult
from rich.table import Column, Table
from rich.text import Text

from fuzzynose.codegen.verdict import Status
from fuzzynose.data.names import join_heading
from fuzzynose.link.samples import Gap, Sample
from fuzzynose.rig.model import Readout
from fuzzynose.text import printable

_BLOCKS = "▁▂▃▄▅▆▇█"
_CIRCUIT = re.compile(r"\[(counts|mV) .*\]$")  # a unit that spells out its wiring
_HISTORY = 400
_LEAST_SPAN = 0.05  # of a trace's level, so that noise alone draws a flat line
_MOST_BARS = 6
_COLOURS = {Status.OK: "green", Status.UNKNOWN: "yellow", Status.WARMING_UP: "blue", Status.FAULT: "red"}


def _plain(text: str, style: str = "") -> Text:
    return Text(printable(text), style, no_wrap=True, overflow="ellipsis")


def _grid(least_number_width: int | None = None) -> Table:
    """For rows of a name, a number and a picture."""
    columns = Column(max_width=28), Column(justify="right", min_width=least_number_width), Column(ratio=1)
    return Table.grid(*columns, padding=(0, 2), expand=True)


class _Sparkline:
    """As many of the latest values as fit."""

    def __init__(self, values: Sequence[float]) -> None:
        self._values = values

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        shown = self._values[-options.max_width :]
        known = [value for value in shown if math.isfinite(value)] or [0.0]
        low, high = min(known), max(known)
        span = max(high - low, _LEAST_SPAN * max(abs(low), abs(high), 1))
        blocks = "_.-=+*#@" if options.ascii_only else _BLOCKS
        steps = (round((value - low) / span * 7) if math.isfinite(value) else None for value in shown)
        yield Text("".join(" " if step is None else blocks[step] for step in steps), "cyan")


class Traces:
    """A line for each sensor: its name, its value, and its recent past."""

    def __init__(self) -> None:
        self._history: deque[Mapping[str, float]] = deque(maxlen=_HISTORY)

    def add(self, values: Mapping[str, float]) -> None:
        self._history.append(values)

    def __rich__(self) -> Table:
        table = _grid(least_number_width=8)
        history = list(self._history)
        for name, value in history[-1].items() if history else ():
            past = _Sparkline([values[name] for values in history])
            short = _CIRCUIT.sub(r"[\1]", name)
            table.add_row(_plain(short), "?" if math.isnan(value) else f"{value:.8g}", past)
        return table


class LiveView:
    def __init__(self, title: str, channels: Sequence[Readout]) -> None:
        self._title, self._traces = title, Traces()
        self._headings = [join_heading(each.name, each.unit) for each in channels]
        self._sample: Sample | None = None
        self._gap = ""
        self._is_stale = False

    def add(self, event: Sample | Gap) -> None:
        self._is_stale = isinstance(event, Gap)
        if isinstance(event, Gap):
            self._gap = f"Gap at {self._sample.time_s if self._sample else 0:.0f} s: {event.reason}."
            self._traces.add(dict.fromkeys(self._headings, math.nan))
        else:
            self._sample = event
            self._traces.add(dict(zip(self._headings, event.values.values(), strict=True)))

    def __rich__(self) -> Group:
        sample = self._sample
        if sample is None or self._is_stale:
            return Group(
                _plain(self._title, "dim"), self._traces, _plain(self._gap or "Waiting for a sample.")
            )
        bars = _grid()
        best = sorted(sample.scores, key=sample.scores.__getitem__, reverse=True)[:_MOST_BARS]
        for name in sorted(best) if sample.status != Status.FAULT else ():
            colour = "green" if name == sample.smell else "grey62"
            bar = Bar(1, 0, sample.scores[name], color=colour)
            bars.add_row(_plain(name), f"{sample.scores[name]:.2f}", bar)
        verdict = Text.assemble((f" {sample.status.word} ", f"bold reverse {_COLOURS[sample.status]}"), " ")
        if sample.smell is not None:
            verdict.append(printable(sample.smell), "bold")
            verdict.append(f", {sample.confidence}% sure: " if sample.confidence else ": ")
        verdict.append(printable(sample.reason))
        title = _plain(f"{self._title}, {sample.time_s:.0f} s. Ctrl-C stops.", "dim")
        return Group(title, "", self._traces, "", bars, "", verdict, _plain(self._gap, "yellow"))
