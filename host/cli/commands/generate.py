from pathlib import Path
from typing import Annotated

import typer

from fuzzynose.cli.options import AsJson, ModelPath, Optimize
from fuzzynose.cli.output import print_json
from fuzzynose.text import printable


def command(
    model: ModelPath,
    output: Annotated[Path, typer.Option("--output", "-o", metavar="DIR", help="The library's folder.")],
    name: Annotated[
        str | None, typer.Option(help="The prefix of every C name. Default: the model file's.")
    ] = None,
    optimize: Optimize = None,
    json: AsJson = False,
) -> None:
    """Write a model as a C library for Arduino and PlatformIO."""
    from fuzzynose.codegen.c.library import estimate, library_name
    from fuzzynose.model.file import Model
    from fuzzynose.project.footprint import best_layout
    from fuzzynose.rig.boards import board_named

    loaded = Model.load(model)
    name = library_name(model.stem) if name is None else name
    layout = optimize or (best_layout(loaded.program, board_named(loaded.board)) if loaded.board else "speed")
    loaded.generate(output, name, layout)
    size = estimate(loaded.program, layout)
    header = output / "src" / f"{name}.h"
    if json:
        sizes = {"estimated_flash_bytes": size.flash_bytes, "state_bytes": size.ram_bytes}
        print_json({"name": name, "header": str(header), "optimize": layout, **sizes})
    else:
        print(f"Wrote {printable(str(header))} and its sources, laid out for {layout}.")
        print(f"On an AVR, expect about {size.flash_bytes:,} bytes of flash and {size.ram_bytes:,} of state.")
