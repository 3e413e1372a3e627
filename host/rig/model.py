"""The rig: a board and what is wired to it. It is the content of nose.toml."""

import re
from dataclasses import dataclass
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, Field, create_model, field_validator, model_validator

from fuzzynose.codegen.channel import Name
from fuzzynose.rig.boards import BOARDS, board_named
from fuzzynose.rig.boards.spec import BoardSpec, Converter
from fuzzynose.rig.parts import PARTS, TABLES, part_for
from fuzzynose.rig.parts.base import ChannelTable, DriverArgs, Part, Table
from fuzzynose.rig.parts.pin import AnalogPin
from fuzzynose.rig.units import LOG_RATIO, OHM, Voltage
from fuzzynose.rig.wiring import Claim, Pin, check_pins, divider_for, measured_mv
from fuzzynose.schema import Frozen

MAX_CHANNELS = 64

Seconds = Annotated[float, Field(ge=1, le=3600)]


def _check_library(library: str) -> str:
    if not re.fullmatch(r"\w[\w@/:.^~<>=+#&?% -]*", library, re.ASCII) or " #" in library:
        raise ValueError(f'{library!r} is not a PlatformIO library. Write "owner/name@^1.2.3" or a URL')
    return library


@dataclass(frozen=True)
class Readout:
    """What the firmware reports for a channel: its value in `unit`, times ten to the power of `decimals`."""

    name: str
    unit: str
    decimals: int

    @property
    def is_log_ratio(self) -> bool:
        return self.unit == LOG_RATIO


class RigChannel(ChannelTable):
    @field_validator("source")
    @classmethod
    def _check_source(cls, source: str) -> str:
        return source.upper() if part_for(source) is AnalogPin else source.lower()

    @model_validator(mode="after")
    def _check_measure(self) -> Self:
        allowed = {"name", "source", *self.part.channel_keys}
        if self.is_analog:
            allowed |= {"measure", "load_ohms", "supply_volts", "divider_ohms", "oversample", "heater_cycle"}
            named = self.measure in (None, "counts", "millivolts", "resistance", "log-ratio")
            if not named and not Voltage.parse(self.measure or ""):
                raise ValueError('measure is one of "counts", "millivolts", "resistance" and "log-ratio"')
            if self.load_ohms is None and self.measure in ("resistance", "log-ratio"):
                raise ValueError(f'measure = "{self.measure}" needs load_ohms, the resistor below the sensor')
        elif self.part.quantity(self).unit == OHM and self.measure == "log-ratio":
            allowed.add("measure")
        elif self.measure is not None and ("measure" in allowed or self.part.quantity(self).unit == OHM):
            raise ValueError(f'the only measure for source "{self.source}" is "log-ratio", of a value in ohm')
        if extra := sorted(self.model_dump(exclude_defaults=True).keys() - allowed):
            raise ValueError(f'{extra[0]} means nothing for source "{self.source}". Remove it')
        return self

    @property
    def part(self) -> type[Part]:
        return part_for(self.source)

    @property
    def is_analog(self) -> bool:
        return self.part.is_analog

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


class _Basics(Frozen):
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


def _table_field(table: type[Table]) -> Any:
    needs_keys = any(field.is_required() for field in table.model_fields.values())
    return (table | None, None) if needs_keys else (table, table())


_PartTables = create_model(
    "_PartTables", __base__=_Basics, **{key: _table_field(table) for key, table in TABLES.items()}
)


class Rig(_PartTables):
    """Besides its own settings, it has each part's table under that table's key."""

    purge: Purge | None = None
    heater: Heater | None = None

    model_config = Frozen.model_config | {"populate_by_name": True}

    @model_validator(mode="after")
    def _check_wiring(self) -> Self:
        self._check_distinct()
        for part in self.parts:
            part.check()
        self._check_settings()
        check_pins(self.hardware, self.claims, next((part.title for part in self.parts if part.i2c), None))
        for channel in self.channels:
            if channel.is_analog:
                self._check_voltage(channel)
        if self.sweep_ms > self.period_ms:
            raise ValueError(
                f"reading all channels takes about {self.sweep_ms:.0f} ms, but the period is "
                f"{self.period_ms} ms. Lengthen the period, or lower oversample"
            )
        return self

    @property
    def hardware(self) -> BoardSpec:
        return BOARDS[self.board]

    @property
    def readouts(self) -> tuple[Readout, ...]:
        return tuple(map(self.readout, self.channels))

    @property
    def description(self) -> str:
        """JSON for the recording firmware to carry. It omits lib_deps, since a URL may hold a password."""
        return self.model_dump_json(exclude_defaults=True, exclude={"lib_deps"})

    @property
    def bus_pins(self) -> tuple[str, ...]:
        """The I2C pins, if any part uses the bus or may do so, as a custom sensor may."""
        return self.hardware.i2c if any(part.i2c or part.may_use_i2c for part in self.parts) else ()

    @property
    def parts(self) -> list[Part]:
        """The parts that its channels use, in the registry's order."""
        return [part for part in map(self.wired, PARTS) if part.channels]

    @property
    def claims(self) -> list[Claim]:
        """The pins that its tables, outputs and channels use, other than for I2C."""
        claims = [claim for key in TABLES if (table := getattr(self, key)) for claim in table.claims()]
        claims += [Claim("the purge output", self.purge.pin, "digital")] if self.purge else []
        claims += [Claim("the heater output", self.heater.pin, "PWM")] if self.heater else []
        on_pins = self.wired(AnalogPin).channels
        return claims + [Claim(f'channel "{each.name}"', each.source, "analog") for each in on_pins]

    @property
    def sweep_ms(self) -> float:
        return sum(self.wired(channel.part).read_ms(channel) for channel in self.channels)

    def wired(self, part: type[Part]) -> Part:
        settings = getattr(self, part.table.key) if part.table else None
        return part(self.hardware, settings, [channel for channel in self.channels if channel.part is part])

    def driver_args(self, channel: RigChannel) -> DriverArgs:
        return self.wired(channel.part).driver_args(channel)

    def converter(self, channel: RigChannel) -> Converter:
        return self.wired(channel.part).converter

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
        if not channel.is_analog:
            quantity = channel.part.quantity(channel)
            return Readout(channel.name, quantity.unit, quantity.decimals)
        unit = Voltage.parse(channel.measure or "") or self.voltage(channel, channel.measure != "millivolts")
        return Readout(channel.name, str(unit), 0 if unit.count_mv else 1)

    def _check_distinct(self) -> None:
        names: set[str] = set()
        sources: dict[str, str] = {}
        for channel in self.channels:
            name, source = channel.name, channel.source
            if name.casefold() in names:
                raise ValueError(f'two channels are named "{name}". Rename one')
            if source in sources and not channel.part.source_may_repeat:
                raise ValueError(f'channels "{sources[source]}" and "{name}" are both on {source}. Move one')
            names.add(name.casefold())
            sources[source] = name

    def _check_settings(self) -> None:
        cycled = [channel.name for channel in self.channels if channel.heater_cycle]
        if cycled and not self.heater:
            raise ValueError(f'channel "{cycled[0]}" needs a [heater] table that names its pins. Add one')
        if self.native_usb and self.hardware.native_usb is None:
            raise ValueError(f"the {self.hardware.title} has no native USB. Remove native_usb")
        if self.heater and not cycled:
            raise ValueError("no channel uses the [heater]. Add heater_cycle = true to the MQ-7's channel")
        if self.heater and self.period_ms > 1000 * self.heater.low_s / 2:
            raise ValueError("the period is too long to read the end of the heater's low phase. Shorten it")

    def _check_voltage(self, channel: RigChannel) -> None:
        converter = self.converter(channel)
        most_mv, limit = converter.most_mv, "takes"
        if channel.measure in ("resistance", "log-ratio") and measured_mv(converter) < most_mv:
            most_mv, limit = measured_mv(converter), "measures"
        if (reached_mv := 1000 * channel.supply_volts * channel.division) > most_mv + 1:
            divider = list(divider_for(converter, channel.supply_volts) or ())
            raise ValueError(
                f'channel "{channel.name}" can put {reached_mv / 1000:.1f} V on its input, more than the '
                f"{self.hardware.title} {limit}. Wire a divider, and write divider_ohms = {divider}"
            )
