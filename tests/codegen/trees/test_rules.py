import json

import numpy as np
import pytest

from fuzzynose import FGDTClassifier, FuzzyForestClassifier, LAMDAClassifier, Model
from fuzzynose.codegen.trees.rules import rules_for, rules_of
from tests.support.trees import program_around, random_trees

ROWS = [[r3, r7] for r3 in (7.1, 8.1, 8.3, 9.9, 10.0) for r7 in (1, 2, 4, 5, 7, 8)]
LABELS = ["air" if r3 > 8.2 else "wine" if 3 < r7 < 6 else "banana" for r3, r7 in ROWS]


def saved(estimator, folder, labels=LABELS):
    Model.from_estimator(estimator.fit(ROWS, labels), ROWS, names=["R3", "R7"]).save(folder / "model.json")
    return folder / "model.json"


def test_rules_are_in_the_papers_words_and_the_users_units(tmp_path):
    rules = rules_of(Model.load(saved(FGDTClassifier(random_state=0), tmp_path)).program)
    assert [str(rule) for rule in rules] == [
        "if R3 is not low (8.3 or more) then air",
        "if R3 is low (under 8.3) and R7 is not medium (outside 3 to 6) then banana",
        "if R3 is low (under 8.3) and R7 is medium (3 to 6) then wine",
    ]
    assert [rule.share for rule in rules] == pytest.approx([18 / 30, 8 / 30, 4 / 30], abs=0.01)


@pytest.mark.parametrize("seed", range(5))
def test_exactly_one_rule_of_each_tree_holds_and_it_gives_the_vote(seed):
    trees = random_trees(seed, 3, 40, 2, 4, (0, 30))
    program = program_around(trees)
    every_rule = rules_of(program)
    rows = np.random.default_rng(seed).integers(-2, 33, (60, 2), dtype=np.int16)
    for row, scores in zip(rows, trees.score(rows)[1], strict=True):
        holding = [rule for rule in every_rule if all(c.holds(row[f]) for f, c in rule.clauses.items())]
        assert holding == rules_for(program, row)
        assert [rule.tree for rule in holding] == [0, 1, 2]
        votes = [sum(rule.label == label for rule in holding) for label in program.classes]
        assert votes == (scores // trees.vote_score).tolist()


@pytest.mark.parametrize("reading", ["R7 = 4, R3=7.5", "7.5,4"])
def test_the_command_explains_one_reading(cli, reading, tmp_path):
    outcome = cli("rules", saved(FGDTClassifier(random_state=0), tmp_path), "--reading", reading)
    verdict, rule = outcome.out.splitlines()
    assert verdict == "Status ok, nearest class wine."
    assert rule.endswith("R7 is medium (3 to 6) then wine")


def test_the_command_prints_a_forest_as_json(cli, tmp_path):
    rules = json.loads(cli("rules", saved(FuzzyForestClassifier(3, random_state=0), tmp_path), "--json").out)[
        "rules"
    ]
    assert {rule["tree"] for rule in rules} == {0, 1, 2}
    assert sum(rule["share"] for rule in rules) == pytest.approx(3, abs=0.01)


def test_a_class_name_cannot_steer_the_terminal(cli, tmp_path):
    outcome = cli("rules", saved(FGDTClassifier(), tmp_path, [f"\x1b[2J{label}" for label in LABELS]))
    assert "wine" in outcome.out
    assert "\x1b" not in outcome.out


@pytest.mark.parametrize("reading", ["7.5", "1,2,3", "R3=1,R3=2", "R3=1,R9=2", "7.5,strong", "7.5,nan", ""])
def test_a_bad_reading_is_refused(cli, reading, tmp_path):
    outcome = cli("rules", saved(FGDTClassifier(), tmp_path), "--reading", reading)
    assert (outcome.status, outcome.out) == (2, "")
    assert "R7" in outcome.err


def test_lamda_has_no_rules(cli, tmp_path):
    outcome = cli("rules", saved(LAMDAClassifier(), tmp_path))
    assert outcome.status == 2
    assert "--model fgdt" in outcome.err
