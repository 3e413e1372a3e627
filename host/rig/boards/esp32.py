"""The ESP32, ESP32-S3 and ESP32-C3. Only ADC1 is offered: ADC2 gives no reading while WiFi is on."""

from collections.abc import Iterable
from functools import partial
from typing import Any

from fuzzynose.rig.boards.spec import SERIAL_PIN, BoardSpec, Converter, Family, pins

_FAMILY = Family(
    platform="espressif32@6.13.0",
    packages=("framework-arduinoespressif32", "tool-esptoolpy", "tool-scons"),
    tools="Espressif's tools",
    uploader="esptool",
    uploads_to_url=True,
    layer=("board_arduino.cpp", "board_esp32.cpp"),
    reads_counts=False,
    pull_up_ohms=(45_000, 45_000, 45_000),  # the data sheet gives only the typical
    reading_ends_pull_up=True,
    native_usb_flags="-DARDUINO_USB_MODE=1 -DARDUINO_USB_CDC_ON_BOOT=1",
)
_gpio = partial(pins, "GPIO")


def _board(name: str, range_mv: tuple[int, int], digital: dict[str, int], **facts: Any) -> BoardSpec:
    return BoardSpec(
        name=name,
        family=_FAMILY,
        mcu=name,
        flash_bytes=1_310_720,  # an application partition on a module with 4 MB, the least that they have
        ram_bytes=327_680,
        base_usage={"flash": 330_000, "ram": 26_000, "stack": 8192},  # not fitted: there is room to spare
        converter=Converter(1, *range_mv, 3300),
        digital=digital,
        pwm=tuple(digital),
        **facts,
    )


def _avoided(serial: Iterable[int], strapping: Iterable[int], memory: Iterable[int]) -> dict[str, str]:
    reasons = {
        SERIAL_PIN: serial,
        "is a strapping pin, whose level at reset decides how the chip boots": strapping,
        "is wired to the module's memory": memory,
    }
    return {pin: reason for reason, numbers in reasons.items() for pin in _gpio(numbers)}


_ESP32 = _board(
    name="esp32",
    title="ESP32 DevKit",
    platformio_id="esp32dev",
    compiler="toolchain-xtensa-esp32/bin/xtensa-esp32-elf-gcc",
    macros=("ARDUINO_ESP32_DEV",),
    range_mv=(150, 2450),
    clips_mv=(142, 3100),  # what its calibration makes of the lowest code, and about the highest
    analog=_gpio((32, 33, 34, 35, 36, 39)),
    digital=_gpio((4, 13, 16, 17, 18, 19, 21, 22, 23, 25, 26, 27, 32, 33)),
    i2c=("GPIO21", "GPIO22"),
    avoided=_avoided((1, 3), (0, 2, 5, 12, 15), range(6, 12)) | {"GPIO14": "pulses at every reset"},
)
_ESP32_S3 = _board(
    name="esp32s3",
    title="ESP32-S3 DevKitC-1",
    platformio_id="esp32-s3-devkitc-1",
    compiler="toolchain-xtensa-esp32s3/bin/xtensa-esp32s3-elf-gcc",
    macros=(
        "ARDUINO_ESP32S3_DEV",
        "ARDUINO_USB_MODE=1",
        "ARDUINO_RUNNING_CORE=1",
        "ARDUINO_EVENT_RUNNING_CORE=1",
    ),
    range_mv=(10, 3100),
    analog=_gpio((1, 2, *range(4, 11))),
    digital=_gpio((1, 2, *range(4, 19), 21, *range(38, 43), 47, 48)),
    i2c=("GPIO8", "GPIO9"),
    avoided=_avoided((19, 20, 43, 44), (0, 3, 45, 46), range(26, 38)),
    native_usb=False,
    # An image for the DevKitC's 8 MB does not start on a module with 4. This one starts on both.
    ini_lines=("board_upload.flash_size = 4MB", "board_build.partitions = default.csv"),
)
_ESP32_C3 = _board(
    name="esp32c3",
    title="ESP32-C3 DevKitM-1",
    platformio_id="esp32-c3-devkitm-1",
    compiler="toolchain-riscv32-esp/bin/riscv32-esp-elf-gcc",
    macros=("ARDUINO_ESP32C3_DEV",),
    range_mv=(10, 2500),
    analog=_gpio((0, 1, 3, 4)),
    digital=_gpio((0, 1, 3, 4, 5, 6, 7, 10)),
    i2c=("GPIO8", "GPIO9"),
    avoided=_avoided(range(18, 22), (2, 8, 9), range(11, 18)),
    native_usb=False,
)

BOARDS = (_ESP32, _ESP32_S3, _ESP32_C3)
