"""The layout of NAME_step in C: where each signal and its memory live, and what that costs."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from fuzzynose.codegen.c.text import identifiers
from fuzzynose.codegen.channel import Channel
from fuzzynose.codegen.interpreter import bounds_of
from fuzzynose.codegen.logarithm import LOG_TABLE
from fuzzynose.codegen.program import Program
from fuzzynose.codegen.quantities import Quantity, quantities_of
from fuzzynose.codegen.signals import Activity, Signal, inputs_behind

_MEMORY_ARRAYS = {"mean": "sums", "departure": "sums", "activity": "activities", "filtered": "filters"}
_CELL_BYTES = {"sums": 4, "activities": 4, "filters": 6}
# AVR flash in bytes, here and in `flash_bytes`, is fitted to avr-gcc 5.4 at -Os -flto.
_CALL_FLASH = {
    "reading": 8,
    "level": 25,
    "linear_level": 22,
    "mean": 32,
    "departure": 30,
    "activity": 35,
    "filtered": 63,
}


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
        self.cells: Counter[str] = Counter()
        quantities, behind = quantities_of(program.signals, program.inputs), inputs_behind(program.signals)
        for index, signal in enumerate(program.signals):
            sources = [self.slots[source] for source in signal.sources]
            memory = _MEMORY_ARRAYS.get(signal.op, "")
            slot, cell = self.slots[index], self.cells[memory]
            self.placed.append(Placed(signal, quantities[index], slot, sources, cell, sorted(behind[index])))
            if memory:
                self.cells[memory] += 1

        self.uses = Counter(signal.op for signal in program.signals)
        self.features = [self.placed[index] for index in program.features]
        self.feature_stems = identifiers((each.quantity.name for each in self.features), reserved=["COUNT"])
        self.is_raw = len(self.placed) == len(program.inputs) and all(
            each.signal.op == "reading" and each.inputs == [each.slot] for each in self.placed
        )
        self.difference_runs = _runs(each for each in self.placed if each.signal.op == "difference")
        self.calls = [] if self.is_raw else [each for each in self.placed if each.signal.op != "difference"]
        self.masked = [each for each in self.features if program.may_miss and each.signal.op != "reading"]
        self.activity_shifts = sorted({each.shift for each in program.signals if isinstance(each, Activity)})
        needs_table = self.uses["level"] or self.uses["activity"] or program.has_log_inputs
        self.log_table = LOG_TABLE.tolist() if needs_table else []
        self.remembers = bool(self.cells)
        self.needs_margin = bool(program.confidence.margins or program.confidence.least_margin)
        self.slot_bits = 8 if len(self.placed) <= 256 else 16
        self.watched = [self.slots[index] for index in program.envelope.signals] if program.envelope else []
        self.bounds = [bounds_of(channel) for channel in program.inputs]
        self._names = [*program.classes, *(channel.name for channel in program.inputs)]
        self.name_size = max(len(name.encode()) for name in self._names) + 1

    @property
    def flash_bytes(self) -> int:
        program = self._program
        parts = [  # how many, and the bytes of each
            (1, 460),
            (program.may_miss, 180),
            (len(program.inputs), 12),
            (sum(len(name.encode()) + 1 for name in self._names), 1),
            (bool(self.log_table), 160),
            (program.has_log_inputs, 100),
            (bool(self.uses["linear_level"]), 60),
            (bool(self.cells["sums"]), 135),
            (len(self.activity_shifts), 75),
            (bool(self.cells["filters"]), 1235),
            (bool(self.difference_runs), 120),
            (len(self.difference_runs), 4),
            (sum(len(each.inputs) for each in self.masked), 12),
            (bool(program.smoothing), 210),
            (bool(self.watched), 335 + 90 * program.may_miss),
            (len(self.watched), 4 * (len(program.classes) + program.may_miss) + 2),
            (self.needs_margin, 135),
            (len(program.confidence.margins), 3),
            (bool(program.confidence.fade), 50),
        ]
        calls = sum(_CALL_FLASH[each.signal.op] for each in self.calls)
        return calls + sum(count * size for count, size in parts)

    @property
    def state_bytes(self) -> int:
        program = self._program
        words = 2 * len(program.inputs) + len(self.placed) + len(program.classes) + 1
        return 2 * words + sum(_CELL_BYTES[array] * count for array, count in self.cells.items())

    @property
    def stack_bytes(self) -> int:
        unsmoothed_scores = 2 * len(self._program.classes) * bool(self._program.smoothing)
        return 40 + unsmoothed_scores + 60 * bool(self.uses["filtered"])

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


def _runs(differences: Iterable[Placed]) -> list[list[Placed]]:
    """Grouped where the result and both sources each move on by one slot."""
    runs: list[list[Placed]] = []
    following: list[int] = []
    for each in differences:
        slots = [each.slot, *each.sources]
        if slots != following or len(runs[-1]) == 255:
            runs.append([])
        runs[-1].append(each)
        following = [slot + 1 for slot in slots]
    return runs
