"""LAMDA works on the logarithm of a logarithmic input, while its options stay in the user's units."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fuzzynose.codegen.integers import MISSING, Int16Array, Scale
from fuzzynose.codegen.lamda.adequacy import Floats
from fuzzynose.codegen.logarithm import DECADE
from fuzzynose.codegen.program import encode
from fuzzynose.data.dataset import Dataset
from fuzzynose.estimators.lamda.columns import by_column
from fuzzynose.model.channels import fit_channels


def straight_values(scales: Sequence[Scale], table: Int16Array, labels: NDArray[Any]) -> Floats:
    """Rows x features, as the estimator is to learn them."""
    columns = zip(scales, without_spikes(scales, table, labels).T, strict=True)
    return np.column_stack([scale.straight.decode(column) for scale, column in columns])


def without_spikes(scales: Sequence[Scale], table: Int16Array, labels: NDArray[Any]) -> Int16Array:
    """MISSING for outliers: logarithmic readings with an empty decade between them and their class."""
    kept = np.where([scale.logarithmic for scale in scales], np.int16(MISSING), table)
    for place, readings in enumerate(table.T):
        for label in np.unique(labels[readings >= 0]) if scales[place].logarithmic else ():
            rows = np.flatnonzero((labels == label) & (readings >= 0))
            rows = rows[np.argsort(readings[rows])]
            most = max(np.split(rows, np.flatnonzero(np.diff(readings[rows]) > DECADE) + 1), key=len)
            kept[most, place] = readings[most]
    return kept


def straight_parameters(
    parameters: Mapping[str, Any], scales: Sequence[Scale], table: Int16Array
) -> dict[str, Any]:
    """The estimator's parameters for `straight_values`. A width is taken to be that at the median reading."""
    logarithmic = {place: scale for place, scale in enumerate(scales) if scale.logarithmic}
    names, changed = [str(place) for place in range(len(scales))], dict(parameters)
    for name in ("sigma", "confidence_interval", "similarity") if logarithmic else ():
        changed[name] = given = by_column(parameters.get(name), names, name)
        for place in given.keys() & logarithmic.keys():
            scale, own = scales[place], given[place]
            if name == "similarity":
                given[place] = {tuple(scale.straight.decode(scale.encode(pair))): own[pair] for pair in own}
            elif not isinstance(own, str) and len(readings := table[table[:, place] >= 0, place]):
                median = float(scale.decode(np.quantile(readings, 0.5, method="lower")))
                given[place] = own * scale.steps_per_unit(median) / scale.straight.per_unit
    return changed


def as_trained(dataset: Dataset, parameters: Mapping[str, Any]) -> tuple[Floats, dict[str, Any]]:
    """The values and parameters as `train` would give them to LAMDA, with NaN for a marker or a spike."""
    inputs = fit_channels(dataset.columns, dataset.values, labels=dataset.labels)
    values, readings = dataset.values.copy(), encode(inputs, dataset.values)
    for place, channel in enumerate(inputs):
        if channel.scale.logarithmic:
            readings[channel.is_railed(readings[:, place]), place] = MISSING
            values[:, place] = straight_values([channel.scale], readings[:, [place]], dataset.labels)[:, 0]
    return values, straight_parameters(parameters, [channel.scale for channel in inputs], readings)
