import sys
from pathlib import Path
from typing import Annotated

import typer

from fuzzynose.cli.options import AsJson, Port, RigPath, SimulatedModel
from fuzzynose.cli.output import note, print_json, progress
from fuzzynose.errors import InputError
from fuzzynose.text import counted, printable


def command(
    smell: Annotated[
        str | None, typer.Argument(metavar="[CLASS]", help="A new smell, or a known one to adjust.")
    ] = None,
    port: Port = None,
    samples: Annotated[int, typer.Option(min=1, max=255, help="How many samples to learn from.")] = 30,
    rise: Annotated[float, typer.Option(min=0, help="Seconds to let the sensors settle first.")] = 20,
    force: Annotated[
        bool, typer.Option("--force", help="Teach it even if it smells like another class.")
    ] = False,
    forget: Annotated[bool, typer.Option("--forget", help="Clear every lesson.")] = False,
    output: Annotated[
        Path | None,
        typer.Option("-o", "--output", help="Save --model here, with all that the board has learned."),
    ] = None,
    model: SimulatedModel = None,
    rig: RigPath = None,
    json: AsJson = False,
) -> None:
    """Teach a LAMDA board the smell in front of it, with no rebuild.

    With no CLASS, list its lessons.
    """
    import numpy as np

    from fuzzynose.cli.live import connect_live
    from fuzzynose.files import require_replaceable
    from fuzzynose.link import lessons
    from fuzzynose.link.waiting import gather_lesson
    from fuzzynose.model.file import MARKER

    if forget and (smell is not None or output):
        raise InputError("--forget: does not go with CLASS or -o. Run it by itself.")
    if output:
        if not model:
            raise InputError("-o: needs the model that was flashed. Name it with --model.")
        require_replaceable(output, MARKER)

    with connect_live(port, model, rig) as (board, loaded):
        if forget:
            lessons.forget(board)
        if smell is not None:
            lessons.pupil_for(board, smell)
            if sys.stdin.isatty():
                note(f"Put {smell} by the sensors, then press Enter.")
                sys.stdin.readline()
            with progress("Sniffing") as advance:
                lesson = gather_lesson(board, samples, rise, note, advance)
            if not force:
                lessons.require_distinct(smell, lesson)
            lessons.teach(board, smell, np.array([sample.features for sample in lesson], np.int16))
        if output and loaded:
            lessons.taught_model(board, loaded).save(output)
            note(f"Saved {output}.")
        known = lessons.require_teachable(board)
        taught = {board.classes[slot.label]: slot.rows for slot in known.slots}

    room = known.slot_count - len(taught)
    if json:
        print_json({"classes": board.classes, "taught": taught, "room": room})
        return
    for name, rows in taught.items():
        print(f"{printable(name)}: taught from {counted(rows, 'sample')}")
    print(f"Room for {counted(room, 'more class')}.")
