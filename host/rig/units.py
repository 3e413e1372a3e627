"""The units of analog channels. Each spells out enough of its circuit for another rig to reproduce it."""

import re
from dataclasses import dataclass
from typing import Self

OHM = "ohm"
LOG_RATIO = "ln(Rs/R0)"

_NUMBER = r"[1-9]\d{0,9}(?:\.\d{1,12})?|0\.\d{0,6}[1-9]\d{0,6}"
_VOLTAGE = re.compile(rf"(?:counts of ({_NUMBER}) )?mV(?: on ({_NUMBER}) ohm at ({_NUMBER}) V)?")


@dataclass(frozen=True)
class Voltage:
    """The voltage at a sensor's output, before any divider."""

    count_mv: float | None  # None for millivolts
    load_ohms: float | None = None  # with any divider in parallel; None if the circuit is not known
    supply_volts: float | None = None

    @classmethod
    def parse(cls, unit: str) -> Self | None:
        match = _VOLTAGE.fullmatch(unit)
        return cls(*(float(group) if group else None for group in match.groups())) if match else None

    @property
    def step_mv(self) -> float:
        return self.count_mv or 1.0

    def __str__(self) -> str:
        counts = f"counts of {self.count_mv:.10g} " if self.count_mv else ""
        circuit = f" on {self.load_ohms:.0f} ohm at {self.supply_volts:g} V" if self.load_ohms else ""
        return f"{counts}mV{circuit}"
