"""python -m benchmarks.fitting: the processor time of fitting and running trees on this PC."""

import time
from collections.abc import Callable
from typing import Annotated, TypeVar

import typer
from sklearn.tree import DecisionTreeClassifier

from benchmarks.datasets import DEFAULT_FOLDER, DataFolder, huerta_dense
from fuzzynose.codegen.integers import Scale
from fuzzynose.estimators.trees.fgdt import FGDTClassifier
from fuzzynose.estimators.trees.granulator import FuzzyGranulator

T = TypeVar("T")


def timed(title: str, work: Callable[[], T]) -> T:
    start = time.process_time()
    result = work()
    print(f"{time.process_time() - start:8.3f} s  {title}", flush=True)
    return result


def main(
    fold: Annotated[int, typer.Option(min=10, help="Rows for each of Huerta's.")] = 223,
    peer: Annotated[bool, typer.Option(help="Time scikit-learn too.")] = True,
    data: DataFolder = DEFAULT_FOLDER,
) -> None:
    dense, scale = huerta_dense(data, fold), Scale(per_unit=100)
    values, labels, scales = dense.values, dense.labels, [scale] * len(dense.columns)
    print(f"{len(labels):,} rows of {len(scales)} sensors")
    # The first call of compiled code loads it, or builds it once for good.
    small = FGDTClassifier().fit(values[:: fold // 10], labels[:: fold // 10])
    small.lower(scales).classify(scale.encode(values[:1]))

    fitted = timed("FGDTClassifier().fit", lambda: FGDTClassifier().fit(values, labels))
    trees = timed(f"lowering its {fitted.n_leaves_} leaves", lambda: fitted.lower(scales))
    rows = scale.encode(values)
    timed("the integer tree on every row", lambda: trees.classify(rows))
    if peer:
        tree = DecisionTreeClassifier(criterion="entropy")
        timed(
            "granulating, then scikit-learn's tree",
            lambda: tree.fit(FuzzyGranulator().fit_transform(values), labels),
        )
        print(f"scikit-learn's tree has {tree.get_n_leaves()} leaves")


if __name__ == "__main__":
    typer.run(main)
