"""The voltage that a sensor puts on its converter's input, and the resistors that suit it."""

import math

from fuzzynose.data.units import conversion
from fuzzynose.rig.model import Rig, RigChannel
from fuzzynose.rig.units import LOG_RATIO, OHM, Voltage
from fuzzynose.rig.wiring import divider_for

ASSUMED_LOAD_OHMS = 10_000

# A circuit suits a sensor if it can read these multiples of its resistance in clean air...
_DRIFT, _STRONG_SMELL = 1.5, 0.1
_COARSEST_STEP = 0.02  # ...and a step of the converter there is at most this much of ln R
_LOADS_OHMS = (1000, 2200, 4700, 10_000, 22_000, 47_000, 100_000, 220_000, 470_000, 1_000_000)


def millivolts_for_ohms(channel: RigChannel, ohms: float) -> float:
    load = channel.total_load_ohms or ASSUMED_LOAD_OHMS
    return 1000 * channel.supply_volts * channel.division * load / (load + ohms)


def ohms_for_millivolts(channel: RigChannel, millivolts: float) -> float:
    """The inverse of millivolts_for_ohms: infinite at 0 V or less, and 0 at the supply or more."""
    if millivolts <= 0:
        return math.inf
    load = channel.total_load_ohms or ASSUMED_LOAD_OHMS
    return load * max(0, millivolts_for_ohms(channel, 0) / millivolts - 1)


def source_ohms(channel: RigChannel, millivolts: float) -> float:
    """The source resistance that the converter sees when its input is at this voltage."""
    output = _parallel(ohms_for_millivolts(channel, millivolts), channel.load_ohms or ASSUMED_LOAD_OHMS)
    if channel.divider_ohms is None:
        return output
    upper, lower = channel.divider_ohms
    return _parallel(output + upper, lower)


def readable_millivolts(rig: Rig, channel: RigChannel) -> tuple[float, float]:
    """The lowest and the highest input from which a resistance can be worked out."""
    converter = rig.converter(channel)
    highest = min(converter.high * converter.step_mv, millivolts_for_ohms(channel, 0) - converter.step_mv)
    return converter.low * converter.step_mv, highest


def readable_ohms(rig: Rig, channel: RigChannel) -> tuple[float, float]:
    """The least and the most resistance that can be worked out. Beyond them the channel has failed."""
    lowest_mv, highest_mv = readable_millivolts(rig, channel)
    return ohms_for_millivolts(channel, highest_mv), ohms_for_millivolts(channel, lowest_mv)


def log_step(rig: Rig, channel: RigChannel, ohms: float) -> float:
    """The change in ln R for one step of the converter, at a finite resistance above 0."""
    millivolts = millivolts_for_ohms(channel, ohms)
    return rig.converter(channel).step_mv / millivolts / (1 - millivolts / millivolts_for_ohms(channel, 0))


def starter_load_ohms(has_divider: bool) -> int:
    """With divider_for's divider, it suits every sensor from 10 to 720 kOhm in clean air."""
    return 150_000 if has_divider else 47_000


def better_load(rig: Rig, channel: RigChannel, clean_ohms: float) -> str | None:
    """Which resistors to fit for a sensor of this resistance in clean air; None if its circuit suits it."""
    if _suits(rig, channel, clean_ohms):
        return None
    divider = divider_for(rig.converter(channel), channel.supply_volts)
    for load in (starter_load_ohms(bool(divider)), *_LOADS_OHMS):
        if _suits(rig, channel.model_copy(update={"load_ohms": load, "divider_ohms": divider}), clean_ohms):
            return _advice(channel, load, divider)
    return (
        "No load resistor suits such a resistance. Check the sensor, its heater and load_ohms in nose.toml."
    )


def _suits(rig: Rig, channel: RigChannel, clean_ohms: float) -> bool:
    least, most = readable_ohms(rig, channel)
    has_room = least < _STRONG_SMELL * clean_ohms and _DRIFT * clean_ohms < most
    return has_room and log_step(rig, channel, clean_ohms) <= _COARSEST_STEP


def _advice(channel: RigChannel, load: int, divider: tuple[int, int] | None) -> str:
    fit, write = f"Fit a load resistor of {load / 1000:g} kOhm", f"write load_ohms = {load}"
    if divider is None and channel.divider_ohms:
        fit, write = f"{fit} and remove the divider", f"{write} and no divider_ohms"
    elif divider and divider != channel.divider_ohms:
        fit += f" and a divider of {divider[0] / 1000:g} over {divider[1] / 1000:g} kOhm"
        write += f" and divider_ohms = {list(divider)}"
    return f"{fit}, and {write} in nose.toml."


def _parallel(one: float, other: float) -> float:
    return 1 / (1 / one + 1 / other) if one else 0.0


def millivolts_for(rig: Rig, channel: RigChannel, value: float, unit: str) -> float | None:
    """The input voltage at which an analog channel reads `value`; None if it cannot measure `unit`.

    No unit means the channel's own. A log-ratio is against a sensor with twice the resistance of its load.
    """
    unit = unit or rig.readout(channel).unit
    if unit == LOG_RATIO:
        return millivolts_for_ohms(channel, 2 * (channel.total_load_ohms or 0) * math.exp(min(value, 50)))
    if to_ohms := conversion(unit, OHM):
        return millivolts_for_ohms(channel, max(0, value * to_ohms[0]))
    if conversion(unit, "counts"):
        return value * rig.converter(channel).step_mv
    if to_millivolts := conversion(unit, "mV"):
        return value * to_millivolts[0] * channel.division
    if not (voltage := Voltage.parse(unit)):
        return None
    output_mv = value * voltage.step_mv
    if voltage.load_ohms and voltage.supply_volts and output_mv > 0:
        ohms = voltage.load_ohms * (1000 * voltage.supply_volts / output_mv - 1)
        return millivolts_for_ohms(channel, max(0, ohms))
    return output_mv * channel.division
