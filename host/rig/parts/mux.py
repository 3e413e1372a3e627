"""A CD74HC4067 multiplexer in front of an analog pin."""

from collections.abc import Iterator, Sequence

from fuzzynose.rig.parts.base import ChannelTable, DriverArgs, Table
from fuzzynose.rig.parts.pin import AnalogPin
from fuzzynose.rig.wiring import Claim, Pin


class MuxTable(Table):
    key = "multiplexer"
    signal: Pin
    select: tuple[Pin, Pin, Pin, Pin]  # S0 to S3

    def claims(self) -> Iterator[Claim]:
        yield Claim("the multiplexer's signal", self.signal, "analog")
        for bit, pin in enumerate(self.select):
            yield Claim(f"the multiplexer's S{bit}", pin, "digital")


class Mux(AnalogPin):
    name, title = "mux", "CD74HC4067"
    spelling, example = r"mux:(1[0-5]|\d)", '"mux:0" (inputs 0-15)'
    table = MuxTable
    is_timed = True
    channel_ms = 4  # to settle, before the pin is sampled
    shared_files = ("pin.c",)
    starter = """[multiplexer]  # a CD74HC4067, with its enable pin grounded
        signal = "<analog>"
        select = ["<spare>", "<spare>", "<spare>", "<spare>"]  # S0 to S3"""

    def driver_args(self, channel: ChannelTable) -> DriverArgs:
        return DriverArgs(self.board.analog[self.settings.signal], self.input(channel), channel.oversample)

    def c_config(self) -> Iterator[str]:
        for bit, pin in enumerate(self.settings.select):
            yield f"#define RIG_MUX_S{bit} {self.board.digital[pin]} /* {pin} */"

    def simulated_chips(self) -> Iterator[Sequence[float]]:
        yield *self.addresses, *(self.board.digital[pin] for pin in self.settings.select)


PART = Mux
