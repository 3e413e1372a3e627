"""NAME_step against the interpreter, on programs of every kind with extreme inputs."""

import os

import numpy as np
import pytest

from fuzzynose.codegen.interpreter import Interpreter
from fuzzynose.link.board import connect
from fuzzynose.link.verify import verify
from tests.support.c import HostLibrary, assert_same
from tests.support.programs import KINDS, hard_stream, random_program

# For the long run in docs/guarantees.md.
PROGRAMS = int(os.environ.get("FUZZYNOSE_STRESS_PROGRAMS", "24"))
ROWS = int(os.environ.get("FUZZYNOSE_STRESS_ROWS", "4000"))


@pytest.mark.parametrize("seed", range(PROGRAMS))
def test_c_gives_every_output_that_python_gives(seed, tmp_path):
    program = random_program(seed, KINDS[seed % 3])
    library = HostLibrary(program, tmp_path, ("speed", "size")[seed // 3 % 2])
    readings, starts = hard_stream(program, seed, ROWS)
    assert_same(library.step(readings, starts), Interpreter(program).run(readings, starts))
    features = program.classifier.edge_cases(np.random.default_rng(seed))
    np.testing.assert_array_equal(library.classify(features), program.classifier.classify(features))


@pytest.mark.parametrize("seed", range(9))
def test_the_interpreter_carries_its_state_between_calls(seed):
    program = random_program(seed, KINDS[seed % 3])
    readings, starts = hard_stream(program, seed, 300)
    whole = Interpreter(program).run(readings, starts)
    interpreter = Interpreter(program)
    for first in range(0, len(readings), 7):
        part = slice(first, first + 7)
        assert_same(interpreter.run(readings[part], starts[part]), whole[part])


@pytest.mark.parametrize("seed", range(PROGRAMS // 4))
def test_an_avr_with_its_16_bit_int_agrees_too(seed):
    program = random_program(seed, KINDS[seed % 3])
    with connect("sim:mega", program, optimize=("speed", "size")[seed // 3 % 2]) as board:
        assert verify(board, program, *hard_stream(program, seed, 300)).mismatches == []
