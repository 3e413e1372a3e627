"""Data from sensors that say little or nothing of the class, saved with the habits that flatter a model."""

from dataclasses import dataclass
from datetime import datetime, timedelta

import numpy as np

CLASSES = ("clove", "mint", "thyme")
SENSORS = ("s1", "s2", "s3", "s4")


def write_table(path, columns):
    rows = (
        ",".join(f"{c:.10g}" if isinstance(c, float) else str(c) for c in row)
        for row in zip(*columns.values(), strict=True)
    )
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("\n".join([",".join(columns), *rows, ""]), encoding="utf-8")


def sensor_columns(values):
    return dict(zip(SENSORS, np.round(values, 1).T, strict=True))


@dataclass(frozen=True)
class Table:
    """Samples that are each measured once or a few times."""

    samples: int = 300
    repeats: int = 1
    shuffled: bool = False
    sorted_by_class: bool = False
    file_a_class: bool = False
    saved_twice: bool = False
    jar: bool = False  # a column that numbers the samples
    clock: bool = False  # a column that counts the rows, under a name on no list
    signal: float = 0  # between classes, in units of the samples' scatter

    @property
    def is_confounded(self):
        return self.file_a_class

    def write(self, folder, seed):
        rng = np.random.default_rng(seed)
        labels = np.arange(self.samples) % 3
        labels = np.sort(labels) if self.sorted_by_class else rng.permutation(labels)
        levels = 500 + 40 * (rng.normal(size=(self.samples, 4)) + self.signal * np.eye(3, 4)[labels])
        sample = np.repeat(np.arange(self.samples), self.repeats)
        values = levels[sample] + rng.normal(0, 1.5, (len(sample), 4))
        order = rng.permutation(len(sample)) if self.shuffled else np.arange(len(sample))
        for copy in ("", " (2)")[: 1 + self.saved_twice]:
            columns = {"Время": np.arange(len(sample)) + 1} if self.clock else {}
            columns |= {"jar": sample + 1} if self.jar else {}
            columns |= sensor_columns(values + rng.normal(0, 0.3, values.shape))
            if self.file_a_class:
                for label, name in enumerate(CLASSES):
                    rows = order[labels[sample[order]] == label]
                    write_table(folder / f"{name}{copy}.csv", {k: v[rows] for k, v in columns.items()})
            else:
                columns["label"] = np.array(CLASSES)[labels[sample]]
                write_table(folder / f"table{copy}.csv", {k: v[order] for k, v in columns.items()})
        return folder


@dataclass(frozen=True)
class Logs:
    """Recordings, each of which wanders about a level of its own."""

    each: int = 100  # recordings a class
    rows: int = 20  # in a file
    pieces: int = 1  # files that each recording is cut into
    saved_twice: bool = False
    jar: bool = False  # a column that is constant within each recording, and numbered by class
    clock: str = "time [s]"  # it starts at 0 in each file; under any other name it runs on; "" for none
    one_after_another: bool = False  # the classes, while the sensors drift; otherwise they take turns
    stamped: bool = False  # the files' names have the time
    days: int = 1
    signal: float = 0

    @property
    def is_confounded(self):
        return self.one_after_another or self.each == 1

    def write(self, folder, seed):
        rng, count, rows = np.random.default_rng(seed), 3 * self.each, self.rows * self.pieces
        turns = np.concatenate([rng.permutation(3) for _ in range(self.each)])
        labels = np.sort(turns) if self.one_after_another else turns
        drift = rng.normal(0, 400, 4) * self.one_after_another
        made = np.zeros(3, int)
        for turn, label in enumerate(labels):
            level = (
                2000
                + drift * turn / count
                + 40
                * (rng.normal(size=4) / (1 + 3 * self.one_after_another) + self.signal * np.eye(3, 4)[label])
            )
            values = level + rng.normal(0, 1.5, (rows, 4)).cumsum(axis=0) + rng.normal(0, 1, (rows, 4))
            began = timedelta(days=turn * self.days // count, seconds=turn * (rows + 45))
            for piece in np.split(np.arange(rows), self.pieces):
                made[label] += 1
                when = datetime(2031, 3, 4, 9) + began + timedelta(seconds=int(piece[0]))
                name = (
                    f"{CLASSES[label]}_{when:%Y-%m-%d_%H-%M-%S}"
                    if self.stamped
                    else f"{CLASSES[label]}_{made[label]}"
                )
                running = began.total_seconds() + piece + rng.uniform(0, 0.01, self.rows).round(3)
                columns = (
                    {self.clock: piece - piece[0] if self.clock == "time [s]" else running}
                    if self.clock
                    else {}
                )
                columns |= {"jar": np.full(self.rows, 100 * label + turn)} if self.jar else {}
                for copy in ("", " (2)")[: 1 + self.saved_twice]:
                    noisy = values[piece] + rng.normal(0, 0.3, (self.rows, 4))
                    write_table(folder / f"{name}{copy}.csv", columns | sensor_columns(noisy))
        return folder
