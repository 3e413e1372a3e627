"""The rig: a board and what is wired to it. It is the content of nose.toml."""

import re
from dataclasses import dataclass
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, Field, model_validator

from fuzzynose.codegen.channel import Name
from fuzzynose.rig.boards import BOARDS, BoardSpec, Converter, board_named
from fuzzynose.rig.sources import Source, normal_source
from fuzzynose.rig.units import LOG_RATIO, OHM, Voltage
from fuzzynose.rig.wiring import check_wiring
from fuzzynose.schema import Frozen

MAX_CHANNELS = 64
ADS1115_STEP_MV = 0.1875  # on its widest range, 6.144 V

_CLIMATE_UNITS = {"temperature": "degC", "humidity": "%RH"}


def _check_library(library: str) -> str:
    if not re.fullmatch(r"\w[\w@/:.^~<>=+#&?% -]*", library, re.ASCII) or " #" in library:
        raise ValueError(f'{library!r} is not a PlatformIO library. Write "owner/name@^1.2.3" or a URL')
    return library


def _check_sht3x_address(address: int) -> int:
    if address not in (0x44, 0x45):
        raise ValueError("should be 0x44, or 0x45 if its ADDR pin is high")
    return address


Pin = Annotated[str, AfterValidator(str.upper)]
Ohms = Annotated[float, Field(ge=100, le=10_000_000)]
Seconds = Annotated[float, Field(ge=1, le=3600)]


@dataclass(frozen=True)
class Readout:
    """What the firmware reports for a channel: its value in `unit`, times ten to the power of `decimals`."""

    name: str
    unit: str
    decimals: int

    @property
    def is_log_ratio(self) -> bool:
        return self.unit == LOG_RATIO


class RigChannel(Frozen):
    name: Name
    source: Annotated[str, AfterValidator(normal_source)]
    measure: str | None = None  # counts, millivolts, resistance, log-ratio, or a Voltage unit to convert to
    load_ohms: Ohms | None = None
    supply_volts: Annotated[float, Field(ge=0.1, le=24)] = 5.0
    divider_ohms: tuple[Ohms, Ohms] | None = None  # from the sensor to the pin, and from the pin to ground
    oversample: Annotated[int, Field(ge=1, le=64)] = 16
    heater_cycle: bool = False
    unit: Annotated[str, Field(pattern=r"^[^,;\[\]\x00-\x1f]{0,40}$")] = ""  # of a custom source
    decimals: Annotated[int, Field(ge=0, le=6)] = 0  # likewise

    @model_validator(mode="after")
    def _check_measure(self) -> Self:
        allowed = {"name", "source"}
        if self.is_analog:
            allowed |= {"measure", "load_ohms", "supply_volts", "divider_ohms", "oversample", "heater_cycle"}
            named = self.measure in (None, "counts", "millivolts", "resistance", "log-ratio")
            if not named and not Voltage.parse(self.measure or ""):
                raise ValueError('measure is one of "counts", "millivolts", "resistance" and "log-ratio"')
            if self.load_ohms is None and self.measure in ("resistance", "log-ratio"):
                raise ValueError(f'measure = "{self.measure}" needs load_ohms, the resistor below the sensor')
        elif self.kind is Source.CUSTOM:
            allowed |= {"measure", "unit", "decimals"}
            if self.measure is not None and (self.measure, self.unit) != ("log-ratio", OHM):
                raise ValueError('the only measure for a custom source is "log-ratio", with unit = "ohm"')
        if extra := sorted(self.model_dump(exclude_defaults=True).keys() - allowed):
            raise ValueError(f'{extra[0]} means nothing for source "{self.source}". Remove it')
        return self

    @property
    def kind(self) -> Source:
        return Source.PIN if self.source.isupper() else Source(self.source.partition(":")[0])

    @property
    def is_analog(self) -> bool:
        return self.kind in (Source.PIN, Source.MUX, Source.ADS1115)

    @property
    def address(self) -> int:
        """Of an ADS1115."""
        return int(self.source.split(":")[1], 16)

    @property
    def input(self) -> int:
        """Of an ADS1115 or the multiplexer; for a climate sensor, 0 is temperature and 1 humidity."""
        last = self.source.rpartition(":")[2]
        return list(_CLIMATE_UNITS).index(last) if last in _CLIMATE_UNITS else int(last)

    @property
    def division(self) -> float:
        """The share of the sensor's output that reaches the converter."""
        return self.divider_ohms[1] / sum(self.divider_ohms) if self.divider_ohms else 1.0

    @property
    def total_load_ohms(self) -> float | None:
        """A divider is a second load, in parallel with the first."""
        if self.load_ohms and self.divider_ohms:
            return 1 / (1 / self.load_ohms + 1 / sum(self.divider_ohms))
        return self.load_ohms


class Multiplexer(Frozen):
    """A CD74HC4067."""

    signal: Pin
    select: tuple[Pin, Pin, Pin, Pin]  # S0 to S3


class Sht3x(Frozen):
    address: Annotated[int, AfterValidator(_check_sht3x_address)] = 0x44


class Dht22(Frozen):
    pin: Pin


class Purge(Frozen):
    """A pump or valve that brings clean air."""

    pin: Pin
    active_low: bool = False


class Heater(Frozen):
    """A transistor that cycles a heater between full power and the power of `low_volts`."""

    pin: Pin
    high_s: Seconds = 60
    low_s: Seconds = 90
    high_volts: Annotated[float, Field(gt=0)] = 5.0
    low_volts: Annotated[float, Field(ge=0)] = 1.4

    @model_validator(mode="after")
    def _check_volts(self) -> Self:
        if self.low_volts >= self.high_volts:
            raise ValueError("low_volts should be less than high_volts, which is the heater's supply")
        return self

    @property
    def low_duty(self) -> int:
        """Out of 255. A heater's power goes with the square of its voltage."""
        return round(255 * (self.low_volts / self.high_volts) ** 2)


class Rig(Frozen):
    format: Literal[1] = 1
    board: Annotated[str, AfterValidator(lambda name: board_named(name).name)]
    period_ms: Annotated[int, Field(ge=10, le=86_400_000)] = 1000
    warm_up_s: Annotated[float, Field(ge=0, le=604_800)] = 180
    clean_class: Name | None = None
    native_usb: bool = False
    lib_deps: tuple[Annotated[str, AfterValidator(_check_library)], ...] = ()
    channels: Annotated[
        tuple[RigChannel, ...], Field(min_length=1, max_length=MAX_CHANNELS, validation_alias="channel")
    ]
    multiplexer: Multiplexer | None = None
    sht3x: Sht3x = Sht3x()
    dht22: Dht22 | None = None
    purge: Purge | None = None
    heater: Heater | None = None

    model_config = Frozen.model_config | {"populate_by_name": True}

    @model_validator(mode="after")
    def _check_wiring(self) -> Self:
        check_wiring(self)
        return self

    @property
    def hardware(self) -> BoardSpec:
        return BOARDS[self.board]

    @property
    def readouts(self) -> tuple[Readout, ...]:
        return tuple(map(self.readout, self.channels))

    @property
    def description(self) -> str:
        """As firmware for recording carries it. Libraries stay out, since a URL may hold a password."""
        return self.model_dump_json(exclude_defaults=True, exclude={"lib_deps"})

    @property
    def bus_pins(self) -> tuple[str, ...]:
        """Those that I2C takes, or may: a custom sensor may be on it."""
        return self.hardware.i2c if self.uses(Source.ADS1115, Source.SHT3X, Source.CUSTOM) else ()

    def uses(self, *kinds: Source) -> bool:
        return any(channel.kind in kinds for channel in self.channels)

    def converter(self, channel: RigChannel) -> Converter:
        """An ADS1115 shares the board's supply, and so its limit."""
        own = self.hardware.converter
        return Converter(ADS1115_STEP_MV, 8, 32767, own.most_mv) if channel.kind is Source.ADS1115 else own

    def voltage(self, channel: RigChannel, counts: bool) -> Voltage:
        """The unit of an analog channel's own counts or millivolts."""
        count_mv = self.converter(channel).step_mv / channel.division if counts else None
        load = channel.total_load_ohms
        return Voltage(count_mv, load, channel.supply_volts) if load else Voltage(count_mv)

    def readout(self, channel: RigChannel) -> Readout:
        if channel.measure == "log-ratio":
            return Readout(channel.name, LOG_RATIO, 3)
        if channel.measure == "resistance":
            return Readout(channel.name, OHM, 0)
        if channel.kind is Source.CUSTOM:
            return Readout(channel.name, channel.unit, channel.decimals)
        if not channel.is_analog:
            return Readout(channel.name, list(_CLIMATE_UNITS.values())[channel.input], 2)
        unit = Voltage.parse(channel.measure or "") or self.voltage(channel, channel.measure != "millivolts")
        return Readout(channel.name, str(unit), 0 if unit.count_mv else 1)
