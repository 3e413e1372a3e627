"""Any other sensor, read by the user's own code."""

from fuzzynose.codegen.c.text import c_comment, identifiers
from fuzzynose.rig.parts.base import ChannelTable, DriverArgs, Part, Quantity


class Custom(Part):
    name, title = "custom", "custom sensor"
    spelling, example = "custom", '"custom"'
    channel_keys = ("measure", "unit", "decimals")
    source_may_repeat = may_use_i2c = True
    hooks = ("begin",)
    user_file = "custom_sensors.cpp"
    is_simulated = False
    starter = """Anything else: `fuzzynose build` writes src/custom_sensors.cpp once, for you to fill in.
        [[channel]]
        name = "bme680"
        source = "custom"
        unit = "ohm"
        decimals = 0"""

    def driver_args(self, channel: ChannelTable) -> DriverArgs:
        return DriverArgs(self.channels.index(channel))

    @classmethod
    def quantity(cls, channel: ChannelTable) -> Quantity:
        return Quantity(channel.name, channel.unit, channel.decimals)

    @property
    def c_names(self) -> dict[str, ChannelTable]:
        stems = identifiers(channel.name for channel in self.channels)
        return {f"CUSTOM_{stem}": channel for stem, channel in zip(stems, self.channels, strict=True)}

    def c_config(self) -> list[str]:
        names = [f"    {name} /* {c_comment(each.name)} */" for name, each in self.c_names.items()]
        return ["enum custom_sensor {", ",\n".join(names), "};"]


PART = Custom
