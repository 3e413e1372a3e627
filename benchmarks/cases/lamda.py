"""LAMDA with the paper's min-max connective, beside the same formulas in plain floating-point C."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from string import Template

import numpy as np
from numpy.typing import NDArray

from benchmarks import datasets
from benchmarks.case import Case, Entry, Peer, Target, library_entry, library_sources
from benchmarks.datasets import Table
from benchmarks.stored import Models
from fuzzynose.codegen.integers import Int16Array
from fuzzynose.codegen.lamda.adequacy import MIN_RHO, MIN_WIDTH
from fuzzynose.codegen.lamda.model import Lamda
from fuzzynose.codegen.lamda.tally import NumericPrototypes
from fuzzynose.codegen.program import Program
from fuzzynose.estimators.lamda.classifier import LAMDAClassifier

_TIMED_ROWS = 100  # floating point is slow to simulate
_WINDOW = 5  # rows whose least and greatest values make a sample's interval

_FLOAT_C = Template("""
#include <avr/pgmspace.h>
#include <math.h>
#include <stdint.h>
enum { TERMS = $terms, CLASSES = $classes, ENDS = $ends };
static const float lows[] PROGMEM = {$lows}, spans[] PROGMEM = {$spans}, usual_widths[] PROGMEM = {$usual};
static const float centres[] PROGMEM = {$centres}, widths[] PROGMEM = {$widths};

static float normalised(int16_t value, uint8_t term)
{
    float x = (value - pgm_read_float(&lows[term])) / pgm_read_float(&spans[term]);
    return x < 0 ? 0 : x > 1 ? 1 : x;
}

static inline float binomial(float x, float w, float rho, float s)
{
    return powf(rho, x) * powf(1 - rho, 1 - x);
}

static inline float gaussian(float x, float w, float rho, float s)
{
    return expf(-(x - rho) * (x - rho) / (2 * s * s));
}

static inline float triangular(float x, float w, float rho, float s)
{
    float d = fabsf(x - rho), sum = w + s, excess = fabsf(w - s), common = 0;
    if (d < sum) common = (sum - d) * (sum - d) / (2 * sum);
    if (d < excess) common -= (excess - d) * (excess - d) / (2 * excess);
    return (common / (sum - common) + 1 - d) / 2;
}

static uint8_t float_classify(const int16_t *row)
{
    float x[TERMS], w[TERMS], best = -1;
    uint8_t nearest = 0;
    for (uint8_t t = 0; t < TERMS; t++) {
        x[t] = normalised(row[ENDS * t], t);
        w[t] = pgm_read_float(&usual_widths[t]);
        if (ENDS == 2) {
            float upper = normalised(row[2 * t + 1], t);
            w[t] = fmaxf((upper - x[t]) / 2, $min_width);
            x[t] = (upper + x[t]) / 2;
        }
    }
    for (uint8_t c = 0; c < CLASSES; c++) {
        float least = 1, most = 0;
        for (uint8_t t = 0; t < TERMS; t++) {
            unsigned at = c * TERMS + t;
            float m = $adequacy(x[t], w[t], pgm_read_float(&centres[at]), pgm_read_float(&widths[at]));
            if (m < least) least = m;
            if (m > most) most = m;
        }
        float adequacy = $exigency * least + (1 - $exigency) * most;
        if (adequacy > best) best = adequacy, nearest = c;
    }
    return nearest;
}
""")


def cases(data: Path, models: Models) -> Iterator[Case]:
    yield _case(datasets.huerta(data), models, with_sizes=True)
    for table in datasets.smellnet(data), datasets.coffee(data), datasets.three_places(data):
        yield _case(table, models, with_sizes=False)


def _case(table: Table, models: Models, with_sizes: bool) -> Case:
    pairs = [(2 * column, 2 * column + 1) for column in range(table.rows.shape[1])]
    entries: list[Entry | Peer] = []
    programs, extras, targets = [], [], []
    for kind, estimator, training, speed_up in (
        ("triangles as wide as the noise", LAMDAClassifier(sigma="steps"), table, 20),
        ("triangles as wide as a class", LAMDAClassifier(), table, 20),
        ("a width with each sample", LAMDAClassifier(pairs=pairs), _as_intervals(table), 8),
        ("binomial", LAMDAClassifier("binomial"), table, 100),
        ("Gaussian", LAMDAClassifier("gaussian"), table, 20),
    ):
        program = models.program(f"{kind}, {table.name}", partial(training.program, estimator))
        programs.append(program)
        rows = _timed(training)
        ours, peer = f"{kind}: fuzzynose speed", f"{kind}: plain float C"
        entries.append(library_entry(ours, program, "speed", rows))
        entries.append(Peer(peer, partial(_float_entry, estimator, training)))
        targets.append(Target(ours, "cycles", 1 / speed_up, peer))
        if with_sizes:
            with_slots = program.classifier.model_copy(update={"lesson_slots": 4})
            teachable = program.model_copy(update={"classifier": with_slots})
            extras.append(library_entry(f"{kind}: fuzzynose size", program, "size", rows))
            extras.append(library_entry(f"{kind}: fuzzynose size, teachable", teachable, "size", rows))
    entries.append(_widths_as_an_argument(programs[0], table))
    targets.append(Target(entries[-1].name, "cycles", 1 / 8, "a width with each sample: plain float C"))
    return Case(f"LAMDA, {table.name}", entries, targets, lambda: extras)


def _timed(table: Table) -> Int16Array:
    return table.sample[:: len(table.sample) // _TIMED_ROWS]


def _as_intervals(table: Table) -> Table:
    windows = np.lib.stride_tricks.sliding_window_view(table.rows, _WINDOW, axis=0)
    ends = np.stack([windows.min(axis=2), windows.max(axis=2)], axis=2)
    return replace(table, rows=ends.reshape(len(ends), -1), labels=table.labels[_WINDOW - 1 :])


def _widths_as_an_argument(program: Program, table: Table) -> Entry:
    """A row is the intervals' middles and then their half-widths."""
    sample = _timed(_as_intervals(table))
    lows, highs = sample[:, ::2], sample[:, 1::2]
    half_widths = (highs - lows) // 2
    assert isinstance(program.classifier, Lamda)
    return Entry(
        "a width with each sample: fuzzynose, as an argument",
        library_sources(program, "speed"),
        "model.h",
        "model_classify_intervals(row, (const uint16_t *)row + MODEL_FEATURE_COUNT, 0)",
        np.hstack([lows + half_widths, half_widths]),
        program.classifier.classify(lows + half_widths, half_widths),
    )


def _float_entry(unfitted: LAMDAClassifier, table: Table, name: str) -> Entry:
    estimator, rows = table.fit(unfitted), _timed(table)
    terms = [each for each in estimator.prototypes_.values() if isinstance(each, NumericPrototypes)]

    def floats(values: NDArray[np.float64] | list[float]) -> str:
        return ", ".join(f"{value:.8e}f" for value in np.ravel(values))

    source = _FLOAT_C.substitute(
        terms=len(terms),
        classes=len(estimator.classes_),
        ends=rows.shape[1] // len(terms),
        lows=floats([term.low for term in terms]),
        spans=floats([term.span for term in terms]),
        usual=floats([term.width for term in terms]),
        centres=floats(np.column_stack([term.centres[:-1].clip(MIN_RHO, 1 - MIN_RHO) for term in terms])),
        widths=floats(np.column_stack([term.widths[:-1] for term in terms])),
        min_width=floats([MIN_WIDTH]),
        adequacy=terms[0].adequacy,
        exigency=floats([estimator.exigency]),
    )
    return Entry(
        name, {}, source, "float_classify(row)", rows, estimator.predict(rows), exact=False, rv32=False
    )
