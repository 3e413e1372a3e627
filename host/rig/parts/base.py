"""What a part states about itself. The defaults suit a chip that needs no more than an address."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from typing import Annotated, Any, ClassVar, NamedTuple

from pydantic import Field

from fuzzynose.codegen.channel import Name
from fuzzynose.rig.boards.spec import BoardSpec, Converter
from fuzzynose.rig.wiring import Claim
from fuzzynose.schema import Frozen

Ohms = Annotated[float, Field(ge=100, le=10_000_000)]


class ChannelTable(Frozen):
    """The keys of a [[channel]]. `RigChannel` checks them against its part."""

    name: Name
    source: str
    measure: str | None = None  # counts, millivolts, resistance, log-ratio, or a Voltage unit to convert to
    load_ohms: Ohms | None = None
    supply_volts: Annotated[float, Field(ge=0.1, le=24)] = 5.0
    divider_ohms: tuple[Ohms, Ohms] | None = None  # from the sensor to the pin, and from the pin to ground
    oversample: Annotated[int, Field(ge=1, le=64)] = 16
    heater_cycle: bool = False
    unit: Annotated[str, Field(pattern=r"^[^,;\[\]\x00-\x1f]{0,40}$")] = ""  # of a custom source
    decimals: Annotated[int, Field(ge=0, le=6)] = 0  # likewise


class Table(Frozen):
    """The settings under [`key`] in nose.toml. If all have defaults, the table may be left out."""

    key: ClassVar[str]

    def claims(self) -> Iterable[Claim]:
        return ()


class Quantity(NamedTuple):
    """What a digital sensor's driver gives: a value in `unit`, times ten to the power of `decimals`."""

    name: str
    unit: str
    decimals: int
    typical: float = 0  # what the simulated part gives until it is fed


CLIMATE = (Quantity("temperature", "degC", 2, 22.0), Quantity("humidity", "%RH", 2, 45.0))


class I2c(NamedTuple):
    addresses: Sequence[int]  # that the chip can have
    setting: str = ""  # where nose.toml chooses the address, for `doctor`'s advice
    pin: str = ""  # the chip's pin that chooses it


class DriverArgs(NamedTuple):
    """See drivers.h."""

    address: int
    input: int = 0
    samples: int = 1


class Part(ABC):
    """The class holds a part's facts. An instance adds one rig's board, settings and channels."""

    name: str  # of its module, driver and chip model, and of its size in codegen/costs.toml
    title: str
    spelling: str  # a regular expression for its sources
    example: str  # of a source, for messages
    starter = ""  # its example in a new nose.toml; <sda>, <scl>, <analog> and each <spare> become pins
    table: type[Table] | None = None
    quantities: Sequence[Quantity] = ()  # by input number; a source ends with the name of one
    is_analog = False  # whether it converts a voltage, and so has no quantities
    channel_keys: tuple[str, ...] = ()  # the keys of [[channel]] that it takes, besides an analog input's
    source_may_repeat = False
    i2c: I2c | None = None
    may_use_i2c = False  # at addresses that are not known
    channel_ms = 0.0  # the longest that its driver takes over a channel
    startup_s = 0.0  # how long it may be silent after a reset
    is_timed = False  # whether its driver reads job->elapsed_ms
    hooks: tuple[str, ...] = ()  # that its driver has: "begin" at reset, "start" before each sweep
    shared_files: tuple[str, ...] = ()  # in firmware/drivers, that its driver needs
    user_file: str | None = None  # in templates/project, written once for the user to fill in
    is_simulated = True
    unplugged_mv = 0.0  # on an analog input with no sensor, given the tutorial's resistor to ground

    def __init__(self, board: BoardSpec, settings: Any, channels: Sequence[ChannelTable]) -> None:
        self.board, self.settings, self.channels = board, settings, channels

    @abstractmethod
    def driver_args(self, channel: ChannelTable) -> DriverArgs: ...

    @classmethod
    def input(cls, channel: ChannelTable) -> int:
        """The number that its source ends with, or that of the quantity."""
        last, names = channel.source.rpartition(":")[2], [each.name for each in cls.quantities]
        return names.index(last) if names else int(last)

    @classmethod
    def quantity(cls, channel: ChannelTable) -> Quantity:
        return cls.quantities[cls.input(channel)]

    @property
    def converter(self) -> Converter:
        return self.board.converter

    @property
    def addresses(self) -> list[int]:
        """One for each chip."""
        return sorted({self.driver_args(channel).address for channel in self.channels})

    def check(self) -> None:
        """Raise ValueError, with the remedy, if its channels and its table do not go together."""
        if self.table and self.settings is None:
            name, key = self.channels[0].name, self.table.key
            raise ValueError(f'channel "{name}" needs a [{key}] table that names its pins. Add one')

    def read_ms(self, channel: ChannelTable) -> float:
        return self.channel_ms

    def c_config(self) -> Iterable[str]:
        """Lines for rig_config.h."""
        return ()

    def simulated_chips(self) -> Iterable[Sequence[float]]:
        """For each chip on the simulator's bench: its address, and any arguments that its model takes."""
        return [(address,) for address in self.addresses]
