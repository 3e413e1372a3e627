"""What a board has been taught since it was flashed: the twin of NAME_lessons."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from fuzzynose.codegen.integers import MISSING, Int16Array
from fuzzynose.codegen.lamda.arithmetic import REACH
from fuzzynose.codegen.lamda.terms import NumericTerm
from fuzzynose.errors import InputError

MAX_LESSON_ROWS = 255  # after these, a centre follows the latest rows
TRAINED_ROWS = 32  # what a trained prototype counts for against a lesson


def slot_layout(feature_count: int) -> np.dtype[Any]:
    """Little-endian and of even size, so that no target pads it."""
    fractions = feature_count + feature_count % 2
    return np.dtype(
        [
            ("label", "u1"),
            ("rows", "u1"),
            ("centre", "<i2", (feature_count,)),
            ("fraction", "u1", (fractions,)),
        ]
    )


@dataclass(frozen=True)
class Lesson:
    """The mean of the rows taught for one class: centre + (fraction - 128) / 256 for each feature."""

    label: int
    rows: int
    centre: tuple[int, ...]
    fraction: tuple[int, ...]

    @classmethod
    def opened(cls, label: int, feature_count: int) -> Self:
        return cls(label, 0, (MISSING,) * feature_count, (0,) * feature_count)

    def added(self, features: Int16Array) -> "Lesson":
        rows = min(self.rows + 1, MAX_LESSON_ROWS)
        centre, sample = np.array(self.centre), (features.astype(np.int64) << 8) + 128
        mean = (centre << 8) + self.fraction
        moved = mean + np.sign(sample - mean) * ((np.abs(sample - mean) + rows // 2) // rows)
        mean = np.select([features == MISSING, centre == MISSING], [mean, sample], moved)
        return Lesson(self.label, rows, tuple((mean >> 8).tolist()), tuple((mean & 255).tolist()))

    def position(self, term: NumericTerm) -> int | None:
        """None if no row had the term's features."""
        ends = []
        for axis in term.axes:
            if self.centre[axis.feature] == MISSING:
                return None
            whole = int(axis.locate(np.array(self.centre[axis.feature], np.int16)))
            ends.append(whole + (self.fraction[axis.feature] * (axis.gain >> 8) >> 16) - (axis.gain >> 17))
        return max(-REACH, min(ends[0] + ends[-1] >> 1, REACH))


@dataclass(frozen=True)
class Lessons:
    """The slots in use, in the order in which they were opened."""

    slot_count: int
    feature_count: int
    slots: tuple[Lesson, ...] = ()

    @property
    def centres(self) -> dict[int, Int16Array]:
        """The twin of NAME_taught_centre. MISSING where no row had the feature."""
        return {slot.label: np.array(slot.centre, np.int16) for slot in self.slots}

    def to_bytes(self) -> bytes:
        """The bytes of NAME_lessons; one zero word if it has no slots."""
        table = np.zeros(self.slot_count, slot_layout(self.feature_count))
        for index, slot in enumerate(self.slots):
            table[index] = slot.label, slot.rows, slot.centre, slot.fraction + (0,) * (self.feature_count % 2)
        return table.tobytes() or bytes(2)

    @classmethod
    def from_bytes(cls, data: bytes, feature_count: int) -> Self:
        layout = slot_layout(feature_count)
        if len(data) % layout.itemsize and data != bytes(2):
            raise InputError(
                f"The lessons are {len(data)} bytes, so they belong to another model. Flash it again."
            )
        table = np.frombuffer(data, layout, count=len(data) // layout.itemsize)
        slots = tuple(
            Lesson(label, rows, tuple(centre.tolist()), tuple(fraction[:feature_count].tolist()))
            for label, rows, centre, fraction in table.tolist()
            if rows
        )
        return cls(len(table), feature_count, slots)


def taught_term(term: NumericTerm, lessons: Lessons, trained_classes: int) -> NumericTerm:
    """`term`, which has a row for every class, with its centres moved and its range reaching to them."""
    centres, floor, ceiling = list(term.centres), term.floor, term.ceiling
    for slot in lessons.slots:
        if (position := slot.position(term)) is not None:
            pull = (slot.rows << 8) // (slot.rows + TRAINED_ROWS) if slot.label < trained_classes else 256
            centres[slot.label] += (position - centres[slot.label]) * pull >> 8
            floor, ceiling = min(floor, position), max(ceiling, position)
    return term.model_copy(update={"centres": tuple(centres), "floor": floor, "ceiling": ceiling})
