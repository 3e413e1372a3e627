"""A linked firmware image."""

from dataclasses import dataclass
from pathlib import Path

from elftools.elf.constants import SH_FLAGS
from elftools.elf.elffile import ELFFile

_OUTSIDE_FLASH_AND_RAM = (".eeprom", ".fuse", ".lock", ".signature")


@dataclass(frozen=True)
class Sizes:
    flash_bytes: int
    ram_bytes: int  # static: the stack comes on top


def sizes(elf: Path) -> Sizes:
    """For an AVR or bare-metal image."""
    flash = ram = 0
    with elf.open("rb") as file:
        for section in ELFFile(file).iter_sections():
            if section["sh_flags"] & SH_FLAGS.SHF_ALLOC and section.name not in _OUTSIDE_FLASH_AND_RAM:
                flash += section["sh_size"] * (section["sh_type"] == "SHT_PROGBITS")
                ram += section["sh_size"] * bool(section["sh_flags"] & SH_FLAGS.SHF_WRITE)
    return Sizes(flash, ram)
