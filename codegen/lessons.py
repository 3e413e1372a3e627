"""What a board has been taught since it was flashed: the twin of NAME_lessons."""

from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from fuzzynose.codegen.integers import MISSING, Int16Array
from fuzzynose.errors import InputError
from fuzzynose.limits import MAX_CLASSES

MAX_LESSON_ROWS = 255  # after these, a centre follows the latest rows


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

    @property
    def slot_bytes(self) -> int:
        """What each slot takes, in RAM and wherever the lessons are stored."""
        return slot_layout(self.feature_count).itemsize

    def class_count(self, trained: int) -> int:
        """The twin of NAME_class_count, for a model with so many classes of its own."""
        return trained + sum(slot.label >= trained for slot in self.slots)

    def taught(self, class_index: int, features: Int16Array, trained: int) -> Self:
        """The twin of NAME_teach, for one row or for several in turn. Raises where that returns false."""
        slots = {slot.label: slot for slot in self.slots}
        if class_index not in slots:
            next_free = self.class_count(trained)
            if not 0 <= class_index <= next_free:
                raise InputError(f"There is no class {class_index}. A new one takes the index {next_free}.")
            if len(slots) == self.slot_count or class_index == MAX_CLASSES:
                raise InputError("There is no room for another lesson. Save the taught model and flash that.")
        for row in np.atleast_2d(features):
            lesson = slots.get(class_index) or Lesson.opened(class_index, self.feature_count)
            slots[class_index] = lesson.added(row)
        return replace(self, slots=tuple(slots.values()))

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
