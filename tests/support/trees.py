"""Trees of any shape, a program around them, and C that runs all of their functions."""

import numpy as np

from fuzzynose.codegen.c.library import render_library
from fuzzynose.codegen.channel import Channel
from fuzzynose.codegen.integers import INT16_MAX, INT16_MIN
from fuzzynose.codegen.judgement import Confidence
from fuzzynose.codegen.program import Program
from fuzzynose.codegen.signals.reading import Reading
from fuzzynose.codegen.trees.granules import Granules
from fuzzynose.codegen.trees.model import Trees
from fuzzynose.codegen.trees.tree import Clause, Split, Tree
from fuzzynose.files import write_folder
from fuzzynose.sim.bare import compile_bare, run_bare
from tests.support.c import WARNINGS, compile_c, run_c

_ANSWER = r"""
#include "model.h"
static void put(uint16_t word);
static void answer(const int16_t *features)
{
    static uint16_t scores[MODEL_CLASS_COUNT];
    static uint8_t memberships[MODEL_GRANULE_COUNT];
    put(model_classify(features));
    put(model_score(features, scores));
    for (unsigned i = 0; i < MODEL_CLASS_COUNT; i++) put(scores[i]);
    model_granulate(features, memberships);
    for (unsigned i = 0; i < MODEL_GRANULE_COUNT; i++) put(memberships[i]);
}
"""
_HOST_MAIN = r"""
#include <stdio.h>
static void put(uint16_t word) { fwrite(&word, 2, 1, stdout); }
int main(void)
{
    int16_t features[MODEL_FEATURE_COUNT];
    while (fread(features, sizeof features, 1, stdin)) answer(features);
    return 0;
}
"""
_BARE_MAIN = r"""
#include "bare.h"
static void put(uint16_t word) { bare_write((uint8_t)word); bare_write((uint8_t)(word >> 8)); }
int main(void)
{
    static int16_t features[MODEL_FEATURE_COUNT];
    for (;;) {
        for (unsigned i = 0; i < sizeof features; i++) ((uint8_t *)features)[i] = bare_read();
        answer(features);
    }
}
"""


def random_tree(rng, splits, features, classes, span):
    """Most of its splits can be reached. Unlike a fitted tree, it may also hold tests that decide nothing."""
    loose = [~int(vote) for vote in rng.integers(classes, size=splits + 1)]
    children = []
    for node in range(splits):
        children.append([loose.pop(rng.integers(len(loose))) for _ in range(2)])
        loose.append(node)
    made, known = [], {loose[0]: {}}
    for node in reversed(range(splits)):
        clauses, feature = known.pop(node), int(rng.integers(features))
        clause = clauses.get(feature, Clause(*span))
        ends = (clause.least, clause.most) if clause.least < clause.most and rng.random() < 0.97 else span
        low, high = sorted(rng.integers(*ends, size=2).tolist())
        low, high = rng.choice([(INT16_MIN, high), (low + 1, INT16_MAX), (low + 1, high + 1)]).tolist()
        made.append(Split(feature, low, high, *children[node], int(rng.integers(101))))
        for child, is_inside in zip(children[node], (True, False), strict=True):
            known[child] = {**clauses, feature: clause.after(made[-1], is_inside)}
    return Tree.of(loose[0], made[::-1])


def random_trees(seed, trees, splits, features, classes, span=(INT16_MIN, INT16_MAX)):
    rng = np.random.default_rng(seed)
    granules = []
    for _ in range(features):
        low = int(rng.choice([span[0], rng.integers(*span)]))
        high = min(low + int(2 ** rng.uniform(0, 17)) - 1, INT16_MAX)
        sigma = (high - low) * 2 ** rng.uniform(-12, -1)
        granules.append(Granules(low=low, mean=rng.uniform(low, high), high=high, sigma=sigma))
    forest = [random_tree(rng, splits, features, classes, span) for _ in range(trees)]
    return Trees(class_count=classes, granules=granules, trees=forest)


def program_around(classifier):
    features = range(classifier.feature_count)
    return Program(
        inputs=[Channel(name=f"x{feature}", low=0, high=1) for feature in features],
        signals=[Reading(input=feature) for feature in features],
        features=features,
        classes=[f"class {index:03}" for index in range(classifier.class_count)],
        classifier=classifier,
        confidence=Confidence(percents=(0,)),
    )


def python_answers(trees, rows):
    return np.column_stack([trees.classify(rows), *trees.score(rows), trees.granulate(rows)])


def build_bare(trees, optimize, target, folder, main=_ANSWER + _BARE_MAIN):
    library = render_library(program_around(trees), "model", optimize)
    write_folder(folder, {**library, "src/main.c": main})
    sources = [folder / "src" / "main.c", folder / "src" / "model_classifier.c"]
    return compile_bare(target, sources, folder / "main.elf", ["-Os", "-flto", "-std=c99", *WARNINGS])


def c_answers(trees, optimize, target, folder, rows):
    """`target` is "host", which runs under the sanitisers, or a simulated chip."""
    if target == "host":
        words = run_c(compile_c(program_around(trees), folder, _ANSWER + _HOST_MAIN, optimize), rows)
    else:
        output = run_bare(target, build_bare(trees, optimize, target, folder), rows.tobytes()).output
        words = np.frombuffer(output, np.uint16)
    return words.reshape(len(rows), -1)
