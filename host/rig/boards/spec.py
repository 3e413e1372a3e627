"""What a board and its family must state about themselves."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

SERIAL_PIN = "carries the serial port"


@dataclass(frozen=True)
class Converter:
    """An analog-to-digital converter, as its driver reports it."""

    step_mv: float
    low: int  # in steps; at or beyond these two a reading cannot be trusted
    high: int
    most_mv: float  # that the input takes without harm


@dataclass(frozen=True)
class Family:
    """Boards that share a PlatformIO platform and a board layer."""

    platform: str
    packages: tuple[str, ...]  # that PlatformIO installs for it, besides the compiler
    tools: str  # what a message calls those
    uploader: str
    uploads_to_url: bool
    layer: tuple[str, ...]  # its source files, in firmware/arduino
    reads_counts: bool  # whether board_analog_read() gives what analogRead() does, and not millivolts
    pull_up_ohms: tuple[int, int, int]  # least, typical and most
    reading_ends_pull_up: bool  # whether reading an analog pin switches its pull-up off
    near_flash_bytes: int | None = None  # how far plain reads of constants reach, if not to all of flash
    runs_in_simavr: bool = False  # if not, its rigs are simulated natively
    native_usb_flags: str = ""


@dataclass(frozen=True)
class SystemBuild:
    """How the system's AVR tools build and upload for a board, as the official platform does."""

    variant: str
    protocol: str
    baud: int
    bootloader: str  # a hex or C file in the core's bootloaders folder, for the simulated board
    boot_address: int
    cpu_hz: int = 16_000_000


@dataclass(frozen=True)
class BoardSpec:
    """Pins map the names printed on the board to Arduino's numbers."""

    name: str
    title: str
    family: Family
    mcu: str
    platformio_id: str
    compiler: str  # the official one, under PlatformIO's packages folder
    macros: tuple[str, ...]  # that PlatformIO's manifest for it defines
    flash_bytes: int  # that a sketch may use
    ram_bytes: int
    base_usage: Mapping[str, int]  # of the Arduino core and the board layer; see codegen/costs.py
    converter: Converter
    analog: Mapping[str, int]
    digital: Mapping[str, int]  # that can drive an output, and have a pull-up
    pwm: tuple[str, ...]
    i2c: tuple[str, str]  # SDA, SCL
    avoided: Mapping[str, str]  # pins that exist, with what rules them out
    clips_mv: tuple[int, int] | None = None  # its lowest and highest reading, if not 0 and converter.high
    native_usb: bool | None = None  # whether the cable goes to the chip's own USB port; None if it has none
    flags: tuple[str, ...] = ()  # for the compiler and the linker
    ini_lines: tuple[str, ...] = ()  # for platformio.ini
    upload_advice: str = ""  # after an upload has failed
    system_build: SystemBuild | None = None  # None if only PlatformIO's own tools build for it


def pins(prefix: str, numbers: Iterable[int], first: int = 0) -> dict[str, int]:
    return {f"{prefix}{number}": first + number for number in numbers}
