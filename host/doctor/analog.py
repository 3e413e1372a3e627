"""Diagnosing each analog channel's wiring, heater and load from its voltages."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from fuzzynose.doctor.finding import Fault, Finding
from fuzzynose.doctor.survey import Floats, PinProbe, Survey
from fuzzynose.project.tables import powered_from
from fuzzynose.rig.circuit import (
    better_load,
    ohms_for_millivolts,
    readable_millivolts,
    readable_ohms,
    source_ohms,
)
from fuzzynose.rig.model import Rig, RigChannel

_WEAK_SOURCE_OHMS = 96_000  # behind more, a pull-up lifts even a sensor's pin almost to the top
_WRONG_LOAD = 2.5  # a factor that is too large for the pull-up's tolerance to explain
_OPEN_SHARE, _OPEN_RISE_MV = 0.9, 500  # of the way to the top, by which the pull-up lifts an open pin
_NOISY, _MOVING = 0.04, 0.03  # of the voltage
_HUM_MV = 40  # a standard deviation of single conversions
_HIGH_CLEAN_OHMS = 720_000  # an MQ-135 at the top of its range


def trend_and_noise(seconds: Floats, values: Floats) -> tuple[float, float]:
    """The change over the whole time, and the standard deviation about it. NaN without three values."""
    known = np.isfinite(values)
    if known.sum() < 3 or not np.ptp(seconds[known]):
        return math.nan, math.nan
    line = np.polynomial.Polynomial.fit(seconds[known], values[known], 1)
    return float(2 * line.coef[1]), float(np.std(values[known] - line(seconds[known]), ddof=2))


@dataclass(frozen=True)
class Level:
    """An analog channel's input, in millivolts. NaN if its converter gave nothing."""

    millivolts: float
    trend: float
    noise: float
    above_low: float  # the converter's limits
    below_high: float
    ohms: float  # the sensor's; NaN if its load is not known, or the voltage is at a limit


def level_of(rig: Rig, channel: RigChannel, survey: Survey) -> Level:
    readings = survey.millivolts[channel.name]
    known = readings[np.isfinite(readings)]
    millivolts = float(np.median(known)) if 2 * len(known) > len(readings) else math.nan
    lowest, highest = readable_millivolts(rig, channel)
    room = millivolts - lowest, highest - millivolts
    is_known = channel.load_ohms and room[0] >= 0 and room[1] > 0
    ohms = ohms_for_millivolts(channel, millivolts) if is_known else math.nan
    return Level(millivolts, *trend_and_noise(survey.seconds, readings), *room, ohms)


def analog_findings(rig: Rig, survey: Survey) -> Iterator[Finding]:
    """For the channels whose converter answers."""
    taken = {channel.source for channel in rig.channels}
    strays = [pin for pin, probe in survey.pins.items() if pin not in taken and _has_a_sensor(rig, probe)]
    examinations = [
        _Examination(rig, channel, survey)
        for channel in rig.channels
        if channel.name in survey.millivolts
        and (not channel.part.i2c or rig.driver_args(channel).address in (survey.addresses or ()))
    ]
    some_live = any(each.is_live for each in examinations)
    if not rig.warm_up_s and [each.name for each in rig.channels] == list(rig.hardware.analog):
        # With no nose.toml every pin is read, wanted or not.
        examinations = [each for each in examinations if not each.floating] or examinations
    undriven = [each for each in examinations if each.floating or each.is_dead]
    for each in examinations:
        if each in undriven and len(strays) >= len(undriven):
            yield each.swap_with(strays)
        else:
            yield from each.findings(some_live)


def _pulled_share(rig: Rig, probe: PinProbe) -> float:
    """How far the pull-up lifts a pin toward the top of its range; 0 for a small rise."""
    converter = rig.hardware.converter
    plain, top = float(probe.plain[0]), converter.high * converter.step_mv
    rise = float(np.median(probe.pulled)) - plain
    return rise / max(top - plain, 1) if rise > _OPEN_RISE_MV else 0


def _hums(probe: PinProbe) -> bool:
    return bool(probe.plain.std() > max(_HUM_MV, _NOISY * probe.plain.mean() / 2))


def _has_a_sensor(rig: Rig, probe: PinProbe) -> bool:
    converter, plain = rig.hardware.converter, float(np.median(probe.plain))
    is_inside = (converter.low + 1) * converter.step_mv < plain < 0.97 * converter.high * converter.step_mv
    return is_inside and not _hums(probe) and _pulled_share(rig, probe) < _OPEN_SHARE


class _Examination:
    def __init__(self, rig: Rig, channel: RigChannel, survey: Survey) -> None:
        self._rig, self._channel = rig, channel
        self._level, self._probe = level_of(rig, channel, survey), survey.pins.get(channel.source)
        self._step_mv = rig.converter(channel).step_mv
        self.floating = self._sign_of_floating()
        powered_mv = self._step_mv * powered_from(rig, channel) / rig.driver_args(channel).samples
        # Both are false if its converter gave nothing.
        self.is_live, self.is_dead = self._level.millivolts >= powered_mv, self._level.millivolts < powered_mv

    def swap_with(self, strays: list[str]) -> Finding:
        """`strays` are the pins that no channel has, but that something drives."""
        return self._finding(
            "swapped pin",
            f"No sensor drives this input, but one drives {' and '.join(strays)}, which no channel uses. "
            f"Move its wire to {self._channel.source}, or change the channel's source in nose.toml.",
        )

    def findings(self, some_live: bool) -> Iterator[Finding]:
        if self.floating:
            yield self._finding(
                "floating pin",
                f"Nothing drives this input: {self.floating}. Check the wire from the sensor's AO, and that "
                "the sensor's ground is joined to the board's.",
            )
        elif self.is_dead:
            yield from self._dead_findings(some_live)
        elif self._level.below_high < self._step_mv / 2:
            yield self._finding(
                "railed pin",
                "It is at the top of its range. Check that the wire goes to the module's AO and not to DO or "
                "VCC, and that there is a load resistor to ground. If so, fit a smaller one.",
            )
        else:
            yield from self._live_findings()

    def _finding(self, fault: Fault, advice: str) -> Finding:
        return Finding(fault, f"{self._channel.name} ({self._channel.source})", advice)

    def _sign_of_floating(self) -> str:
        channel, level, probe = self._channel, self._level, self._probe
        if math.isnan(level.millivolts):
            return "the converter finds it open, or below 0 V"
        if probe and _pulled_share(self._rig, probe) >= _OPEN_SHARE and not self._is_weak_by_design():
            return "the chip's pull-up lifts it to the top"
        if probe and _hums(probe) and not channel.heater_cycle:
            return f"single conversions scatter by {probe.plain.std():.0f} mV"
        if level.noise > max(_NOISY * level.millivolts, 3 * self._step_mv) and not channel.heater_cycle:
            return f"it wanders by {level.noise:.0f} mV"
        return ""

    def _is_weak_by_design(self) -> bool:
        ohms = source_ohms(self._channel, self._level.millivolts)
        return ohms > _WEAK_SOURCE_OHMS and not self._channel.divider_ohms

    def _dead_findings(self, some_live: bool) -> Iterator[Finding]:
        rig, channel = self._rig, self._channel
        if some_live:
            yield self._finding(
                "no signal",
                "It reads next to nothing. If the sensor is not warm, its heater is cold: check its 5 V "
                "and its ground. If it is warm, its signal wire is unplugged, and only a resistor keeps the "
                "pin from floating.",
            )
        else:
            yield self._finding(
                "cold heater",
                "No sensor gives a signal, as when the heaters have no power. Switch on their 5 V supply, "
                "and check that its ground is joined to the board's and that no signal wire is loose.",
            )
        most = readable_ohms(rig, channel)[1]
        if channel.load_ohms and most < _HIGH_CLEAN_OHMS:
            yield self._finding(
                "load resistor",
                f"This circuit cannot read a sensor above {most / 1000:.0f} kOhm, and many are higher in "
                f"clean air. {better_load(rig, channel, min(1.5 * most, _HIGH_CLEAN_OHMS))}",
            )

    def _live_findings(self) -> Iterator[Finding]:
        channel, level = self._channel, self._level
        least_move = max(_MOVING * level.millivolts, 6 * level.noise, 2 * self._step_mv)
        if abs(level.trend) > least_move and not channel.heater_cycle:
            yield self._finding(
                "cold heater",
                f"It moved by {level.trend / level.millivolts:+.0%} in a few seconds, so its heater is not "
                "yet warm, or the air is changing. Wait some minutes in clean air, and run this again.",
            )
        elif channel.load_ohms and not 1 / _WRONG_LOAD < (times := self._load_over_stated()) < _WRONG_LOAD:
            yield self._finding(
                "load resistor",
                f"Its load is roughly {times * channel.load_ohms / 1000:.2g} kOhm, not the "
                f"{channel.load_ohms / 1000:g} of nose.toml. Modules often have 1 kOhm. Fit the one that "
                "nose.toml names, or measure it from AO to GND with the power off and correct load_ohms.",
            )
        elif level.ohms > 0 and (advice := better_load(self._rig, channel, level.ohms)):
            yield self._finding(
                "load resistor",
                f"At {level.ohms / 1000:.3g} kOhm the sensor gives {level.millivolts:.0f} mV, which wastes "
                f"the converter's range. {advice}",
            )

    def _load_over_stated(self) -> float:
        """The real load over load_ohms, from how far the pull-up moves the pin; 1 if that is not known."""
        family = self._rig.hardware.family
        if not self._probe or family.reading_ends_pull_up or self._channel.divider_ohms:
            return 1
        plain, pulled = float(self._probe.plain.mean()), float(self._probe.pulled.mean())
        expected, room = source_ohms(self._channel, plain), self._rig.hardware.converter.most_mv - pulled
        if pulled - plain < 3 * self._step_mv or room < 3 * self._step_mv or not expected:
            return 1
        least, _, most = family.pull_up_ohms
        return round(math.sqrt(least * most), -3) * (pulled - plain) / room / expected
