"""Feature rows where the integer LAMDA changes its branch, saturates or could overflow."""

from collections.abc import Sequence

import numpy as np

from fuzzynose.codegen.integers import FAILED, INT16_MAX, MISSING, Int16Array
from fuzzynose.codegen.lamda.arithmetic import ONE, Integers
from fuzzynose.codegen.lamda.terms import Axis, CategoryTerm, NumericTerm, Term

_EXTREMES = (MISSING, FAILED, -1, 0, 1, INT16_MAX)
_MOST_CLASSES = 8  # whose own edges are tried


def edge_rows(terms: Sequence[Term], feature_count: int, rng: np.random.Generator) -> Int16Array:
    """Each class's prototype; some of them with one feature at each of its edges; and random mixtures."""
    class_count = terms[0].row_count - 1
    labels = rng.permutation(class_count)[:_MOST_CLASSES]
    prototypes = np.zeros((class_count + 1, feature_count), np.int64)
    edges = {}
    for term in terms:
        if isinstance(term, CategoryTerm):
            prototypes[:, term.feature] = np.take(term.codes, np.argmax(term.shares, axis=1))
            edges[term.feature] = np.tile([*term.codes, term.codes[-1] + 1], (class_count + 1, 1))
            continue
        for side, axis in zip((-1, 1) if term.is_pair else (0,), term.axes, strict=True):
            prototypes[:, axis.feature] = _integers(
                axis, np.add(term.centres, np.multiply(term.widths, side))
            )
            edges[axis.feature] = _edges(term, axis)

    blocks = [prototypes, np.repeat(_EXTREMES, feature_count).reshape(-1, feature_count)]
    mixed = prototypes[rng.choice(class_count, 200)]
    for number, (feature, by_class) in enumerate(edges.items()):
        label = labels[number % len(labels)]
        values = np.union1d(by_class[label].clip(FAILED, INT16_MAX), _EXTREMES)
        blocks.append(np.tile(prototypes[label], (len(values), 1)))
        blocks[-1][:, feature] = values
        changed = rng.random(len(mixed)) < 0.5
        mixed[changed, feature] = rng.choice(np.append(by_class, _EXTREMES), changed.sum())
    return np.concatenate([*blocks, mixed]).clip(MISSING, INT16_MAX).astype(np.int16)


def _edges(term: NumericTerm, axis: Axis) -> Integers:
    """For each class: either side of the range's ends, of its centre, and of where intervals part or nest."""
    centres, widths = np.array(term.centres), np.array(term.widths)
    offsets = [0, *(side * (widths + sign * term.width) for side in (-1, 1) for sign in (-1, 1))]
    ends = [np.full_like(centres, end) for end in sorted({term.floor, 0, ONE, term.ceiling})]
    nearest = _integers(axis, np.column_stack([centres + offset for offset in offsets] + ends))
    return np.hstack([nearest - 1, nearest, nearest + 1])


def _integers(axis: Axis, positions: Integers) -> Integers:
    steps = np.rint((positions - axis.origin) * 65536.0 / axis.gain).astype(np.int64)
    return np.clip(axis.anchor + steps, FAILED, INT16_MAX)
