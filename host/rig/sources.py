"""Where a channel's reading comes from, and how nose.toml spells it."""

import re
from enum import StrEnum

_SPELLING = re.compile(
    r"ads1115:0x4[89ab]:[0-3]|mux:(1[0-5]|\d)|(sht3x|dht22):(temperature|humidity)|custom|(a|d|gpio)\d+",
    re.IGNORECASE | re.ASCII,
)


class Source(StrEnum):
    PIN = "pin"
    MUX = "mux"
    ADS1115 = "ads1115"
    SHT3X = "sht3x"
    DHT22 = "dht22"
    CUSTOM = "custom"


def normal_source(source: str) -> str:
    """Pins in capitals, and all else in small letters."""
    if not _SPELLING.fullmatch(source):
        raise ValueError(
            f'"{source}" is not a source. Write a pin ("A0", "GPIO34"), "ads1115:0x48:0" (addresses '
            '0x48-0x4B, inputs 0-3), "mux:0" (inputs 0-15), "sht3x:temperature", "dht22:humidity" or "custom"'
        )
    return source.lower() if ":" in source or source.lower() == "custom" else source.upper()
