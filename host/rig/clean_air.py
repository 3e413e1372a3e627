"""Which of a model's classes is clean air, and in which direction each smell moves the sensors."""

import math

from fuzzynose.codegen.program import Program
from fuzzynose.codegen.signals import inputs_behind, quantities_of
from fuzzynose.errors import InputError
from fuzzynose.rig.model import Rig
from fuzzynose.rig.units import LOG_RATIO

CLEAN_AIR = "clean air"
_USUAL_NAMES = (CLEAN_AIR, "air", "background", "ambient", "clean")
_AT_BASELINE = 0.05  # of a log ratio
_AXIS_LENGTH = 1024  # see nose_baseline.c
_NARROWEST, _WIDEST = math.radians(3), math.radians(9)  # half-angles


def clean_class(program: Program, rig: Rig | None) -> str | None:
    """The one that the rig names; or else one with a usual name; or else one that lies at the baseline."""
    by_key = {_key(name): name for name in reversed(program.classes)}
    if rig and rig.clean_class:
        if _key(rig.clean_class) not in by_key:
            raise InputError(
                f'The rig has clean_class = "{rig.clean_class}", but the model\'s classes are '
                f"{', '.join(program.classes)}. Name one of those in nose.toml, or remove the line."
            )
        return rig.clean_class if rig.clean_class in program.classes else by_key[_key(rig.clean_class)]
    if named := [by_key[name] for name in _USUAL_NAMES if name in by_key]:
        return named[0]
    farthest = {name: max(map(abs, ratios.values())) for name, ratios in _log_ratios(program).items()}
    return min(
        (name for name in farthest if farthest[name] <= _AT_BASELINE), key=farthest.__getitem__, default=None
    )


def smell_cones(program: Program, rig: Rig) -> dict[str, list[int]]:
    """For each smell, the directions over the rig's log-ratio channels in which the baseline may not move.

    Ageing moves all sensors equally and must be followed, so a cone spans at most half the angle to it.
    """
    channels = [each.name.casefold() for each in rig.readouts if each.is_log_ratio]
    cones, clean = {}, clean_class(program, rig)
    for name, ratios in _log_ratios(program).items():
        length = math.hypot(*ratios.values())
        if name == clean or length <= _AT_BASELINE or not channels:
            continue
        from_ageing = math.acos(min(abs(sum(ratios.values())) / length / math.sqrt(len(ratios)), 1))
        if (half_angle := min(from_ageing / 2, _WIDEST)) > _NARROWEST:
            scale = _AXIS_LENGTH / math.cos(half_angle) / length
            cones[name] = [round(scale * ratios[each]) or 1 if each in ratios else 0 for each in channels]
    return cones


def raises_resistance(program: Program) -> bool:
    """Whether a known smell does, as ozone and nitrogen dioxide do."""
    return any(max(ratios.values()) > 2 * _AT_BASELINE for ratios in _log_ratios(program).values())


def _log_ratios(program: Program) -> dict[str, dict[str, float]]:
    """Each class's centre on the log ratios that the envelope watches, by lower-case channel name."""
    envelope, centres = program.envelope, dict[str, dict[str, float]]()
    if envelope is None:
        return centres
    quantities, behind = quantities_of(program.signals, program.inputs), inputs_behind(program.signals)
    for column, index in enumerate(envelope.signals):
        quantity = quantities[index]
        if program.signals[index].follows_input and quantity.unit == LOG_RATIO:
            channel = program.inputs[min(behind[index])].name.casefold()
            for name, row in zip(program.classes, envelope.centres, strict=True):
                centres.setdefault(name, {})[channel] = float(quantity.scale.decode(row[column]))
    return centres


def _key(name: str) -> str:
    return name.casefold().replace("_", " ").replace("-", " ")
