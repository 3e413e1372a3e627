import numpy as np
import pytest

from fuzzynose import FGDTClassifier, FuzzyForestClassifier
from fuzzynose.codegen.costs import Footprint
from fuzzynose.codegen.integers import Scale
from fuzzynose.project.image import sizes
from fuzzynose.sim.bare import run_bare
from tests.support.trees import build_bare

# Each function is called out of line, as the firmware does.
MAIN = """
#include "bare.h"
#include "model.h"
static int16_t features[MODEL_FEATURE_COUNT];
static uint16_t scores[MODEL_CLASS_COUNT + 2];
static uint8_t (*volatile classify)(const int16_t *) = %s;
static uint8_t (*volatile score)(const int16_t *, uint16_t *) = %s;
static void (*volatile granulate)(uint8_t, int16_t, uint8_t *) = %s;
int main(void)
{
    bare_write(classify(features));
    bare_write(score(features, scores));
    granulate(0, 0, (uint8_t *)scores);
    return 0;
}
"""


def fitted(trees, leaves, features, classes, spread):
    rng = np.random.default_rng(leaves)
    labels = np.arange(3000) % classes
    rows = np.rint(
        spread * (5 + rng.normal(size=(classes, features))[labels] / 3 + rng.normal(size=(3000, features)))
    )
    estimator = (
        FGDTClassifier(leaves) if trees == 1 else FuzzyForestClassifier(trees, leaves, bands=classes != 3)
    )
    return estimator.set_params(random_state=0).fit(rows, labels).lower([Scale()] * features)


def measured(trees, optimize, folder):
    """Flash, static RAM and stack."""
    full = build_bare(
        trees, optimize, "mega", folder, MAIN % ("model_classify", "model_score", "model_granulate_feature")
    )
    size, stack = sizes(full), run_bare("mega", full).stack_bytes
    empty = sizes(build_bare(trees, optimize, "mega", folder, MAIN % (0, 0, 0)))
    return size.flash_bytes - empty.flash_bytes, size.ram_bytes - empty.ram_bytes, stack


@pytest.mark.parametrize("optimize", ["speed", "size"])
@pytest.mark.parametrize(
    "shape",
    [
        (1, 4, 2, 2, 50),
        (1, 128, 8, 3, 2000),
        (1, 600, 6, 50, 100),
        (1, 100, 60, 8, 1000),
        (4, 8, 4, 3, 20),
        (16, 64, 100, 3, 1000),
        (16, 128, 20, 50, 1000),
        (48, 16, 40, 8, 1000),
    ],
    ids=str,
)
def test_estimates_follow_the_compiler(shape, optimize, tmp_path):
    trees = fitted(*shape)
    plan = Footprint.of(trees.plan(optimize).usage)
    flash, ram, stack = measured(trees, optimize, tmp_path)
    assert plan.flash_bytes == pytest.approx(flash, rel=0.1)
    assert ram == 0
    assert stack <= plan.stack_bytes <= stack + 32
