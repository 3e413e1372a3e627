"""TI's ADS1115, a 16-bit converter with four inputs."""

import math

from fuzzynose.rig.boards.spec import Converter
from fuzzynose.rig.parts.base import ChannelTable, DriverArgs, I2c, Part


class Ads1115(Part):
    name, title = "ads1115", "ADS1115"
    spelling, example = r"ads1115:0x4[89ab]:[0-3]", '"ads1115:0x48:0" (addresses 0x48-0x4B, inputs 0-3)'
    is_analog = is_timed = True
    i2c = I2c(range(0x48, 0x4C), "its channels' sources", "ADDR")
    channel_ms = 12
    unplugged_mv = math.nan  # open: it needs no resistor to ground

    def driver_args(self, channel: ChannelTable) -> DriverArgs:
        return DriverArgs(int(channel.source.split(":")[1], 16), self.input(channel))

    @property
    def converter(self) -> Converter:
        """On its widest range, 6.144 V. It shares the board's supply, and so its limit."""
        return Converter(0.1875, 8, 32767, self.board.converter.most_mv)


PART = Ads1115
