"""Making a rig deliver what a model was trained on: the same names, units and period."""

from fuzzynose.codegen.channel import Channel
from fuzzynose.codegen.program import Program
from fuzzynose.data.units import conversion
from fuzzynose.errors import InputError
from fuzzynose.rig.bare_pins import bare_pins, is_plain_counts
from fuzzynose.rig.boards.spec import BoardSpec
from fuzzynose.rig.circuit import millivolts_for
from fuzzynose.rig.file import checked_rig
from fuzzynose.rig.model import Rig, RigChannel
from fuzzynose.rig.units import LOG_RATIO, OHM, Voltage

_PLACE = "The rig cannot supply this model"


def sensors_for(board: BoardSpec, program: Program | None, rig: Rig | None) -> tuple[Rig | None, list[str]]:
    """The rig that the firmware reads, or None for replay only; and what the user should know of it."""
    if rig is None:
        try:
            rig = bare_pins(board, program)
        except InputError as reason:
            return None, [
                f"Replay only: with no nose.toml, {reason} `fuzzynose verify` works; "
                "to read sensors, describe them with `fuzzynose init`."
            ]
        pins = ", ".join(f"{each.source} is {each.name}" if program else each.source for each in rig.channels)
        return rig, [f"With no nose.toml it reads the analog pins, and does not wait for heaters: {pins}."]
    if rig.board != board.name:
        place = f'The rig is for board = "{rig.board}", and does not suit the {board.title}'
        rig = checked_rig(rig.model_dump(exclude_defaults=True) | {"board": board.name}, place)
    if program is None:
        return rig, []
    result = _adapted(rig, program)
    notes = [
        f'"{new.name}" is converted to the model\'s unit, {new.unit}.'
        for old, new in zip(rig.readouts, result.readouts, strict=True)
        if old != new
    ]
    if result.period_ms != rig.period_ms:
        notes.append(
            f"It samples every {result.period_ms} ms, as the model was trained, not {rig.period_ms}."
        )
    return result, notes


def _adapted(rig: Rig, program: Program) -> Rig:
    """`rig` at the model's period, with its channels in units that convert to the model's."""
    inputs = inputs_by_channel(rig, program)
    content = rig.model_dump(exclude_defaults=True)
    content["period_ms"] = program.period_ms or rig.period_ms
    for index, wanted in inputs.items():
        content["channels"][index]["measure"] = _measure(rig, rig.channels[index], wanted)
    result = checked_rig(content, _PLACE)
    for index, wanted in inputs.items():
        _check_range(result, result.channels[index], wanted)
    return result


def inputs_by_channel(rig: Rig, program: Program) -> dict[int, Channel]:
    """The model's inputs in their order, each under the index of the rig's channel of that name."""
    indices = {channel.name.casefold(): index for index, channel in enumerate(rig.channels)}
    inputs: dict[int, Channel] = {}
    for wanted in program.inputs:
        if (index := indices.get(wanted.name.casefold())) is None:
            names = ", ".join(channel.name for channel in rig.channels)
            raise InputError(
                f'{_PLACE}: it has no channel "{wanted.name}", only {names}. '
                "Add or rename a channel in nose.toml, or build with --replay-only."
            )
        if index in inputs:
            raise InputError(
                f'{_PLACE}: its inputs "{inputs[index].name}" and "{wanted.name}" name the same channel, '
                "since case is ignored. Rename one and train again, or build with --replay-only."
            )
        inputs[index] = wanted
    return inputs


def _measure(rig: Rig, channel: RigChannel, wanted: Channel) -> str | None:
    own = rig.readout(channel).unit
    if not wanted.categories and conversion(own, wanted.unit):
        return channel.measure
    if not channel.is_analog and channel.part.quantity(channel).unit == OHM:
        if wanted.unit == LOG_RATIO:
            return "log-ratio"
        if conversion(OHM, wanted.unit):
            return None
    way_out = (
        "Record and train again on this rig, or build with --replay-only."
        if wanted.unit
        else "If it is in a unit, train again with --unit. "
        "Otherwise record and train again on this rig, or build with --replay-only."
    )
    if channel.is_analog:
        voltage = Voltage.parse(wanted.unit)
        if rig.converter(channel) == rig.hardware.converter and is_plain_counts(wanted, rig.hardware):
            return "counts"
        if conversion("mV", wanted.unit):
            return "millivolts"
        if wanted.unit == LOG_RATIO:
            return "log-ratio"
        if conversion(OHM, wanted.unit):
            return "resistance"
        if voltage and voltage.load_ohms:
            if channel.load_ohms:
                return wanted.unit
            way_out = "Give the channel its load_ohms in nose.toml, and it will be converted."
    raise InputError(
        f'{_PLACE}: "{wanted.name}" was trained in {wanted.unit or "no stated unit"}, which cannot be worked '
        f"out from the rig's {own or 'plain numbers'}. {way_out}"
    )


def _check_range(rig: Rig, channel: RigChannel, wanted: Channel) -> None:
    """Refuse a converter that would call the model's own training readings a fault."""
    if not channel.is_analog or channel.measure in (None, "counts", "millivolts", "log-ratio"):
        return
    converter = rig.converter(channel)
    low_mv, high_mv = converter.low * converter.step_mv, converter.high * converter.step_mv
    for value in wanted.scale.decode([wanted.low, wanted.high]):
        millivolts = millivolts_for(rig, channel, value, wanted.unit)
        if millivolts is not None and not 0.99 * low_mv <= millivolts <= 1.01 * high_mv:
            raise InputError(
                f'{_PLACE}: "{wanted.name}" reached {value:g} {wanted.unit} in training, which is '
                f"{millivolts:.0f} mV here, outside the {low_mv:.0f}-{high_mv:.0f} mV that can be "
                f"measured. Use a {'larger' if millivolts < low_mv else 'smaller'} load, or an ADS1115."
            )
