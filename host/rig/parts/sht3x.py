"""Sensirion's SHT30, SHT31 and SHT35: temperature and humidity."""

from pydantic import field_validator

from fuzzynose.rig.parts.base import CLIMATE, ChannelTable, DriverArgs, I2c, Part, Table

_I2C = I2c((0x44, 0x45), "the address under [sht3x]", "ADDR")


class Sht3xTable(Table):
    key = "sht3x"
    address: int = 0x44

    @field_validator("address")
    @classmethod
    def _check_address(cls, address: int) -> int:
        if address not in _I2C.addresses:
            raise ValueError("should be 0x44, or 0x45 if its ADDR pin is high")
        return address


class Sht3x(Part):
    name, title = "sht3x", "SHT3x"
    spelling, example = r"sht3x:(temperature|humidity)", '"sht3x:temperature"'
    table = Sht3xTable
    quantities = CLIMATE
    i2c = _I2C
    channel_ms = 21
    is_timed = True
    hooks = ("start",)
    starter = """Climate, from an SHT3x with SDA on <sda> and SCL on <scl>. Mount it away from the heaters.
        [[channel]]
        name = "temperature"
        source = "sht3x:temperature"
        [[channel]]
        name = "humidity"
        source = "sht3x:humidity"
        [sht3x]
        address = 0x44"""

    def driver_args(self, channel: ChannelTable) -> DriverArgs:
        return DriverArgs(self.settings.address, self.input(channel))


PART = Sht3x
