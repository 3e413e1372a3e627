"""Random LAMDA models, and their C on the host or on a simulated AVR."""

import numpy as np

from fuzzynose import LAMDAClassifier
from fuzzynose.codegen.c.library import render_library
from fuzzynose.codegen.integers import Scale
from fuzzynose.files import write_folder
from fuzzynose.project.image import sizes
from fuzzynose.sim.bare import compile_bare, run_bare
from tests.support.c import WARNINGS, compile_c, run_c
from tests.support.trees import program_around

KINDS = ("binomial", "gaussian", "crisp", "triangular", "qualitative", "crisp pair", "triangular pair")
# Centre and half-width of two intervals; the triangles' intersection; the triangular and crisp adequacies.
INTERVAL_VECTORS = [
    ((0.5, 0.2), (0.5, 0.2), 0.2, 1, 1),
    ((0.4, 0.2), (0.5, 0.2), 0.1125, 0.645652, 0.8),
    ((0.3, 0.2), (0.6, 0.3), 0.04, 0.393478, 0.625),
    ((0.5, 0.1), (0.5, 0.3), 0.1, 0.666667, 0.666667),
    ((0.4, 0.1), (0.5, 0.3), 0.0875, 0.59, 0.666667),
    ((0.3, 0.1), (0.5, 0.3), 0.05, 0.471429, 0.666667),
    ((0.2, 0.1), (0.8, 0.2), 0, 0.2, 0.35),
    ((0.4, 0), (0.5, 0.3), 0, 0.45, 0.5),
    ((0.5, 0), (0.5, 0), 0, 1, 1),
]
CLASSIFY, SCORE, INTERVALS, TEACH = range(4)

_HOST_PORT = r"""
#include <stdio.h>
#include <stdlib.h>
static int bare_read(void) { int byte = getchar(); if (byte == EOF) exit(0); return byte; }
#define bare_write putchar
"""
# Reads a command, a label, features and half-widths. Answers with the words that CLamda unpacks.
_MAIN = r"""
#include "model.h"
static uint16_t get(void) { unsigned low = bare_read(); return (uint16_t)(low + 256u * bare_read()); }
static void put(uint16_t word) { bare_write((uint8_t)word); bare_write((uint8_t)(word >> 8)); }
static model_lessons lessons;
static int16_t row[MODEL_FEATURE_COUNT];
static uint16_t widths[MODEL_FEATURE_COUNT], scores[MODEL_CLASS_CAPACITY];
int main(void)
{
    for (;;) {
        uint16_t command = get(), label = get(), i;
        for (i = 0; i < MODEL_FEATURE_COUNT; i++) row[i] = (int16_t)get();
        for (i = 0; i < MODEL_FEATURE_COUNT; i++) widths[i] = get();
        if (command == 0) put(model_classify(row));
        if (command == 1) put(model_score(row, &lessons, scores));
#ifdef TAKES_WIDTHS
        if (command == 2) put(model_classify_intervals(row, widths, 0));
        if (command == 2) model_classify_intervals(row, widths, scores);
#endif
        for (i = 0; (command == 1 || command == 2) && i < model_class_count(&lessons); i++) put(scores[i]);
        if (command == 3) {
            put(model_teach(&lessons, (uint8_t)label, row));
            const int16_t *centre = model_taught_centre(&lessons, (uint8_t)label);
            for (i = 0; centre && i < MODEL_FEATURE_COUNT; i++) put((uint16_t)centre[i]);
            for (i = 0; i < sizeof lessons; i++) bare_write(((const uint8_t *)&lessons)[i]);
        }
    }
}
"""


def integrated_intersection(distance, width, other_width):
    """The area under both of two triangles, by the trapezoid rule."""
    x = np.linspace(-width, width, 20001)
    return np.trapezoid(np.minimum(1 - abs(x) / width, 1 - abs(x - distance) / other_width).clip(0), x)


def draw(rng, kinds, classes=3, rows=60, **parameters):
    """A fitted estimator, its integer model, the scales, and rows of integers like the training rows."""
    labels = np.arange(rows) % classes
    columns, adequacies, pairs, scales = [], [], [], []
    for kind in kinds:
        if kind == "qualitative":
            values, scale = [(labels + rng.integers(0, 3, rows)) % 5 * 3.0], Scale()
        else:
            spread = rng.choice([0.003, 0.05, 0.3])
            values = [rng.random(classes)[labels] + rng.normal(0, spread, rows)]
            scale = Scale(per_unit=rng.choice([7.3, 100, 1000, 20000]), offset=rng.uniform(-0.2, 1.2))
        if kind.endswith("pair"):
            values.append(values[0] + rng.random(rows) * rng.choice([0.01, 0.2, 1]))
            pairs.append((len(columns), len(columns) + 1))
        columns += values
        scales += [scale] * len(values)
        adequacies += [kind.split()[0]] * len(values)
    X = np.column_stack(columns)
    X[classes:][rng.random(X[classes:].shape) < 0.03] = np.nan
    estimator = LAMDAClassifier(adequacies, pairs=pairs, **parameters).fit(X, labels)
    integers = np.column_stack([scale.encode(column) for scale, column in zip(scales, X.T, strict=True)])
    return estimator, estimator.lower(scales), scales, integers


def decode(scales, integers):
    return np.column_stack([scale.decode(column) for scale, column in zip(scales, integers.T, strict=True)])


def with_slots(model, slots):
    return model.model_copy(update={"lesson_slots": slots})


_CALLER = """
#include "bare.h"
#include "model.h"
static model_lessons lessons;
static int16_t row[MODEL_FEATURE_COUNT];
static uint16_t scores[MODEL_CLASS_CAPACITY];
int main(void)
{
    int16_t *volatile features = row;
    uint16_t *volatile results = scores;
    model_lessons *volatile taught = &lessons;
    for (;;) {
        uint8_t label = bare_read();
        for (unsigned i = 0; i < sizeof row; i++) ((uint8_t *)features)[i] = bare_read();
        bare_write(%s);
    }
}
"""
_CALLS = (
    "model_teach(taught, label, features) + model_classify(features) + model_score(features, taught, results)"
    " + model_class_count(taught) + !model_taught_centre(taught, label)"
)


def avr_footprint(model, optimize, folder, rows):
    """The flash and the stack that the calls of a firmware add to an AVR program."""
    write_folder(folder, render_library(program_around(model), "model", optimize))
    given = b"".join(bytes([model.class_count]) + row.tobytes() for row in rows)
    figures = []
    for calls in _CALLS, "label + !results + !taught":
        (folder / "src/caller.c").write_text(_CALLER % calls)
        sources = [folder / "src/caller.c", folder / "src/model_classifier.c"]
        elf = compile_bare("mega", sources, folder / "run.elf", flags=("-Os", "-flto"))
        figures.append((sizes(elf).flash_bytes, run_bare("mega", elf, given).stack_bytes))
    return np.subtract(*figures)


class CLamda:
    """Each call starts with no lessons."""

    def __init__(self, model, folder, optimize="speed", target="host"):
        self.model, self.target = model, target
        main = "#define TAKES_WIDTHS\n" * model.takes_widths + _MAIN
        if target == "host":
            self.executable = compile_c(program_around(model), folder, _HOST_PORT + main, optimize)
            return
        files = render_library(program_around(model), "model", optimize)
        write_folder(folder, {**files, "src/main.c": '#include "bare.h"\n' + main})
        self.executable = folder / "run.elf"
        sources = [folder / "src/main.c", folder / "src/model_classifier.c"]
        compile_bare(target, sources, self.executable, flags=("-Os", "-flto", *WARNINGS))

    def run(self, *batches):
        """A batch is (command, rows), and then labels for TEACH or half-widths for INTERVALS."""
        blocks = []
        for command, rows, *extra in batches:
            block = np.zeros((len(rows), 2 + 2 * rows.shape[1]), np.int64)
            block[:, 0], block[:, 2 : 2 + rows.shape[1]] = command, rows
            if extra:
                block[:, 1 if command == TEACH else slice(2 + rows.shape[1], None)] = extra[0]
            blocks.append(block)
        words = np.concatenate(blocks).astype(np.int16)
        if self.target == "host":
            return run_c(self.executable, words)
        return np.frombuffer(run_bare(self.target, self.executable, words.tobytes()).output, np.uint16)

    def score(self, rows, half_widths=None):
        batch = (SCORE, rows) if half_widths is None else (INTERVALS, rows, half_widths)
        words = self.run(batch).reshape(len(rows), -1)
        return words[:, 0], words[:, 1:]
