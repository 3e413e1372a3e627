"""Aosong's DHT22 (AM2302): temperature and humidity, on one pin."""

from collections.abc import Iterator

from fuzzynose.rig.parts.base import CLIMATE, ChannelTable, DriverArgs, Part, Table
from fuzzynose.rig.wiring import Claim, Pin


class Dht22Table(Table):
    key = "dht22"
    pin: Pin

    def claims(self) -> Iterator[Claim]:
        yield Claim("the DHT22", self.pin, "digital")


class Dht22(Part):
    name, title = "dht22", "DHT22"
    spelling, example = r"dht22:(temperature|humidity)", '"dht22:humidity"'
    table = Dht22Table
    quantities = CLIMATE
    channel_ms = 7
    startup_s = 2  # its rest between readings, if it was read just before the reset
    starter = '[dht22]\npin = "<spare>"'

    def driver_args(self, channel: ChannelTable) -> DriverArgs:
        return DriverArgs(self.board.digital[self.settings.pin], self.input(channel))


PART = Dht22
