"""The constants by which firmware/drivers turns readings into units, and units into a model's inputs."""

import math
from dataclasses import dataclass
from fractions import Fraction
from typing import Literal

from fuzzynose.codegen.channel import Channel
from fuzzynose.codegen.integers import INT16_MAX, INT32_MAX, LEAST_READING
from fuzzynose.data.units import conversion
from fuzzynose.errors import InputError
from fuzzynose.rig.circuit import millivolts_for_ohms
from fuzzynose.rig.model import Readout, Rig, RigChannel
from fuzzynose.rig.units import Voltage

_ONE = 1 << 16
_COLD_OHMS, _COLD_LOADS = 5e6, 500  # a sensor above both is taken to be unheated


@dataclass(frozen=True)
class Conversion:
    """See convert.h."""

    formula: Literal["AS_READ", "SCALED", "RESISTANCE", "RELOADED", "LOG_RATIO", "LOG_OF_OHMS"]
    low: int = 0
    high: int = INT32_MAX
    supply: int = 0
    a: int = 0
    b: int = 0


@dataclass(frozen=True)
class InputMap:
    """See sensors.c."""

    base: int
    first: int
    last: int
    times: int
    plus: int
    over: int
    logarithmic: bool


def powered_from(rig: Rig, channel: RigChannel) -> int:
    """The least that an analog channel's driver reads while its sensor has power; 0 for other channels."""
    if not channel.is_analog:
        return 0
    converter, load = rig.converter(channel), channel.total_load_ohms
    cold_mv = millivolts_for_ohms(channel, max(_COLD_OHMS, _COLD_LOADS * load)) if load else 0
    return math.ceil(rig.driver_args(channel).samples * max(converter.low, cold_mv / converter.step_mv))


def conversion_of(rig: Rig, channel: RigChannel, wanted: Channel | None = None) -> Conversion:
    """`wanted` is the model's input that the channel feeds."""
    readout, converter = rig.readout(channel), rig.converter(channel)
    if not channel.is_analog:
        if readout.is_log_ratio:
            per_ohm = 10 ** channel.part.quantity(channel).decimals
            return Conversion("LOG_OF_OHMS", a=round(_ONE * math.log2(per_ohm)))
        return Conversion("AS_READ")

    per_step = 256 * rig.driver_args(channel).samples
    per_mv = per_step * channel.division / converter.step_mv  # of the sensor's output
    voltage, load = Voltage.parse(readout.unit), channel.total_load_ohms
    per_unit = 10**readout.decimals / voltage.step_mv if voltage else 0
    if voltage and (not load or readout.unit == str(rig.voltage(channel, counts=bool(voltage.count_mv)))):
        ratio = _fraction(per_unit / per_mv)
        low, high = 0, INT32_MAX
        if wanted and not wanted.unit:
            # The model may not know that these are counts, and that their ends are a loose wire or a short.
            if wanted.floor < converter.low <= wanted.low:
                low = per_step * converter.low
            if wanted.rail is None and wanted.high < converter.high:
                high = per_step * converter.high - 1
        return Conversion("SCALED", low, high, a=ratio.numerator, b=ratio.denominator)

    assert load
    supply = round(1000 * channel.supply_volts * per_mv)
    limits = (per_step * converter.low, min(per_step * converter.high, supply - per_step) - 1, supply)
    if voltage and voltage.load_ohms and voltage.supply_volts:
        a, b = round(_ONE * load / voltage.load_ohms), round(256_000 * voltage.supply_volts * per_unit)
        if not (_ONE >> 6 <= a <= _ONE << 6 and b <= INT32_MAX):
            raise InputError(
                f'Channel "{channel.name}" has a load of {load:.0f} ohm, too different from that of '
                f'"{readout.unit}" to convert. Change the resistor, or record again on this rig.'
            )
        return Conversion("RELOADED", *limits, a, b)
    if readout.is_log_ratio:
        return Conversion("LOG_RATIO", *limits, round(_ONE * math.log2(load)))
    return Conversion("RESISTANCE", *limits, round(load))


def input_map(readout: Readout, wanted: Channel) -> InputMap:
    """The integer form of `wanted.scale.encode`, applied to a readout."""
    factor, offset = conversion(readout.unit, wanted.unit) or (1.0, 0.0)
    slope = _fraction(factor * wanted.scale.per_unit / 10**readout.decimals)
    if not 0 < slope <= INT16_MAX:
        raise InputError(
            f'"{wanted.name}" is too far from the scale that it was trained on. Record it again.'
        )
    intercept = Fraction((offset - wanted.scale.offset) * wanted.scale.per_unit).limit_denominator(1000)
    least, most = (0, INT32_MAX) if wanted.scale.logarithmic else (LEAST_READING, INT16_MAX)
    first = min(INT32_MAX, max(-INT32_MAX, math.ceil((least - intercept) / slope)))
    last = min(INT32_MAX, max(-INT32_MAX, math.floor((most - intercept) / slope)))
    at_first = min(Fraction(INT16_MAX), max(Fraction(least), slope * first + intercept))
    base = 2 * math.floor(at_first / 2)  # even, so that halves round as they would without it
    over = math.lcm(slope.denominator, intercept.denominator)
    if over * max(math.ceil(slope), 2) > INT32_MAX:
        over = slope.denominator
    times, plus = int(slope * over), round((at_first - base) * over)
    return InputMap(base, first, last, times, plus, over, wanted.scale.logarithmic)


def _fraction(value: float) -> Fraction:
    """The simplest that is right to nine digits, with both terms under 2**30."""
    most = int((1 << 29) / max(value, 1))
    for limit in (*(10**power for power in range(9) if 10**power < most), max(1, most)):
        fraction = Fraction(value).limit_denominator(limit)
        if math.isclose(fraction, value, rel_tol=1e-9):
            break
    return fraction
