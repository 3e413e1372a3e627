"""What every kind of signal provides.

A level lies in 0..LEVEL_MAX, so departures of levels, and differences of those, cannot overflow.
"""

from abc import abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Annotated, ClassVar, Literal, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from fuzzynose.codegen.channel import Channel
from fuzzynose.codegen.integers import Int16Array, Scale
from fuzzynose.codegen.recurrences import Flags, Memory
from fuzzynose.schema import Frozen

LEVEL_MAX = 16383
MEMORY_CELLS = 3  # the most that a signal remembers

Index = Annotated[int, Field(ge=0)]
Shift = Annotated[int, Field(ge=1, le=12)]  # a new row weighs 2**-shift


@dataclass(frozen=True)
class Quantity:
    """What a signal means to a person."""

    name: str
    unit: str
    scale: Scale
    categories: tuple[str, ...] = ()

    @classmethod
    def linear_in(cls, channel: Channel) -> "Quantity":
        """What an input's integers are linear in."""
        if channel.scale.logarithmic:
            return cls(f"ln {channel.name}", "", channel.scale.straight)
        return cls(channel.name, channel.unit, channel.scale)


class StateArray(NamedTuple):
    """A member of NAME_state, with `length` elements for each signal that keeps its memory there."""

    name: str
    c_type: Literal["int16_t", "uint16_t", "uint32_t"]
    length: int

    @property
    def bytes_each(self) -> int:
        return self.length * np.dtype(self.c_type.removesuffix("_t")).itemsize


@dataclass
class Rows:
    """What signals read: some rows of the stream, and the signals computed so far."""

    readings: Int16Array
    held: Int16Array  # with each unsound reading replaced by the last sound one
    fresh: Flags
    signals: list[Int16Array] = field(default_factory=list)

    def change(self, values: Int16Array, memory: Memory, cell: int) -> NDArray[np.int32]:
        """Since the row before; 0 on a fresh row."""
        wide = values.astype(np.int32)
        change = np.diff(wide, prepend=np.int32(memory[cell]))
        change[self.fresh] = 0
        memory[cell] = wide[-1]
        return change


class Operation(Frozen):
    """Also has `op`, which names its macros: `call` and any `define` in templates/signals/OP.c.j2."""

    input_fields: ClassVar[tuple[str, ...]] = ()
    source_fields: ClassVar[tuple[str, ...]] = ()
    is_level: ClassVar[bool] = False  # only a level may be the source of another signal
    is_departure: ClassVar[bool] = False  # a level minus a level; a source only for one that takes_departures
    takes_departures: ClassVar[bool] = False
    follows_input: ClassVar[bool] = False  # whether it settles at its input's value, in the same unit
    drift: ClassVar[float] = 0  # how far it wanders in one smell, in its own unit; 0 if that is not known

    routine: ClassVar[str] = ""  # the op whose `define` it needs
    needs_log2: ClassVar[bool] = False
    is_batched: ClassVar[bool] = False  # its `call` takes all signals of its op at once, after the others
    state_array: ClassVar[StateArray | None] = None
    stack_bytes: ClassVar[int] = 0  # on an AVR, beyond that of any step

    @abstractmethod
    def compute(self, rows: Rows, memory: Memory) -> Int16Array:
        """The twin of its C."""

    @abstractmethod
    def quantity(self, inputs: Sequence[Channel], earlier: Sequence[Quantity]) -> Quantity: ...

    @property
    def variant(self) -> int:
        """Signals that differ in this each need a copy of the routine."""
        return 0

    @property
    def inputs(self) -> list[int]:
        return [getattr(self, name) for name in self.input_fields]

    @property
    def sources(self) -> list[int]:
        return [getattr(self, name) for name in self.source_fields]

    def may_read(self, source: "Operation") -> bool:
        return source.is_level or (self.takes_departures and source.is_departure)

    def with_sources(self, new_index: Mapping[int, int]) -> Self:
        return self.model_copy(update={name: new_index[getattr(self, name)] for name in self.source_fields})

    def with_inputs(self, new_index: Mapping[int, int]) -> Self:
        return self.model_copy(update={name: new_index[getattr(self, name)] for name in self.input_fields})
