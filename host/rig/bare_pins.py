"""The rig when there is no nose.toml: counts from a board's own analog pins, with no warm-up."""

from fuzzynose.codegen.channel import Channel
from fuzzynose.codegen.integers import Scale
from fuzzynose.codegen.program import Program
from fuzzynose.data.dataset import Recipe
from fuzzynose.data.names import analog_pin, is_bookkeeping, numbered_name, stated_quantity
from fuzzynose.data.units import conversion
from fuzzynose.errors import InputError
from fuzzynose.rig.boards.spec import BoardSpec
from fuzzynose.rig.file import checked_rig
from fuzzynose.rig.model import Rig
from fuzzynose.rig.units import Voltage
from fuzzynose.rig.wiring import pin_list

_DEFAULT_PERIOD_MS = 1000


def bare_pins(board: BoardSpec, program: Program | None) -> Rig:
    """Raises InputError with the reason, if the pins cannot supply the model."""
    names = pins = list(board.analog)
    if program:
        if not all(is_plain_counts(channel, board) for channel in program.inputs):
            raise InputError(f"the model's inputs are not counts from the pins of the {board.title}.")
        names = [channel.name for channel in program.inputs]
        if len(names) > len(pins):
            raise InputError(f"the model has {len(names)} inputs, but the board has only {pin_list(pins)}.")
        pins = [analog_pin(name) or pin for name, pin in zip(names, pins, strict=False)]
    period_ms = (program and program.period_ms) or _DEFAULT_PERIOD_MS
    circuit = {
        "oversample": 16 if period_ms >= 10 * len(names) else 1,
        "supply_volts": board.converter.most_mv / 1000,
    }
    channels = [{"name": name, "source": pin, **circuit} for name, pin in zip(names, pins, strict=True)]
    content = {"board": board.name, "period_ms": period_ms, "warm_up_s": 0, "channel": channels}
    return checked_rig(content, "the pins do not suit the model")


def is_plain_counts(wanted: Channel, board: BoardSpec) -> bool:
    """Whether it looks like what analogRead() gives, and the board's pins give that."""
    if not board.family.reads_counts:
        return False
    if wanted.unit == str(Voltage(board.converter.step_mv)):
        return True
    is_counts = conversion("counts", wanted.unit or stated_quantity(wanted.name, "") or "counts") is not None
    is_whole = wanted.scale == Scale() and not wanted.categories
    return is_counts and is_whole and wanted.low >= 0 and wanted.high <= board.converter.high


def require_recorded_pins(rig: Rig, recipe: Recipe) -> None:
    """Refuse bare pins unless each input is named after its pin, or the recordings had it in that place."""
    names = [channel.name for channel in rig.channels]
    if all(map(analog_pin, names)):
        return
    others = [recipe.label_column, recipe.recording_column]
    if numbered_name(1) not in recipe.header:  # an unnamed first column holds row numbers
        others.append(numbered_name(0))
    recorded = [
        name for name in recipe.header if name in names or not (name in others or is_bookkeeping(name))
    ]
    for place, (channel, column) in enumerate(zip(rig.channels, recorded or names, strict=False)):
        if (channel.name, channel.source) != (column, f"A{place}"):
            raise InputError(
                f'The model does not say which pin "{channel.name}" is on: its inputs are not simply A0, A1 '
                f"and so on, since the recordings had {', '.join(recorded or names)}. Run `fuzzynose init`, "
                "and give each input a channel with its name and pin; or build with --replay-only."
            )
