"""Checks of what is wired to a board's pins. Each raises ValueError with the remedy."""

from collections.abc import Iterable, Sequence
from string import digits
from typing import Annotated, Literal, NamedTuple

from pydantic import AfterValidator

from fuzzynose.rig.boards.spec import BoardSpec, Converter

_MORE_INPUTS = "add an ADS1115 or a CD74HC4067"
_SLACK = 1.05  # a supply may be this much above its rating
# A divider is a second load, so its resistors are large: small ones hide a sensor of high resistance.
_UPPER_OHMS, _LOWER_OHMS = (47_000, 120_000, 220_000, 470_000, 1_000_000), 100_000

Pin = Annotated[str, AfterValidator(str.upper)]


class Claim(NamedTuple):
    """A pin that something needs for itself."""

    owner: str
    pin: str
    use: Literal["analog", "digital", "PWM"]


def divider_for(converter: Converter, supply_volts: float) -> tuple[int, int] | None:
    """What keeps a sensor's output inside the converter's range; None if it needs no divider."""
    supply_mv = 1000 * supply_volts
    if supply_mv <= measured_mv(converter) + 1:
        return None
    most_mv = min(converter.most_mv, converter.high * converter.step_mv)
    least_upper = _LOWER_OHMS * (_SLACK * supply_mv / most_mv - 1)
    return next(upper for upper in _UPPER_OHMS if upper >= least_upper), _LOWER_OHMS


def measured_mv(converter: Converter) -> float:
    """The most that a rig may put on an input from which it works out a resistance."""
    return min(converter.most_mv, _SLACK * converter.high * converter.step_mv)


def pin_list(pins: Iterable[str]) -> str:
    """For example "A0-A3, A6"."""
    runs: list[list[str]] = []
    for pin in pins:
        prefix = pin.rstrip(digits)
        if runs and runs[-1][-1] == f"{prefix}{int(pin.removeprefix(prefix)) - 1}":
            runs[-1].append(pin)
        else:
            runs.append([pin])
    return ", ".join(f"{run[0]}-{run[-1]}" if len(run) > 2 else ", ".join(run) for run in runs)


def check_pins(board: BoardSpec, claims: Sequence[Claim], bus: str | None) -> None:
    """`bus` names a part on I2C, if there is one."""
    taken = dict.fromkeys(board.i2c, f"the {bus} needs for I2C") if bus else {}
    usable = {
        use: [pin for pin in pins if pin not in taken]
        for use, pins in (("analog", board.analog), ("digital", board.digital), ("PWM", board.pwm))
    }
    wanted = {claim.pin for claim in claims}
    for who, pin, use in claims:
        if pin in taken:
            problem = f"which {taken[pin]}"
        elif pin in board.avoided:
            problem = f"which {board.avoided[pin]}"
        elif pin not in usable[use]:
            problem = f"which is not among the {board.title}'s usable {use} pins"
        else:
            taken[pin] = f"{who} already has"
            continue
        if free := [pin for pin in usable[use] if pin not in wanted]:
            way_out = f"Use {pin_list(free)}" + (f", or {_MORE_INPUTS}" if use == "analog" else "")
        else:
            way_out = f"{pin_list(usable[use])} are all taken: {_MORE_INPUTS}, or use a board with more pins"
        raise ValueError(f"{who} is on {pin}, {problem}. {way_out}")
