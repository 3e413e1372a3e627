"""What a simulated board's sensors smell: a recording, or the modelled array."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from fuzzynose.data.dataset import Column, Dataset
from fuzzynose.data.units import conversion
from fuzzynose.errors import InputError
from fuzzynose.rig.circuit import millivolts_for, millivolts_for_ohms, readable_ohms
from fuzzynose.rig.model import Rig, RigChannel
from fuzzynose.rig.units import LOG_RATIO, OHM
from fuzzynose.sim.board import Feed
from fuzzynose.sim.mox import SENSORS, MoxArray
from fuzzynose.sim.parts import Stimulus, simulated_channels


def _gas_channels(rig: Rig) -> list[RigChannel]:
    """The analog channels, and those of digital sensors that give a resistance."""
    simulated = simulated_channels(rig).values()
    return [each for each in simulated if each.is_analog or each.part.quantity(each).unit == OHM]


def resistances(rig: Rig, kohm: ArrayLike) -> Stimulus:
    """For the rig's gas sensors in order. Past the last resistance, they repeat."""
    channels = _gas_channels(rig)
    values = 1000 * np.resize(np.asarray(kohm), len(channels))
    return {
        each.name: millivolts_for_ohms(each, ohms) if each.is_analog else ohms
        for each, ohms in zip(channels, values, strict=True)
    }


def array_for(rig: Rig, seed: int = 0) -> MoxArray:
    """Typical sensors, or ones of less resistance where the rig's circuit could not read those."""
    channels = _gas_channels(rig)
    units = np.ones(min(len(SENSORS), max(1, len(channels))))
    for number, channel in enumerate(channels):
        index = number % len(units)
        half_of_most_kohm = readable_ohms(rig, channel)[1] / 2000 if channel.is_analog else 0
        if half_of_most_kohm:
            units[index] = min(units[index], half_of_most_kohm / SENSORS[index].clean_kohm)
    return MoxArray(len(units), seed, units)


def smelling(rig: Rig, array: MoxArray) -> Feed:
    """The array, moved on by one period for each sweep. Its `expose` may be called at any time."""
    return lambda _: resistances(rig, array.step(rig.period_ms / 1000))


def reference_air(rig: Rig) -> Feed:
    """The air in which a played log ratio is zero."""
    return lambda _: {
        channel.name: _stimulus(rig, channel, 0.0, LOG_RATIO) or 0.0
        for channel in _gas_channels(rig)
        if channel.measure == "log-ratio"
    }


def playing(rig: Rig, dataset: Dataset) -> Feed:
    """The rows in turn, in a loop. A missing value is an unplugged sensor."""
    wiring = wire_columns(rig, dataset.columns)

    def feed(sweep: int) -> Stimulus:
        row = dataset.values[sweep % len(dataset.values)]
        return {
            channel.name: _stimulus(rig, channel, row[index], dataset.columns[index].unit) or 0.0
            for channel, index in wiring
        }

    return feed


def wire_columns(rig: Rig, columns: Sequence[Column]) -> list[tuple[RigChannel, int]]:
    """Each channel with its column: by name, or, if no name matches, the gas sensors in order."""
    indices = {column.name.casefold(): index for index, column in enumerate(columns)}
    playable = simulated_channels(rig).values()
    wiring = [(each, indices[each.name.casefold()]) for each in playable if each.name.casefold() in indices]
    wiring = wiring or list(zip(_gas_channels(rig), range(len(columns)), strict=False))
    for channel, index in wiring:
        if _stimulus(rig, channel, 1.0, columns[index].unit) is None:
            raise InputError(
                f'--play: column "{columns[index].name}" is in {columns[index].unit}, which channel '
                f'"{channel.name}" cannot measure. Rename one of them, or play another recording.'
            )
    return wiring


def _stimulus(rig: Rig, channel: RigChannel, value: float, unit: str) -> float | None:
    if not np.isfinite(value):
        return 0.0
    if channel.is_analog:
        return millivolts_for(rig, channel, value, unit)
    own = channel.part.quantity(channel)
    unit = unit or rig.readout(channel).unit
    if (unit, own.unit) == (LOG_RATIO, OHM):
        return own.typical * math.exp(min(value, 50))
    change = conversion(unit, own.unit)
    return change and value * change[0] + change[1]
