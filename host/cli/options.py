"""Arguments and options that several commands share."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Literal

import typer

from fuzzynose.errors import InputError
from fuzzynose.rig.boards import BOARDS


def _text_encoding(name: str | None) -> str | None:
    try:
        "a".encode(name or "ascii")
    except (LookupError, ValueError) as error:
        raise InputError(
            f"--encoding {name}: is not an encoding of text. Try cp1251, gbk or shift_jis."
        ) from error
    return name


ModelPath = Annotated[Path, typer.Argument(metavar="MODEL", help="A model file from `train`.")]
DataPaths = Annotated[list[Path], typer.Argument(metavar="DATA...", help="Files or folders of readings.")]
Encoding = Annotated[
    str | None,
    typer.Option(
        metavar="E",
        callback=_text_encoding,
        help="Of files that are not Unicode, such as gbk. Default: cp1252.",
    ),
]
AsJson = Annotated[bool, typer.Option("--json", help="Print one JSON object.")]
Port = Annotated[
    str | None,
    typer.Option(
        help="A device, a pyserial URL, or sim:uno, sim:mega, sim:native. Default: the one plugged in."
    ),
]
RigPath = Annotated[Path | None, typer.Option("--rig", help="The rig. Default: nose.toml, if it is here.")]
Optimize = Annotated[
    Literal["speed", "size"] | None, typer.Option(help="The layout of the C. Default: the faster that fits.")
]
SimulatedModel = Annotated[
    Path | None,
    typer.Option(
        "--model", metavar="MODEL", help="The model that the board holds; a sim: port is built from it."
    ),
]
OptionalModelPath = Annotated[
    Path | None, typer.Argument(metavar="[MODEL]", help="A model file. With none, firmware for recording.")
]
_ProjectFolder = Annotated[Path, typer.Option("--output", "-o", help="The PlatformIO project's folder.")]
_ReplayOnly = Annotated[bool, typer.Option("--replay-only", help="Read no sensors: for `verify` alone.")]


@dataclass(frozen=True)
class BuildOptions:
    model: OptionalModelPath = None
    board: Annotated[
        str | None, typer.Option(help=f"One of {', '.join(BOARDS)}. Default: the rig's, the model's, or uno.")
    ] = None
    output: _ProjectFolder = Path("nose-firmware")
    rig: RigPath = None
    optimize: Optimize = None
    replay_only: _ReplayOnly = False
