from dataclasses import replace

import numpy as np

from fuzzynose.training.folds import make_folds
from tests.support.smells import recordings


def test_a_recording_is_held_out_whole_and_each_fold_has_each_class():
    dataset = recordings(each=3)
    folds = make_folds(dataset)
    assert folds.count == 3
    for fold in range(3):
        held_out = folds.held_out(fold)
        assert not set(dataset.recordings[held_out]) & set(dataset.recordings[folds.training(fold)])
        assert set(dataset.labels[held_out]) == {0, 1, 2}


def test_copies_share_a_fold():
    dataset = recordings()
    groups = dataset.groups.copy()
    groups[[1, 3]] = 0
    folds = make_folds(replace(dataset, groups=groups))
    assert len(set(folds.of_row[np.isin(dataset.recordings, [0, 1, 3])])) == 1


def test_one_recording_a_class_is_cut_into_blocks_with_a_gap():
    dataset = recordings(each=1, rows=200)
    folds = make_folds(dataset)
    assert "contiguous blocks with a gap" in folds.method
    for fold in range(folds.count):
        held_out, training = (
            np.flatnonzero(rows[:200]) for rows in (folds.held_out(fold), folds.training(fold))
        )
        assert (np.diff(held_out) == 1).all()
        assert np.abs(held_out[:, None] - training).min() > 10


def test_recordings_that_all_begin_with_clean_air_are_dealt_by_their_smell():
    dataset = recordings(classes=4, each=2)
    labels = np.where(np.arange(len(dataset.labels)) % 80 < 30, 0, dataset.labels).astype(np.int16)
    folds = make_folds(replace(dataset, labels=labels))
    assert [set(labels[folds.held_out(fold)]) for fold in range(folds.count)] == [{0, 1, 2, 3}] * 2
