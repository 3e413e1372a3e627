"""The pieces that a complete firmware is made of, to be priced. The user's own code comes on top."""

from fuzzynose.codegen.c.step import StepPlan
from fuzzynose.codegen.costs import Usage
from fuzzynose.codegen.integers import Optimize
from fuzzynose.codegen.program import Program
from fuzzynose.rig.boards.spec import BoardSpec
from fuzzynose.rig.clean_air import smell_cones
from fuzzynose.rig.model import Rig

_CORE_STACK_BYTES, _SWEEP_STACK_BYTES = 76, 20
_CHANNEL_BYTES, _INPUT_BYTES = 28, 23  # of a row in rig_tables.h


def firmware_usage(board: BoardSpec, rig: Rig | None, program: Program | None, optimize: Optimize) -> Usage:
    """With no rig it only replays, and with no program it only records."""
    usage = _model_usage(program, optimize) if program else Usage()
    if rig:  # the drivers and the model never run at once
        usage["stack"] = max(usage["stack"], _SWEEP_STACK_BYTES)
        usage.update(_rig_usage(rig, program))
    names = [*program.classes, *(each.name for each in program.inputs)] if program else [""]
    usage["stack"] += _CORE_STACK_BYTES + max(len(name.encode()) for name in names)
    usage["core model and rig" if program and rig else "core model" if program else "core rig"] += 1
    usage["core store"] += bool(usage["core baseline"] or usage["core teaching"])
    return usage + Usage(board.base_usage)


def _model_usage(program: Program, optimize: Optimize) -> Usage:
    classifier = program.classifier
    lessons = len(classifier.no_lessons.to_bytes()) if classifier.no_lessons else 0
    plan = classifier.plan(optimize)  # slow for a forest, and the search asks for each that it tries
    usage = StepPlan(program).usage + plan.usage + plan.verify_usage
    usage["ram"] += lessons + 2 * len(program.inputs) + 2 * len(program.features) * classifier.takes_widths
    usage.update({"core widths": classifier.takes_widths, "core teaching": bool(program.lesson_slots)})
    return usage


def _rig_usage(rig: Rig, program: Program | None) -> dict[str, int]:
    readouts, parts, count = rig.readouts, rig.parts, len(rig.channels)
    baselines = sum(each.is_log_ratio for each in readouts)
    cones = len(smell_cones(program, rig)) if program else 0
    has_i2c = any(part.i2c for part in parts) or not program
    has_own_pins = any(part.settings and list(part.settings.claims()) for part in parts)
    text = sum(len((each.name + each.unit).encode()) + 3 for each in readouts)
    # Firmware for recording carries the rig's description and the raw readings, for `doctor`.
    own = _INPUT_BYTES * len(program.inputs) if program else len(rig.description.encode())
    heated = sum(channel.heater_cycle for channel in rig.channels)
    return {
        "flash": text + own + _CHANNEL_BYTES * count + 2 * baselines * cones,
        "ram": (4 if program else 8) * count + 14 * baselines + 8 * heated,
        "core baseline": bool(baselines),
        "core cones": bool(cones),
        "rig warm-up": bool(rig.warm_up_s),
        "rig i2c": has_i2c,
        "rig heater": bool(rig.heater),
        "rig outputs": bool(has_i2c or rig.purge or rig.heater or has_own_pins),
        **{f"part {part.name}": 1 for part in parts},
    }
