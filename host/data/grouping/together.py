"""Joining and grouping a Dataset's recordings, or the rows of a table."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from fuzzynose.data.arrays import Floats, Indexes
from fuzzynose.data.dataset import UNLABELLED, Dataset, groups_in_class
from fuzzynose.data.grouping.clumps import connected
from fuzzynose.data.grouping.copies import copied_recordings, copied_rows
from fuzzynose.data.grouping.moments import Moments
from fuzzynose.data.grouping.seams import find_seams
from fuzzynose.data.grouping.series import LONG_RUN, label_runs, repeats_in_order
from fuzzynose.data.grouping.sittings import ORDER_UNKNOWN, sitting_caution, table_caution
from fuzzynose.data.parts import Part, pieces_of
from fuzzynose.data.recordings import chains_of, note_joined
from fuzzynose.data.tally import Tally, listed
from fuzzynose.text import counted

_COPIED_SHARE = 0.3  # of the rows of the smaller of two files
_CUT_SHARE = 0.42  # of a class's recordings (of all, if it has few); if fewer continue another, it is chance
_OTHER_LABELS = 0.15  # the share of rows by which sensors that ran side by side may differ in a label
_OVERLAP = 0.5  # of the shorter of two recordings that ran side by side


def group_together(
    dataset: Dataset, parts: Sequence[Part], sources: Sequence[Moments], tally: Tally
) -> Dataset:
    """The dataset with its groups. Adds a caution to the tally if time predicts the class."""
    if dataset.is_series:
        dataset, moments = _group_recordings(dataset, sources, tally)
        caution = sitting_caution(dataset, moments)
        if not caution and moments is None and len(dataset.classes) > 1:
            tally.note(ORDER_UNKNOWN)
    else:
        dataset, lonely = _group_rows(dataset, parts, tally)
        clock = next((each for each in sources if each.is_clock), None)  # a table's row order means nothing
        caution = table_caution(dataset, clock, lonely)
    if caution:
        tally.cautions.insert(0, caution)
    return dataset


def _group_rows(dataset: Dataset, parts: Sequence[Part], tally: Tally) -> tuple[Dataset, Indexes]:
    """A table's near copies share a group. So do the rows of a file, id or run, in a class with several.

    Also returns the classes that have only one.
    """
    values, labels = dataset.values, dataset.labels
    runs = label_runs(labels, pieces := pieces_of(parts))
    links = copied_rows(values, labels)
    if not all(part.sheet.is_table for part in parts):
        if not len(links):
            links = repeats_in_order(values, labels, runs)
        has_words = any(column.categories for column in dataset.columns)
        if not (pieces.any() or has_words) and len(runs) >= LONG_RUN * (runs[-1] + 1):
            pieces = runs
    groups = connected(len(labels), links)
    if copies := len(groups) - 1 - int(groups.max()):
        tally.note(f"Found copies or repeats: {counted(copies, 'row')} will share a fold with a similar row.")
    if not pieces.any():
        return replace(dataset, groups=groups), np.empty(0, np.intp)
    # Pieces are copies if many of their rows are, and not if a few happen to be alike.
    pairs, shared = np.unique(np.sort(pieces[links], axis=1), axis=0, return_counts=True)
    sizes = np.bincount(pieces)
    copied = pairs[shared >= _COPIED_SHARE * sizes[pairs].min(axis=1)].astype(np.intp)
    pieces = connected(len(sizes), copied)[pieces]
    counts = groups_in_class(pieces, labels)
    if (is_spread := counts[labels] > 1).any():
        tally.note("The rows of one file, id or run of a class will share a fold.")
        keys = np.where(is_spread, pieces, len(sizes) + groups)
        groups = np.unique(keys, return_inverse=True)[1].astype(np.int32)
    return replace(dataset, groups=groups), np.flatnonzero(counts == 1)


def _group_recordings(
    dataset: Dataset, sources: Sequence[Moments], tally: Tally
) -> tuple[Dataset, Moments | None]:
    """Join sensors that ran side by side and files that were cut apart, and group the copies.

    Also returns the first valid source of time, with a key for each recording.
    """
    moments = None
    for source in sources:
        keys = dataset.in_order(source.keys)
        sets = _side_by_side(dataset, keys)
        overlap = len(sets) < len(dataset.groups)
        if not overlap or _have_same_labels(dataset, sets):
            moments = replace(source, keys=np.fmin.reduceat(keys, dataset.firsts))
            if overlap and source.is_shared:
                tally.note(
                    f"Sensors that ran side by side on one clock were joined: {len(dataset.groups):,} into "
                    f"{counted(len(sets), 'recording')}."
                )
                moments = replace(moments, keys=moments.keys[[each[0] for each in sets]])
                dataset = _joined(dataset, sets, restart=True)
            break

    copies = copied_recordings(dataset.values, dataset.firsts, dataset.smells)
    dataset = replace(dataset, groups=connected(len(dataset.groups), copies))
    chains = _cut_apart(dataset, moments.keys if moments and moments.is_clock else None)
    note_joined(chains, "whose readings continue from one to the next", tally)
    if len(chains) < len(dataset.groups):
        moments = moments and replace(moments, keys=moments.keys[[chain[0] for chain in chains]])
        dataset = _joined(dataset, chains, restart=False)
    if count := len(dataset.groups) - 1 - int(dataset.groups.max()):
        tally.note(f"Found copies: {counted(count, 'recording')} will share a fold with the original.")
    return dataset, moments


def _side_by_side(dataset: Dataset, keys: Floats) -> list[list[int]]:
    """The recordings in sets that overlap in time."""
    begins, ends = np.fmin.reduceat(keys, dataset.firsts), np.fmax.reduceat(keys, dataset.firsts)
    sets: list[list[int]] = []
    latest = -np.inf
    for index in np.argsort(begins, kind="stable").tolist():
        length = min(ends[index], latest) - begins[index]
        if sets and length > _OVERLAP * min(ends[index] - begins[index], latest - begins[sets[-1][0]]) >= 0:
            sets[-1].append(index)
            latest = max(latest, ends[index])
        else:
            sets.append([index])
            latest = ends[index]
    return sorted(map(sorted, sets))


def _have_same_labels(dataset: Dataset, sets: Sequence[Sequence[int]]) -> bool:
    """Whether the recordings in each set have the same labels. If not, their clocks just start alike."""
    shares = [
        np.bincount(each + 1, minlength=len(dataset.classes) + 1) / len(each)
        for each in np.split(dataset.labels, dataset.firsts[1:])
    ]
    return all(
        np.abs(shares[index] - shares[each[0]]).max() < _OTHER_LABELS for each in sets for index in each
    )


def _cut_apart(dataset: Dataset, moments: Floats | None) -> list[list[int]]:
    """All recordings, in chains of those that continue one another. Copies form their own chains."""
    firsts, count = dataset.firsts, len(dataset.groups)
    copies: dict[int, list[int]] = {}
    for index, group in enumerate(dataset.groups.tolist()):
        copies.setdefault(group, []).append(index)
    originals = np.array([each[0] for each in copies.values()])
    labels = np.minimum.reduceat(dataset.labels, firsts)
    is_one_label = (labels == np.maximum.reduceat(dataset.labels, firsts)) & (labels != UNLABELLED)
    keys = labels if moments is None or np.isnan(moments).any() else moments
    order = np.argsort(keys[originals], kind="stable")
    kinds = np.where(is_one_label, labels, UNLABELLED)[originals[order]]
    runs = np.split(originals[order], np.flatnonzero(np.diff(kinds)) + 1)
    candidates = [run[is_one_label[run]] for run in runs]
    following: dict[int, int] = {}
    seams = find_seams(dataset.values, firsts, candidates, is_in_order=keys is moments)
    pieces = np.bincount(labels[originals] + 1)
    met = np.bincount(labels[list(seams)] + 1, minlength=len(pieces))
    is_common = (met >= _CUT_SHARE * pieces) & ((met > 2) | (met.sum() >= _CUT_SHARE * pieces.sum()))
    for tail, head in seams.items():
        if is_common[labels[tail] + 1]:
            following |= dict(zip(copies[dataset.groups[tail]], copies[dataset.groups[head]], strict=False))
    return chains_of(following, count)


def _joined(dataset: Dataset, chains: Sequence[Sequence[int]], restart: bool) -> Dataset:
    """Joins each chain into one recording. With `restart`, running features are reset between members."""
    bounds = np.append(dataset.firsts, len(dataset.labels))
    order = np.concatenate([np.arange(bounds[i], bounds[i + 1]) for chain in chains for i in chain])
    chain_of = np.empty(len(dataset.groups), np.int32)
    chain_of[np.concatenate(chains)] = np.repeat(np.arange(len(chains)), [len(chain) for chain in chains])
    recordings, moved_to = chain_of[dataset.recordings[order]], np.argsort(order)
    is_restart = (dataset.starts if restart else np.isin(np.arange(len(order)), dataset.restarts))[order]
    is_restart &= np.diff(recordings, prepend=-1) == 0
    links = np.column_stack([chain_of, len(chains) + dataset.groups])
    return replace(
        dataset,
        values=dataset.values[order],
        labels=dataset.labels[order],
        recordings=recordings,
        recording_names=[listed((dataset.recording_names[i] for i in chain), 1) for chain in chains],
        groups=connected(len(chains) + len(dataset.groups), links)[: len(chains)],
        file_order=moved_to if dataset.file_order is None else moved_to[dataset.file_order],
        climate={name: numbers[order] for name, numbers in dataset.climate.items()},
        days=None if dataset.days is None else dataset.days[order],
        restarts=tuple(np.flatnonzero(is_restart).tolist()),
    )
