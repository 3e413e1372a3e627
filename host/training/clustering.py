"""Groups a Dataset's rows without their labels."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from fuzzynose.data.dataset import Column, Dataset
from fuzzynose.errors import InputError
from fuzzynose.estimators.lamda.clusterer import NO_CLUSTER, LAMDAClusterer


@dataclass(frozen=True)
class Clusters:
    labels: NDArray[np.intp]  # for each row, in the files' order; NO_CLUSTER if it has no values
    sizes: list[int]
    centres: list[
        dict[str, float | str | None]
    ]  # the mean of its rows, by column; the estimator's own centre is biased

    def csv(self) -> Iterator[str]:
        yield "row,cluster\n"
        for row, label in enumerate(self.labels.tolist(), 1):
            yield f"{row},{'' if label == NO_CLUSTER else label}\n"


def find_clusters(dataset: Dataset, clusterer: LAMDAClusterer) -> Clusters:
    qualitative = [place for place, column in enumerate(dataset.columns) if column.categories]
    labels = clusterer.set_params(qualitative=qualitative).fit(dataset.values).labels_
    if not len(clusterer.cluster_centers_):
        raise InputError(
            "No column varies, so there is nothing to cluster. Check --columns with `fuzzynose inspect`."
        )
    sizes = np.bincount(labels[labels != NO_CLUSTER]).tolist()
    return Clusters(
        labels if dataset.file_order is None else labels[dataset.file_order],
        sizes,
        [
            {
                column.name: _usual(column, values)
                for column, values in zip(dataset.columns, dataset.values[labels == label].T, strict=True)
            }
            for label in range(len(sizes))
        ],
    )


def _usual(column: Column, values: NDArray[np.float64]) -> float | str | None:
    """The mean, or the commonest category."""
    values = values[~np.isnan(values)]
    if not len(values):
        return None
    if column.categories:
        return column.categories[np.bincount(values.astype(np.intp)).argmax()]
    return float(f"{values.mean():.6g}")
