import pytest

from fuzzynose.report.drawing import Ruler


@pytest.mark.parametrize(
    ("ruler", "values"),
    [
        (Ruler(0, 1, 0, 325), [0, 0.2, 0.4, 0.6, 0.8, 1]),
        (Ruler(-130, 870, 200, 0), [0, 500]),
        (Ruler(0.1, 0.3, 0, 130), [0.1, 0.2, 0.3]),
        (Ruler(11, 19, 0, 100), [12, 14, 16, 18]),
        (Ruler(3, 3, 0, 100), [3]),
        (Ruler(5, 20_000, 0, 325, logarithmic=True), [10, 100, 1000, 10_000]),
        (Ruler(1, 1e9, 0, 200, logarithmic=True), [1, 1e2, 1e4, 1e6, 1e8]),
    ],
)
def test_ticks_are_round_and_at_least_two(ruler, values):
    assert [value for value, _ in ruler.ticks] == pytest.approx(values)
