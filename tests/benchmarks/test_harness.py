from dataclasses import replace

import numpy as np
import pytest

from benchmarks import datasets
from benchmarks.case import Case, Entry, Peer, Target
from benchmarks.measure import measure
from benchmarks.results import run_case
from benchmarks.stored import FOLDER, Models
from fuzzynose.errors import InputError
from fuzzynose.estimators.trees.fgdt import FGDTClassifier

ROWS = np.arange(4, dtype=np.int16)[:, None]


def nops(name, count, expected=0):
    include = f'static uint8_t wait(void) {{ __asm__ volatile(".rept {count}\\nnop\\n.endr"); return 0; }}'
    return Entry(name, {}, include, "wait()", ROWS, np.full(4, expected))


def test_costs_are_exact():
    avr, rv32 = (measure(nops("ten", 10), target) for target in ("mega", "rv32"))
    assert (avr.cycles, avr.worst_cycles, avr.flash, avr.ram, avr.stack, avr.agreement) == (
        10,
        10,
        20,
        0,
        0,
        1,
    )
    assert rv32.cycles == 10


def test_a_peer_that_overfills_the_ram_is_reported_and_not_run():
    entry = replace(nops("large", 0), include="volatile uint8_t data[9000];", call="data[*row]", exact=False)
    assert measure(entry, "mega") is None


def test_the_check_notices_a_rise_a_miss_and_a_wrong_answer():
    def result(count, expected=0):
        entries = [nops("ours", count, expected), replace(nops("peer", 40), exact=False, rv32=False)]
        return run_case(Case("", entries, [Target("ours", "cycles", 1 / 4, "peer")]))

    before = result(9)
    assert not list(before.faults(before))
    assert not list(result(8).faults(before))
    assert "ours: cycles on avr rose from 9.0 to 10.0" in result(10).faults(before)
    assert list(result(11).faults(None)) == ["ours: cycles is 0.275 of peer's, over 0.25"]
    assert "ours: agrees with Python on 0.0% of the rows on avr" in result(9, expected=1).faults(before)


def test_the_check_takes_a_peer_from_the_baseline():
    def case(count, peer):
        return Case("", [nops("ours", count), Peer("peer", peer)], [Target("ours", "cycles", 1 / 4, "peer")])

    before = run_case(case(9, lambda name: replace(nops(name, 40), exact=False, rv32=False)))
    checked = run_case(case(11, pytest.fail), before)
    assert list(checked.faults(None)) == ["ours: cycles is 0.275 of peer's, over 0.25"]


def test_stored_models_are_not_fitted_again(tmp_path):
    table = datasets.Table("", ROWS, np.array([0, 0, 1, 1], np.int16))
    fresh = Models("trees", refit=True, folder=tmp_path)
    program = fresh.program("tree", lambda: table.program(FGDTClassifier()))
    fresh.save()
    stored = Models("trees", refit=False, folder=tmp_path)
    assert stored.program("tree", pytest.fail).fingerprint == program.fingerprint
    with pytest.raises(InputError, match="--only trees"):
        stored.program("forest", pytest.fail)


@pytest.mark.parametrize("module", ["lamda", "step", "trees"])
def test_the_committed_models_still_load(module):
    assert (FOLDER / f"{module}.json.xz").exists()
    Models(module, refit=False)
