"""A linked firmware image."""

import re
from dataclasses import dataclass
from pathlib import Path

from elftools.elf.constants import SH_FLAGS
from elftools.elf.elffile import ELFFile
from elftools.elf.sections import SymbolTableSection

# Sections that hold nothing of the program's: AVR's other memories, and ESP32's placeholders.
_NOT_COUNTED = re.compile(r"\.(eeprom|fuse|lock|signature)|.*(dummy|noload|heap).*")


@dataclass(frozen=True)
class Sizes:
    flash_bytes: int
    ram_bytes: int  # static: the stack comes on top


def sizes(elf: Path) -> Sizes:
    flash = ram = 0
    with elf.open("rb") as file:
        for section in ELFFile(file).iter_sections():
            flags, size = section["sh_flags"], section["sh_size"]
            if flags & SH_FLAGS.SHF_ALLOC and not _NOT_COUNTED.fullmatch(section.name):
                flash += size if section["sh_type"] == "SHT_PROGBITS" else 0
                ram += size if flags & SH_FLAGS.SHF_WRITE and not section.name.startswith(".flash") else 0
    return Sizes(flash, ram)


def symbol_address(elf: Path, name: str) -> int:
    with elf.open("rb") as file:
        (table,) = ELFFile(file).iter_sections("SHT_SYMTAB")
        assert isinstance(table, SymbolTableSection)
        # Link-time optimisation may add a suffix.
        return next(int(each["st_value"]) for each in table.iter_symbols() if each.name.split(".")[0] == name)
