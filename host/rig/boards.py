"""The boards that firmware is built for."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Literal

from fuzzynose.errors import InputError


@dataclass(frozen=True)
class Converter:
    """An analog-to-digital converter, as its driver reports it."""

    step_mv: float
    low: int  # in steps; at or beyond these two a reading cannot be trusted
    high: int
    most_mv: float  # that the input takes without harm


@dataclass(frozen=True)
class BoardSpec:
    """Pins map the names printed on the board to Arduino's numbers."""

    name: str
    title: str
    family: Literal["avr", "esp32"]
    mcu: str
    platformio_id: str
    macros: tuple[str, ...]  # that PlatformIO's manifest for it defines
    flash_bytes: int  # that a sketch may use
    ram_bytes: int
    converter: Converter
    analog: Mapping[str, int]
    digital: Mapping[str, int]  # that can drive an output
    pwm: tuple[str, ...]
    i2c: tuple[str, str]  # SDA, SCL
    avoided: Mapping[str, str] = field(default_factory=dict)  # pins that exist, with what rules them out
    native_usb: bool | None = None  # whether the cable goes to the chip's own USB port; None if it has none


def _pins(prefix: str, numbers: Iterable[int], first: int = 0) -> dict[str, int]:
    return {f"{prefix}{number}": first + number for number in numbers}


def _because(reason: str, numbers: Iterable[int], prefix: str = "GPIO") -> dict[str, str]:
    return dict.fromkeys(_pins(prefix, numbers), reason)


_SERIAL = "carries the serial port"
_STRAPPING = "is a strapping pin, whose level at reset decides how the chip boots"
_MEMORY = "is wired to the module's memory"

_UNO = BoardSpec(
    name="uno",
    title="Arduino Uno",
    family="avr",
    mcu="atmega328p",
    platformio_id="uno",
    macros=("ARDUINO_AVR_UNO",),
    flash_bytes=32_256,
    ram_bytes=2_048,
    converter=Converter(5000 / 1024, 1, 1023, 5000),
    analog=_pins("A", range(6), 14),
    digital=_pins("D", range(2, 13)) | _pins("A", range(6), 14),
    pwm=tuple(_pins("D", (3, 5, 6, 9, 10, 11))),
    i2c=("A4", "A5"),
    avoided=_because(_SERIAL, (0, 1), "D") | {"D13": "blinks at every reset"},
)
_NANO = replace(
    _UNO,
    name="nano",
    title="Arduino Nano",
    platformio_id="nanoatmega328new",
    macros=("ARDUINO_AVR_NANO",),
    flash_bytes=30_720,
    analog=_pins("A", range(8), 14),
)
_OLD_NANO = replace(
    _NANO, name="nano-old", title="Arduino Nano (old bootloader)", platformio_id="nanoatmega328"
)
_MEGA = replace(
    _UNO,
    name="mega",
    title="Arduino Mega 2560",
    mcu="atmega2560",
    platformio_id="megaatmega2560",
    macros=("ARDUINO_AVR_MEGA2560",),
    flash_bytes=253_952,
    ram_bytes=8_192,
    analog=_pins("A", range(16), 54),
    digital=_pins("D", (*range(2, 13), *range(14, 54))) | _pins("A", range(16), 54),
    pwm=tuple(_pins("D", (*range(2, 13), 44, 45, 46))),
    i2c=("D20", "D21"),
)


def _esp32(
    name: str,
    title: str,
    platformio_id: str,
    macros: tuple[str, ...],
    range_mv: tuple[int, int],
    analog: Iterable[int],
    digital: Iterable[int],
    i2c: tuple[str, str],
    avoided: Mapping[str, str],
    native_usb: bool | None = None,
) -> BoardSpec:
    outputs = _pins("GPIO", digital)
    return BoardSpec(
        name=name,
        title=title,
        family="esp32",
        mcu=name,
        platformio_id=platformio_id,
        macros=macros,
        flash_bytes=1_310_720,  # an application partition on a module with 4 MB, the least that they have
        ram_bytes=327_680,
        converter=Converter(1, *range_mv, 3300),
        analog=_pins("GPIO", analog),
        digital=outputs,
        pwm=tuple(outputs),
        i2c=i2c,
        avoided=avoided,
        native_usb=native_usb,
    )


# Only ADC1 is offered: ADC2 gives no reading while WiFi is on.
_ESP32 = _esp32(
    "esp32",
    "ESP32 DevKit",
    "esp32dev",
    ("ARDUINO_ESP32_DEV",),
    (150, 2450),
    (32, 33, 34, 35, 36, 39),
    (4, 13, 16, 17, 18, 19, 21, 22, 23, 25, 26, 27, 32, 33),
    ("GPIO21", "GPIO22"),
    _because(_SERIAL, (1, 3))
    | _because(_STRAPPING, (0, 2, 5, 12, 15))
    | _because(_MEMORY, range(6, 12))
    | {"GPIO14": "pulses at every reset"},
)
_ESP32_S3 = _esp32(
    "esp32s3",
    "ESP32-S3 DevKitC-1",
    "esp32-s3-devkitc-1",
    ("ARDUINO_ESP32S3_DEV", "ARDUINO_USB_MODE=1", "ARDUINO_RUNNING_CORE=1", "ARDUINO_EVENT_RUNNING_CORE=1"),
    (10, 3100),
    (1, 2, *range(4, 11)),
    (1, 2, *range(4, 19), 21, *range(38, 43), 47, 48),
    ("GPIO8", "GPIO9"),
    _because(_SERIAL, (19, 20, 43, 44))
    | _because(_STRAPPING, (0, 3, 45, 46))
    | _because(_MEMORY, range(26, 38)),
    native_usb=False,
)
_ESP32_C3 = _esp32(
    "esp32c3",
    "ESP32-C3 DevKitM-1",
    "esp32-c3-devkitm-1",
    ("ARDUINO_ESP32C3_DEV",),
    (10, 2500),
    (0, 1, 3, 4),
    (0, 1, 3, 4, 5, 6, 7, 10),
    ("GPIO8", "GPIO9"),
    _because(_SERIAL, range(18, 22)) | _because(_STRAPPING, (2, 8, 9)) | _because(_MEMORY, range(11, 18)),
    native_usb=False,
)

BOARDS = {board.name: board for board in (_UNO, _NANO, _OLD_NANO, _MEGA, _ESP32, _ESP32_S3, _ESP32_C3)}


def board_named(name: str) -> BoardSpec:
    if name not in BOARDS:
        raise InputError(f'There is no board "{name}". Choose from {", ".join(BOARDS)}.')
    return BOARDS[name]
