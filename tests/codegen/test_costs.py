from fuzzynose.codegen.c.library import library_usage
from fuzzynose.codegen.costs import COSTS
from fuzzynose.codegen.signals import AnySignal
from fuzzynose.rig.boards import BOARDS
from fuzzynose.rig.parts import PARTS
from tests import fit_costs
from tests.support.programs import KINDS, random_program


def test_every_part_chip_signal_and_classifier_is_in_the_table():
    """If not, run `python -m tests.fit_costs --write`."""
    programs = [random_program(seed, KINDS[seed % 3]) for seed in range(60)]
    assert {type(signal) for each in programs for signal in each.signals} == set(AnySignal.__args__)
    used = {f"part {part.name}" for part in PARTS}.union(*(board.base_usage for board in BOARDS.values()))
    used = used.union(*(library_usage(each, layout) for each in programs for layout in ("speed", "size")))
    assert used <= COSTS.keys()


def test_the_fit_finds_the_costs_of_builds_that_are_their_sum():
    samples = [
        fit_costs.Sample(fit_costs.Usage(flash=7, ram=3, a=a, b=b), 7 + 100 * a + 30 * b, 3 + 2 * b)
        for a, b in ((1, 0), (1, 2), (3, 1))
    ]
    assert fit_costs.fit(samples) == {"a": [100, 0], "b": [30, 2]}


def test_each_kind_of_build_can_be_measured():
    for make in fit_costs.BUILDS:
        sample = fit_costs.measure(make, 0)
        assert 0.8 < fit_costs.Footprint.of(sample.usage).flash_bytes / sample.flash < 1.25
