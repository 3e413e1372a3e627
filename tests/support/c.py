"""Builds a program's library with the host's compiler, under the sanitisers, and runs it."""

import re
import subprocess

import numpy as np

from fuzzynose.codegen.c.library import render_library
from fuzzynose.codegen.verdict import Trace
from fuzzynose.files import write_folder

WARNINGS = ["-Wall", "-Wextra", "-Wpedantic", "-Wshadow", "-Werror"]
SANITISERS = ["-fsanitize=address,undefined", "-fno-sanitize-recover=all"]

# Reads rows of int16, each led by a command: 0 step, 1 restart and step, 2 classify.
_MAIN = r"""
#include <stdio.h>
#include "model.h"
static void put(uint16_t word) { fwrite(&word, 2, 1, stdout); }
int main(void)
{
    model_state state;
    model_verdict verdict;
    int16_t command, reading[MODEL_INPUT_COUNT], features[MODEL_FEATURE_COUNT];
    model_init(&state);
    while (fread(&command, 2, 1, stdin)) {
        if (command == 2) {
            if (!fread(features, sizeof features, 1, stdin)) return 1;
            put(model_classify(features));
            continue;
        }
        if (!fread(reading, sizeof reading, 1, stdin)) return 1;
        if (command == 1) model_restart(&state);
        model_step(&state, reading, &verdict);
        put(verdict.status), put(verdict.cause), put(verdict.input), put(verdict.nearest);
        put(verdict.confidence), put(verdict.distance);
        fwrite(state.features, 2, MODEL_FEATURE_COUNT, stdout);
        fwrite(state.scores, 2, MODEL_CLASS_COUNT, stdout);
    }
    return 0;
}
"""


def compile_c(program, folder, main, optimize="speed"):
    """An executable of the library, named `model`, and the C source `main`."""
    write_folder(folder, {**render_library(program, "model", optimize), "src/main.c": main})
    sources = sorted((folder / "src").glob("*.c"))
    subprocess.run(["gcc", "-std=c99", *WARNINGS, *SANITISERS, *sources, "-o", folder / "run"], check=True)
    return folder / "run"


def run_c(executable, words):
    """Int16 words in, uint16 words out."""
    done = subprocess.run(
        [executable],
        input=np.asarray(words, np.int16).tobytes(),
        stdout=subprocess.PIPE,
        check=True,
        env={"ASAN_OPTIONS": "detect_leaks=0"},
    )
    return np.frombuffer(done.stdout, np.uint16)


def c_table(source, name):
    """The integers in the initialiser of the array `name`."""
    return [
        int(value) for value in re.search(rf"{name}\[\] MODEL_FLASH = {{(.*?)}}", source, re.S)[1].split(",")
    ]


class HostLibrary:
    def __init__(self, program, folder, optimize="speed"):
        self.program = program
        self.executable = compile_c(program, folder, _MAIN, optimize)

    def classify(self, features):
        return run_c(self.executable, np.column_stack([np.full(len(features), 2), features]))

    def step(self, readings, starts=None):
        starts = np.zeros(len(readings)) if starts is None else starts
        words = run_c(self.executable, np.column_stack([starts, readings])).reshape(len(readings), -1)
        features, scores = np.split(words[:, 6:], [len(self.program.features)], axis=1)
        return Trace(*words[:, :6].T, features.astype(np.int16), scores)


def assert_same(actual, expected):
    for name, values in expected.outputs().items():
        np.testing.assert_array_equal(actual.outputs()[name], values, err_msg=name)
