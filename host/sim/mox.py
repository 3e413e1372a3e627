"""A simulated array of metal-oxide gas sensors. The laws are the usual ones; the constants are invented.

A sensor's resistance follows a power law of the gases around it, R = R0 (1 + sum(k c))^-b. It answers
within seconds and recovers more slowly, falls with humidity and temperature, starts low while its heater
warms, and wanders.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

CLEAN_AIR = "clean air"

# Parts per million of alcohols, alkanes, carbon monoxide, amines, sulphides and other organics.
SMELLS: dict[str, tuple[float, ...]] = {
    CLEAN_AIR: (0, 0, 0, 0, 0, 0),
    "cheese": (2, 0, 0, 30, 4, 6),
    "coffee": (3, 0, 30, 2, 1, 40),
    "garlic": (1, 0, 0, 1, 25, 3),
    "lighter gas": (0, 400, 0, 0, 0, 0),
    "wine": (120, 0, 0, 0, 0.5, 8),
}


@dataclass(frozen=True)
class Sensor:
    name: str
    clean_kohm: float
    per_ppm: tuple[float, ...]  # k, for each gas
    exponent: float  # b
    rise_s: float


SENSORS = (
    Sensor("mq3", 40, (0.150, 0.001, 0.002, 0.003, 0.010, 0.020), 0.65, 2.5),
    Sensor("mq135", 28, (0.020, 0.001, 0.010, 0.130, 0.020, 0.040), 0.45, 3.0),
    Sensor("mq136", 22, (0.004, 0.001, 0.008, 0.008, 0.300, 0.004), 0.50, 3.5),
    Sensor("mq2", 18, (0.008, 0.030, 0.006, 0.002, 0.005, 0.010), 0.48, 2.0),
    Sensor("mq7", 25, (0.003, 0.001, 0.150, 0.001, 0.010, 0.005), 0.66, 4.0),
    Sensor("tgs2602", 35, (0.030, 0.001, 0.001, 0.060, 0.200, 0.150), 0.52, 3.0),
    Sensor("tgs2600", 30, (0.040, 0.010, 0.030, 0.005, 0.010, 0.020), 0.40, 2.5),
    Sensor("mq4", 20, (0.002, 0.020, 0.001, 0.001, 0.001, 0.002), 0.36, 2.0),
)

_RECOVERY_RATIO = 2.0
_HEATER_S = 20.0
_PER_PERCENT_RH, _PER_DEGREE = -0.004, -0.008  # of ln R
_NOISE, _PLUME, _DRIFT_PER_ROOT_HOUR = 0.004, 0.08, 0.01


class MoxArray:
    """The first `count` of SENSORS. `units` multiplies each one's resistance, as another specimen would."""

    def __init__(self, count: int = 4, seed: int = 0, units: ArrayLike = 1.0, cold: bool = False) -> None:
        self.sensors = SENSORS[:count]
        self.temperature, self.humidity = 22.0, 45.0  # degC, %RH
        self._rng = np.random.default_rng(seed)
        self._log_clean = np.log(np.array([sensor.clean_kohm for sensor in self.sensors]) * units)
        self._per_ppm = np.array([sensor.per_ppm for sensor in self.sensors])
        self._exponent = np.array([sensor.exponent for sensor in self.sensors])
        self._rise_s = np.array([sensor.rise_s for sensor in self.sensors])
        self._gases = np.array(SMELLS[CLEAN_AIR])
        self._response = np.zeros(count)  # the fall in ln R
        self._chill = float(cold)

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(sensor.name for sensor in self.sensors)

    def expose(self, smell: str, strength: float = 1.0) -> None:
        """From now on the air holds one of SMELLS."""
        self._gases = strength * np.array(SMELLS[smell])

    def step(self, seconds: float = 1.0) -> NDArray[np.float64]:
        """Let time pass, and return each resistance in kOhm."""
        count = len(self.sensors)
        gases = self._gases * self._rng.lognormal(0, _PLUME)
        settled = self._exponent * np.log1p(self._per_ppm @ gases)
        lag_s = np.where(settled > self._response, self._rise_s, _RECOVERY_RATIO * self._rise_s)
        self._response += (settled - self._response) * -np.expm1(-seconds / lag_s)
        self._chill *= np.exp(-seconds / _HEATER_S)
        self._log_clean += self._rng.normal(0, _DRIFT_PER_ROOT_HOUR * np.sqrt(seconds / 3600), count)
        climate = _PER_PERCENT_RH * (self.humidity - 45) + _PER_DEGREE * (self.temperature - 22)
        noise = self._rng.normal(0, _NOISE, count)
        kohm: NDArray[np.float64] = np.exp(self._log_clean + climate + noise - self._response - self._chill)
        return kohm

    def sniff(
        self, smell: str, rows: int = 60, seconds: float = 1.0
    ) -> Iterator[tuple[str, NDArray[np.float64]]]:
        """One recording, as (label, kOhm): clean air, `rows` of a sample of random strength, and a purge.

        The label is empty while the sensors rise and recover.
        """
        strength = self._rng.uniform(0.7, 1.4)
        rise, purge = round(10 / seconds), round(40 / seconds)
        phases = (
            (CLEAN_AIR, CLEAN_AIR, rows // 2),
            (smell, "", rise),
            (smell, smell, rows),
            (CLEAN_AIR, "", purge),
        )
        for air, label, length in phases:
            self.expose(air, strength)
            for _ in range(length):
                yield label, self.step(seconds)


def millivolts(kohm: ArrayLike, load_kohm: float = 10.0, supply_mv: float = 5000.0) -> NDArray[np.float64]:
    """The voltage across each sensor's load resistor."""
    return supply_mv * load_kohm / (load_kohm + np.asarray(kohm, dtype=np.float64))
