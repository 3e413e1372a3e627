"""Fitting Huerta's humidity and temperature filter."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from fuzzynose.codegen.channel import Channel
from fuzzynose.codegen.integers import MISSING, Int16Array
from fuzzynose.codegen.signals.filtered import COEFFICIENT_MAX, FILTER_BITS, Filtered
from fuzzynose.data.names import climate_quantity
from fuzzynose.errors import InputError

# The filter scales a reading, but a logarithm must be shifted. With a large bias, the two agree.
_LOGARITHM_LIFT = 1 << 19


def find_climate(inputs: Sequence[Channel]) -> tuple[int, int]:
    """The indices of the humidity and the temperature."""
    quantities = [climate_quantity(channel.name, channel.unit) for channel in inputs]
    if "humidity" not in quantities or "temperature" not in quantities:
        raise InputError(
            "--features: this set needs a humidity and a temperature column that both vary. "
            "Name them Humidity and Temperature, or choose another set."
        )
    return quantities.index("humidity"), quantities.index("temperature")


def fit_filter(
    inputs: Sequence[Channel], sensor: int, readings: Int16Array, starts: NDArray[np.bool_]
) -> Filtered:
    """Least squares of ln(R(t) / R(t-1)) on dH, dH^2 and dH dT, without an intercept."""
    humidity, temperature = find_climate(inputs)
    scale = inputs[sensor].scale
    lift = _LOGARITHM_LIFT if scale.logarithmic else scale.offset * scale.per_unit
    bias = round(np.clip(lift, -COEFFICIENT_MAX, COEFFICIENT_MAX))
    columns = readings[:, [sensor, humidity, temperature]]
    resistance = columns[:, 0] + float(bias)
    sound = (columns != MISSING).all(axis=1) & (resistance > 0)
    if scale.logarithmic:
        sound &= ~inputs[sensor].is_railed(columns[:, 0])
    steps = np.flatnonzero(sound[1:] & sound[:-1] & ~starts[1:])
    d_h, d_t = (columns[steps + 1, 1:].astype(np.float64) - columns[steps, 1:]).T
    terms = np.column_stack([d_h, d_h * d_h, d_h * d_t])
    b = np.linalg.lstsq(terms, np.log(resistance[steps + 1] / resistance[steps]))[0]
    return filter_with(b, sensor, humidity, temperature, bias)


def filter_with(
    b: NDArray[np.float64], sensor: int, humidity: int, temperature: int, bias: int = 0
) -> Filtered:
    """`b` is for the inputs' integers; it keeps as many bits of fraction as fit."""
    bits = int(np.clip(COEFFICIENT_MAX.bit_length() - 1 - np.frexp(np.abs(b).max())[1], FILTER_BITS, 60))
    fixed = np.rint(np.clip(np.ldexp(b, bits), -COEFFICIENT_MAX, COEFFICIENT_MAX)).astype(int)
    return Filtered(
        input=sensor,
        humidity=humidity,
        temperature=temperature,
        bias=bias,
        b=tuple(fixed.tolist()),
        bits=bits,
    )
