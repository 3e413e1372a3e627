"""However small, still, wild or empty the files of a folder are, they are read or refused in words."""

import warnings
from contextlib import suppress

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from fuzzynose.data.reading import read_dataset
from fuzzynose.data.summary import summarize
from fuzzynose.errors import InputError
from fuzzynose.training.folds import day_folds, make_folds
from tests.support.habits import write_table

COLUMNS = {
    "noise": lambda rng, rows: rng.normal(size=rows),
    "walk": lambda rng, rows: rng.normal(size=rows).cumsum(),
    "still": lambda rng, rows: np.full(rows, rng.integers(3)),
    "count": lambda rng, rows: np.arange(rows) * rng.choice([1, 0.5, 15, -1]),
    "epoch": lambda rng, rows: 1.9e9 + rng.integers(3) * 1e5 + np.arange(rows),
    "steps": lambda rng, rows: np.arange(rows) // rng.integers(1, 9),
    "round": lambda rng, rows: np.arange(rows) % 3,
    "flags": lambda rng, rows: rng.integers(0, 2, rows),
    "gaps": lambda rng, rows: np.where(rng.random(rows) < rng.choice([0.3, 1]), np.nan, -200),
    "wild": lambda rng, rows: rng.choice([1e300, -1e300, 1e-300, 0, 5], rows),
    "words": lambda rng, rows: rng.choice(["a", "b", "c", ""], rows),
    "runs": lambda rng, rows: np.sort(rng.choice(["a", "b", "c"], rows)),
}
HEADINGS = ["s1", "s2", "s3", "time", "id", "sensor_id", "label", "date", "temp"]


@settings(max_examples=250)
@given(
    st.dictionaries(st.sampled_from(HEADINGS), st.sampled_from(list(COLUMNS)), min_size=1, max_size=5),
    st.lists(st.sampled_from([1, 2, 3, 9, 40, 100]), min_size=1, max_size=9),
    st.sampled_from(["{}_{}", "{}_2031030{}", "{}_2031-03-04_09-0{}"]),
    st.integers(0, 99),
)
def test_odd_folder(tmp_path_factory, kinds, lengths, pattern, seed):
    folder, rng = tmp_path_factory.mktemp("odd"), np.random.default_rng(seed)
    for number, rows in enumerate(lengths):
        columns = {heading: COLUMNS[kind](rng, rows) for heading, kind in kinds.items()}
        write_table(folder / f"{pattern.format(('air', 'gin')[number % 2], number)}.csv", columns)
    with suppress(InputError), warnings.catch_warnings(action="error"):
        dataset = read_dataset([folder])
        assert len(dataset.labels) == len(dataset.values) <= sum(lengths)
        assert summarize(dataset).recordings == len(dataset.recording_names) == dataset.recordings[-1] + 1
        day_folds(dataset)
        folds = make_folds(dataset)
        assert 0 <= folds.of_row.min() <= folds.of_row.max() < folds.count
