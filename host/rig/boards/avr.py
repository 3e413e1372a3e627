"""The Arduino Uno, Nano and Mega."""

from dataclasses import replace

from fuzzynose.rig.boards.spec import SERIAL_PIN, BoardSpec, Converter, Family, SystemBuild, pins

_FAMILY = Family(
    platform="atmelavr@5.1.0",
    packages=("framework-arduino-avr", "tool-scons"),
    tools="the AVR tools",
    uploader="avrdude",
    uploads_to_url=False,
    layer=("board_arduino.cpp", "board_avr.cpp", "board_avr_i2c.cpp"),
    reads_counts=True,
    pull_up_ohms=(20_000, 35_000, 50_000),  # the data sheet gives the ends
    reading_ends_pull_up=False,
    near_flash_bytes=1 << 16,
    runs_in_simavr=True,
)
_OPTIBOOT = ("optiboot/optiboot.c", 0x7E00)

_UNO = BoardSpec(
    name="uno",
    title="Arduino Uno",
    family=_FAMILY,
    mcu="atmega328p",
    platformio_id="uno",
    compiler="toolchain-atmelavr/bin/avr-gcc",
    macros=("ARDUINO_AVR_UNO",),
    flash_bytes=32_256,
    ram_bytes=2_048,
    base_usage={"chip atmega328p": 1, "stack": 20},  # the stack is an interrupt's
    converter=Converter(5000 / 1024, 1, 1023, 5000),
    analog=pins("A", range(6), 14),
    digital=pins("D", range(2, 13)) | pins("A", range(6), 14),
    pwm=tuple(pins("D", (3, 5, 6, 9, 10, 11))),
    i2c=("A4", "A5"),
    avoided={"D0": SERIAL_PIN, "D1": SERIAL_PIN, "D13": "blinks at every reset"},
    # Shortens calls and jumps. It saves flash, and corrects jumps whose distance avr-gcc underestimates.
    flags=("-Wl,--relax",),
    # avrdude resets the board itself. PlatformIO's own reset fails on a simulated port, which has no DTR.
    ini_lines=("board_upload.disable_flushing = yes",),
    system_build=SystemBuild("standard", "arduino", 115200, *_OPTIBOOT),
)
_NANO = replace(
    _UNO,
    name="nano",
    title="Arduino Nano",
    platformio_id="nanoatmega328new",
    macros=("ARDUINO_AVR_NANO",),
    flash_bytes=30_720,
    analog=pins("A", range(8), 14),
    upload_advice="Many Nanos need --board nano-old.",
    system_build=SystemBuild("eightanaloginputs", "arduino", 115200, *_OPTIBOOT),
)
_OLD_NANO = replace(
    _NANO,
    name="nano-old",
    title="Arduino Nano (old bootloader)",
    platformio_id="nanoatmega328",
    flags=("-DBOARD_OLD_BOOTLOADER", *_NANO.flags),
    upload_advice="",
    system_build=SystemBuild("eightanaloginputs", "arduino", 57600, *_OPTIBOOT),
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
    base_usage={"chip atmega2560": 1, "stack": 26},
    analog=pins("A", range(16), 54),
    digital=pins("D", (*range(2, 13), *range(14, 54))) | pins("A", range(16), 54),
    pwm=tuple(pins("D", (*range(2, 13), 44, 45, 46))),
    i2c=("D20", "D21"),
    system_build=SystemBuild("mega", "wiring", 115200, "stk500v2/stk500boot_v2_mega2560.hex", 0x3E000),
)

BOARDS = (_UNO, _NANO, _OLD_NANO, _MEGA)
