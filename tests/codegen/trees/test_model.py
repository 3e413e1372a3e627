import json

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from pydantic import ValidationError

from fuzzynose import FuzzyForestClassifier
from fuzzynose.codegen.integers import FULL_SCORE, INT16_MAX, INT16_MIN, Scale
from fuzzynose.codegen.trees.model import Trees
from fuzzynose.codegen.trees.tree import Clause, Tree
from tests.support.trees import random_trees

GRANULES = [{"low": 0, "mean": 4.5, "high": 9, "sigma": 2.0}]
TREE = {
    "root": 1,
    "feature": [0, 0],
    "low": [2, INT16_MIN],
    "high": [3, 5],
    "inside": [~0, 0],
    "outside": [~1, ~2],
    "percent_inside": [50, 50],
}


def load(**changes):
    return Trees.model_validate_json(
        json.dumps({"class_count": 3, "granules": GRANULES, "trees": [TREE | changes]})
    )


def test_a_stored_tree_means_what_it_says():
    assert load().classify(np.int16([[1], [2], [3], [4], [5], [6]])).tolist() == [1, 0, 0, 1, 1, 2]


@pytest.mark.parametrize(
    "changes",
    [
        {"root": 2},
        {"root": 0},
        {"root": 0, "inside": [1, ~0]},
        {"root": ~0, "inside": [1, 0]},
        {"outside": [~1, 0]},
        {"outside": [~1, ~3]},
        {"feature": [0, 1]},
        {"feature": [0, -1]},
        {"feature": [0]},
        {"low": [4, INT16_MIN]},
        {"high": [3, INT16_MAX]},
        {"high": [3, 40_000]},
        {"percent_inside": [50, 101]},
    ],
    ids=str,
)
def test_a_damaged_tree_is_refused(changes):
    with pytest.raises(ValidationError):
        load(**changes)


def test_the_lowest_class_wins_a_tie():
    trees = Trees(class_count=3, granules=GRANULES, trees=[Tree(root=~vote) for vote in (2, 1, 2, 1, 0)])
    nearest, scores = trees.score(np.int16([[0]]))
    assert nearest.tolist() == [1]
    assert scores.tolist() == [[votes * (FULL_SCORE // 5) for votes in (1, 2, 2)]]


def test_selecting_the_used_features_changes_no_score():
    trees = random_trees(0, 3, 4, 40, 5)
    rows = trees.edge_cases(np.random.default_rng(0))
    used = list(trees.used_features[::-1])
    assert len(used) <= 12
    assert_array_equal(trees.select(used).score(rows[:, used])[1], trees.score(rows)[1])
    assert trees.select(used).granules[0] == trees.granules[used[0]]


def test_the_first_trees_are_the_smaller_forest():
    rng = np.random.default_rng(0)
    rows, labels = rng.integers(99, size=(200, 3)), rng.integers(3, size=200)
    small, large = (
        FuzzyForestClassifier(count, 9, random_state=0).fit(rows, labels).lower([Scale()] * 3)
        for count in (3, 8)
    )
    assert large.first(3) == small


def test_edge_cases_notice_any_threshold_moved_by_one():
    rng = np.random.default_rng(0)
    trees = random_trees(0, 1, 60, 3, 1, (0, 999))
    votes = iter(range(61))
    splits = [
        split._replace(**{side: ~next(votes) for side in ("inside", "outside") if getattr(split, side) < 0})
        for split in trees.trees[0].splits
    ]

    def forest(splits):
        return Trees(class_count=61, granules=trees.granules, trees=[Tree.of(59, splits)])

    edges, noticed = forest(splits).edge_cases(rng), []
    for node, _, clauses in forest(splits).trees[0].walk():
        for end, step in (("low", -1), ("high", 1)) if node >= 0 else ():
            taken_in = getattr(splits[node], end) + step
            if clauses.get(splits[node].feature, Clause()).holds(taken_in):
                moved = forest(
                    [*splits[:node], splits[node]._replace(**{end: taken_in}), *splits[node + 1 :]]
                )
                noticed.append((moved.classify(edges) != forest(splits).classify(edges)).any())
    assert len(noticed) > 50
    assert all(noticed)
