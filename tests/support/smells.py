"""Small made-up recordings, for tests that need a Dataset and no physics."""

import numpy as np

from fuzzynose.data.dataset import Column, Dataset, Recipe

PATTERNS = np.array([[200, 300, 400, 150], [400, 310, 200, 160], [300, 500, 300, 250], [130, 450, 520, 90]])


def recordings(classes=3, each=5, rows=80, seed=0, drift=0.03, patterns=PATTERNS):
    """ADC counts. Each recording sits `drift` (relative) from its class's pattern."""
    rng = np.random.default_rng(seed)
    labels = np.repeat(np.arange(classes), each)
    levels = patterns[labels] * np.exp(rng.normal(0, drift, (len(labels), patterns.shape[1])))
    values = np.repeat(levels, rows, axis=0)
    columns = tuple(Column(name=f"mq{index}") for index in range(patterns.shape[1]))
    return Dataset(
        columns=columns,
        values=np.rint(values + rng.normal(0, 2, values.shape)),
        classes=("air", "coffee", "gin", "soap")[:classes],
        labels=np.repeat(labels, rows).astype(np.int16),
        recordings=np.repeat(np.arange(len(labels), dtype=np.int32), rows),
        recording_names=tuple(map(str, range(len(labels)))),
        groups=np.arange(len(labels), dtype=np.int32),
        period_s=1.0,
        recipe=Recipe(columns=columns),
    )


def write_csv(dataset, path):
    lines = [",".join(["id", "label", *(column.name for column in dataset.columns)])]
    for recording, label, values in zip(dataset.recordings, dataset.labels, dataset.values, strict=True):
        lines.append(",".join([str(recording), dataset.classes[label], *(f"{value:g}" for value in values)]))
    path.write_text("\n".join(lines) + "\n")
    return path
