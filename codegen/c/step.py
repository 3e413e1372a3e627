"""The layout of NAME_step in C: where each signal and its memory live, and what that costs."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from typing import get_args

from fuzzynose.codegen.c.text import identifiers
from fuzzynose.codegen.channel import Channel
from fuzzynose.codegen.costs import Usage
from fuzzynose.codegen.interpreter import bounds_of
from fuzzynose.codegen.logarithm import LOG_TABLE
from fuzzynose.codegen.program import Program
from fuzzynose.codegen.signals import AnySignal, Signal, inputs_behind, quantities_of
from fuzzynose.codegen.signals.operation import Quantity, StateArray
from fuzzynose.codegen.signals.reading import Reading

_LONGEST_RUN = 255


@dataclass(frozen=True)
class Placed:
    """A signal, with its place in the state's arrays."""

    signal: Signal
    quantity: Quantity
    slot: int
    sources: list[int]  # their slots
    cell: int  # in the array that holds its kind's memory
    inputs: list[int]  # all that it depends on


class StepPlan:
    """The features take the first slots, so that the array of signals is the classifier's argument."""

    def __init__(self, program: Program) -> None:
        self._program = program
        others = sorted(set(range(len(program.signals))) - set(program.features))
        self.slots = {index: slot for slot, index in enumerate((*program.features, *others))}
        self.placed: list[Placed] = []
        self.cells: Counter[StateArray] = Counter()
        quantities, behind = quantities_of(program.signals, program.inputs), inputs_behind(program.signals)
        for index, signal in enumerate(program.signals):
            sources, array = [self.slots[source] for source in signal.sources], signal.state_array
            slot, cell = self.slots[index], self.cells[array] if array else 0
            self.placed.append(Placed(signal, quantities[index], slot, sources, cell, sorted(behind[index])))
            self.cells.update([array] if array else [])

        self.features = [self.placed[index] for index in program.features]
        self.feature_stems = identifiers((each.quantity.name for each in self.features), reserved=["COUNT"])
        as_read = [each for each in self.placed if isinstance(each.signal, Reading)]
        self.is_raw = (
            len(self.placed) == len(program.inputs) == sum(each.inputs == [each.slot] for each in as_read)
        )
        self.masked = [
            each for each in self.features if program.may_miss and not isinstance(each.signal, Reading)
        ]
        self.reads_reading = bool(as_read or self.masked)
        self.calls = [] if self.is_raw else [each for each in self.placed if not each.signal.is_batched]

        order = [kind.routine for kind in get_args(AnySignal)]
        groups: defaultdict[tuple[int, int], list[Placed]] = defaultdict(list)
        for each in self.placed:
            groups[order.index(each.signal.routine), each.signal.variant].append(each)
        self.routines = [group for _, group in sorted(groups.items()) if group[0].signal.routine]
        self.batches = {
            group[0].signal.op: self.runs(group) for group in self.routines if group[0].signal.is_batched
        }
        needs_table = program.has_log_inputs or any(signal.needs_log2 for signal in program.signals)
        self.log_table = LOG_TABLE.tolist() if needs_table else []
        self.remembers = bool(self.cells)
        self.needs_margin = bool(program.confidence.margins or program.confidence.least_margin)
        self.slot_bits = 8 if len(self.placed) <= 256 else 16
        self.watched = [self.slots[index] for index in program.envelope.signals] if program.envelope else []
        self.bounds = [bounds_of(channel) for channel in program.inputs]
        self._names = [*program.classes, *(channel.name for channel in program.inputs)]
        self.name_size = max(len(name.encode()) for name in self._names) + 1

    @property
    def usage(self) -> Usage:
        program = self._program
        names = sum(len(name.encode()) + 1 for name in self._names)
        envelope = len(self.watched) * (4 * (len(program.classes) + program.may_miss) + 2)
        runs = sum(map(len, self.batches.values()))
        tables = names + 12 * len(program.inputs) + envelope + 3 * len(program.confidence.margins) + 4 * runs
        words = 2 * len(program.inputs) + len(self.placed) + len(program.classes) + 1
        unsmoothed_scores = 2 * len(program.classes) * bool(program.smoothing)
        usage = Counter(
            {
                "flash": tables,
                "ram": 2 * words + sum(array.bytes_each * count for array, count in self.cells.items()),
                "stack": 40 + unsmoothed_scores + max(signal.stack_bytes for signal in program.signals),
                "step": 1,
                "step with missing inputs": program.may_miss,
                "step masked input": sum(len(each.inputs) for each in self.masked),
                "step log2": bool(self.log_table),
                "step logarithmic inputs": program.has_log_inputs,
                "step smoothing": bool(program.smoothing),
                "step envelope": bool(self.watched),
                "step envelope with missing inputs": bool(self.watched) and program.may_miss,
                "step margin": self.needs_margin,
                "step fade": bool(program.confidence.fade),
            }
        )
        usage.update(f"signal {group[0].signal.routine} routine" for group in self.routines)
        usage.update(f"signal {each.signal.op} call" for each in self.calls)
        return usage

    @staticmethod
    def runs(signals: Iterable[Placed]) -> list[list[Placed]]:
        """Grouped where the result and the sources each move on by one slot."""
        runs: list[list[Placed]] = []
        following: list[int] = []
        for each in signals:
            slots = [each.slot, *each.sources]
            if slots != following or len(runs[-1]) == _LONGEST_RUN:
                runs.append([])
            runs[-1].append(each)
            following = [slot + 1 for slot in slots]
        return runs

    @staticmethod
    def describe(channel: Channel, library: str) -> str:
        """How a caller makes this input's integer."""
        if channel.categories:
            return ", ".join(f"{index} for {name}" for index, name in enumerate(channel.categories))
        value, scale = f"value in {channel.unit}" if channel.unit else "value", channel.scale
        if scale.offset:
            value = f"({value} {'-' if scale.offset > 0 else '+'} {abs(scale.offset):.12g})"
        if scale.per_unit != 1:
            value = f"{value} x {scale.per_unit:.12g}"
        if scale.logarithmic:
            low, high = (f"{end:.4g}" for end in scale.decode([channel.low, channel.high]))
            return f"{library}_logarithm({value}), trained on values of {low} to {high}"
        return f"{value}, trained on {channel.low}..{channel.high}"
