"""The portable core's sources for one model and rig, and the room that it takes."""

import zlib
from collections.abc import Sequence
from importlib.resources import files
from typing import NamedTuple

from fuzzynose.codegen.ctext import render
from fuzzynose.codegen.lamda.model import Lamda
from fuzzynose.codegen.program import Program
from fuzzynose.link.protocol import LOG_RATIO, ModelKind
from fuzzynose.rig.model import Rig

_CLEAN_NAMES = ("clean air", "air", "background", "ambient")


class _Channel(NamedTuple):
    name: str
    unit: str
    form: int


def core_files(program: Program | None, rig: Rig | None) -> dict[str, str]:
    """The text of each file of the core, by its name. With no rig it only replays."""
    sources = {
        path.name: path.read_text(encoding="utf-8")
        for path in files("fuzzynose.firmware").joinpath("core").iterdir()
        if path.name.endswith((".c", ".h"))
    }
    readouts = rig.readouts if rig else ()
    with_baseline = [each.name for each in readouts if each.is_log_ratio]
    sources["nose_config.h"] = render(
        "core/nose_config.h.j2",
        program=program,
        kinds=ModelKind,
        kind=program and ModelKind[program.classifier.kind.upper()],
        lesson_slots=_lesson_slots(program),
        clean_class=_clean_class(program.classes if program else ()),
        baseline_count=len(with_baseline),
        baseline_tag=zlib.crc32("\0".join(with_baseline).encode()),
        channels=[
            _Channel(each.name, each.unit, each.decimals | LOG_RATIO * each.is_log_ratio) for each in readouts
        ],
    )
    return dict(sorted(sources.items()))


def _lesson_slots(program: Program | None) -> int:
    return program.classifier.lesson_slots if program and isinstance(program.classifier, Lamda) else 0


def _clean_class(classes: Sequence[str]) -> int | None:
    """The class in which the baseline may follow drift."""
    names = [name.casefold().replace("_", " ").replace("-", " ") for name in classes]
    return next((names.index(name) for name in _CLEAN_NAMES if name in names), None)
