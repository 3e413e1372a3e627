"""The board's own analog pins."""

import math
from collections.abc import Iterator, Sequence
from string import digits

from fuzzynose.rig.boards import BOARDS
from fuzzynose.rig.parts.base import ChannelTable, DriverArgs, Part

_PREFIXES = {pin.rstrip(digits) for board in BOARDS.values() for pin in (*board.analog, *board.digital)}
_SAMPLE_MS = 0.3  # a conversion, and the pass of the loop around it


class AnalogPin(Part):
    name, title = "pin", "analog pin"
    spelling, example = rf"({'|'.join(sorted(_PREFIXES))})\d+", 'a pin ("A0", "GPIO34")'
    is_analog = True

    def driver_args(self, channel: ChannelTable) -> DriverArgs:
        return DriverArgs(self.board.analog[channel.source], samples=channel.oversample)

    def read_ms(self, channel: ChannelTable) -> float:
        return self.channel_ms + (channel.oversample + 1) * _SAMPLE_MS

    def simulated_chips(self) -> Iterator[Sequence[float]]:
        """Every analog pin, with or without a channel."""
        board, converter = self.board, self.converter
        clips_mv = board.clips_mv or (0, converter.high * converter.step_mv)
        for name, pin in board.analog.items():
            pull_up_ohms = board.family.pull_up_ohms if name in board.digital else (math.inf,) * 3
            yield pin, *pull_up_ohms, converter.most_mv, *clips_mv, int(board.family.reading_ends_pull_up)


PART = AnalogPin
