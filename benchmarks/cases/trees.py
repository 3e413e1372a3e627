"""Granular trees and forests, beside the peers' plain ones with the same limit on leaves."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.base import clone
from sklearn.ensemble import ExtraTreesClassifier
from sklearn.tree import DecisionTreeClassifier

from benchmarks import datasets, peers
from benchmarks.case import Case, Entry, Peer, Target, library_entry
from benchmarks.datasets import Table
from benchmarks.stored import Models
from fuzzynose.codegen.program import Program
from fuzzynose.estimators.trees.fgdt import FGDTClassifier
from fuzzynose.estimators.trees.forest import FuzzyForestClassifier
from fuzzynose.estimators.trees.granulator import FuzzyGranulator

SPEED, SIZE = "fuzzynose speed", "fuzzynose size"
EMLEARN, INNER = "emlearn int16", "emlearn int16, tree without its vote"
TREES, FOREST_LEAVES = 16, 128
BYTE_INPUT_LOSS = 0.01  # the most accuracy that uint8 inputs may cost a peer

TREE_TARGETS = (
    Target(SPEED, "cycles", 1 / 4, EMLEARN),
    Target(SPEED, "flash", 2 / 3, EMLEARN),
    Target(SPEED, "cycles", 1, INNER),
    Target(SPEED, "flash", 1, INNER),
    Target(SIZE, "flash", 1 / 4, EMLEARN),
    Target(SIZE, "cycles", 1, EMLEARN),
)
FOREST_TARGETS = (
    Target(SPEED, "cycles", 1 / 2, EMLEARN),
    Target(SPEED, "flash", 1, EMLEARN),
    Target(SIZE, "flash", 1 / 4, EMLEARN),
    Target(SIZE, "cycles", 2, EMLEARN),
)
NO_STATIC_RAM = (Target(SPEED, "ram", 0), Target(SIZE, "ram", 0))


def cases(data: Path, models: Models) -> Iterator[Case]:
    for table, leaves in (
        (datasets.huerta(data), 128),
        (datasets.smellnet(data), 512),
        (datasets.coffee(data), 128),
        (datasets.three_places(data), 128),
    ):
        yield _tree_case(table, leaves, models)
        yield _forest_case(table, models)
    solvents = datasets.solvents(data)
    for case in (_tree_case(solvents, 128, models), _forest_case(solvents, models)):
        yield replace(case, binding=False)


def _tree_case(table: Table, leaves: int, models: Models) -> Case:
    title = f"Tree of up to {leaves} leaves, {table.name}"
    ours = FGDTClassifier(leaves, random_state=0)
    plain = DecisionTreeClassifier(criterion="entropy", max_leaf_nodes=leaves, random_state=0)
    entries: list[Entry | Peer] = [
        *_layouts(models.program(title, partial(table.program, ours)), table),
        Peer(EMLEARN, lambda name: peers.emlearn_inline(name, table.fit(plain), table.sample)),
        Peer(INNER, lambda name: peers.emlearn_inline(name, table.fit(plain), table.sample, "tree_0")),
    ]
    return Case(title, entries, TREE_TARGETS + NO_STATIC_RAM, lambda: _more_trees(table.fit(plain), table))


def _forest_case(table: Table, models: Models) -> Case:
    title = f"Forest of {TREES} trees of {FOREST_LEAVES} leaves, {table.name}"
    ours = FuzzyForestClassifier(TREES, FOREST_LEAVES, random_state=0)
    plain = ExtraTreesClassifier(TREES, criterion="entropy", max_leaf_nodes=FOREST_LEAVES, random_state=0)
    entries: list[Entry | Peer] = [
        *_layouts(models.program(title, partial(table.program, ours)), table),
        Peer(EMLEARN, lambda name: peers.emlearn_inline(name, table.fit(plain), table.sample)),
    ]
    return Case(
        title, entries, FOREST_TARGETS + NO_STATIC_RAM, lambda: _more_forests(table.fit(plain), table)
    )


def _layouts(program: Program, table: Table) -> list[Entry]:
    return [
        library_entry(SPEED, program, "speed", table.sample),
        library_entry(SIZE, program, "size", table.sample),
    ]


def _more_trees(plain: Any, table: Table) -> Iterator[Entry]:
    if plain.n_classes_ <= peers.EMLEARN_TABLE_CLASSES:
        yield peers.emlearn_table("emlearn int16, table", plain, table.sample)
    yield from _more_peers(plain, table)
    granulator = FuzzyGranulator().fit(table.rows)
    on_granules = clone(plain).fit(granulator.transform(table.rows), table.labels)
    yield peers.emlearn_on_granules("expf granules, then emlearn", granulator, on_granules, table.sample)


def _more_forests(plain: Any, table: Table) -> Iterator[Entry]:
    with_bands = table.program(FuzzyForestClassifier(TREES, FOREST_LEAVES, bands=True, random_state=0))
    for entry in _layouts(with_bands, table):
        yield replace(entry, name=f"{entry.name}, with bands")
    yield from _more_peers(plain, table)


def _more_peers(plain: Any, table: Table) -> Iterator[Entry]:
    # The peer is not charged for scaling its inputs.
    offsets = table.rows.astype(int) - table.rows.min(axis=0)
    narrow = np.rint(offsets * np.minimum(1, 255 / offsets.max(axis=0))).astype(np.uint8)
    if _accuracy(plain, narrow, table.labels) >= _accuracy(plain, table.rows, table.labels) - BYTE_INPUT_LOSS:
        fitted = clone(plain).fit(narrow, table.labels)
        yield peers.emlearn_inline("emlearn uint8", fitted, narrow[table.sample_indices])
    yield peers.micromlgen_entry("micromlgen", plain, table.sample)
    yield peers.m2cgen_entry("m2cgen", plain, table.sample)


def _accuracy(plain: Any, rows: NDArray[Any], labels: NDArray[np.int16]) -> float:
    """On the odd rows, after fitting the even ones."""
    return float(clone(plain).fit(rows[::2], labels[::2]).score(rows[1::2], labels[1::2]))
