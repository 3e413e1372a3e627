import shlex
from contextlib import ExitStack, closing
from pathlib import Path
from random import Random
from typing import Annotated

import typer

from fuzzynose.cli.options import AsJson, Port, RigPath
from fuzzynose.cli.output import note, print_json
from fuzzynose.text import counted, printable

_DEFAULT_FOLDER = Path("recordings")


def command(
    classes: Annotated[
        list[str],
        typer.Argument(metavar="CLASS...", help="What you will hold to the sensors. Several take turns."),
    ],
    port: Port = None,
    output: Annotated[
        Path, typer.Option("-o", "--output", metavar="DIR", help="Where to add the files.")
    ] = _DEFAULT_FOLDER,
    clean: Annotated[float, typer.Option(min=0, help="Seconds of clean air first.")] = 30,
    rise: Annotated[float, typer.Option(min=0, help="Seconds, unlabelled, for the sensors to respond.")] = 10,
    seconds: Annotated[float, typer.Option(min=0.001, help="Seconds of the smell.")] = 60,
    purge: Annotated[float, typer.Option(min=0, help="Seconds, at least, for the sensors to recover.")] = 60,
    repeat: Annotated[int, typer.Option(min=1, help="How many recordings to make of each class.")] = 1,
    sketch: Annotated[
        bool,
        typer.Option("--sketch", help="The board runs a sketch that prints numbers. Default: found out."),
    ] = False,
    columns: Annotated[
        str | None, typer.Option(metavar="A,B [UNIT]", help="Names for a sketch's numbers. Default: its own.")
    ] = None,
    baud: Annotated[int, typer.Option(min=1, help="A sketch's baud rate.")] = 115200,
    force: Annotated[
        bool, typer.Option("--force", help="Label the first rows clean air even if the board objects.")
    ] = False,
    rig: RigPath = None,
    json: AsJson = False,
) -> None:
    """Record smells, each with clean air before it and a purge after, into new CSV files."""
    from fuzzynose.cli.guide import terminal_guide
    from fuzzynose.link.board import open_connection
    from fuzzynose.live.board_sampler import board_sampler
    from fuzzynose.live.record import FAIR_RECORDINGS, Timing, record, require_class_name
    from fuzzynose.live.recording import Recording, is_repeated, recordings_of
    from fuzzynose.live.sketch import board_or_sketch, sketch_sampler
    from fuzzynose.live.turns import take_turns
    from fuzzynose.rig.clean_air import CLEAN_AIR
    from fuzzynose.rig.file import find_rig

    wired = find_rig(rig)
    clean_class = (wired and wired.clean_class) or CLEAN_AIR
    smells = list(dict.fromkeys(classes))
    for name in (*smells, clean_class):
        require_class_name(name)
    order, timing = take_turns(smells, repeat, Random()), Timing(clean, rise, seconds, purge)
    if len(smells) > 1:
        note(f"{len(smells)} classes take turns, in {len(order)} recordings: {', '.join(order)}.")
    made: list[Recording] = []
    try:
        with ExitStack() as stack:
            connection = stack.enter_context(open_connection(port, rig=wired, baud=baud))
            guide = stack.enter_context(terminal_guide())
            if board := None if sketch else board_or_sketch(connection):
                sampler = board_sampler(stack.enter_context(closing(board)), guide.tell, force)
            else:
                names = [name.strip() for name in columns.split(",")] if columns else []
                sampler = sketch_sampler(connection, names, guide.tell)
            for number, smell in enumerate(order, 1):
                if len(smells) > 1:
                    guide.tell(f"Recording {number} of {len(order)}: {smell}.")
                with closing(Recording(output, smell)) as recording:
                    made.append(recording)
                    record(sampler, smell, recording, timing, guide, clean_class)
    except KeyboardInterrupt:
        note("Stopped.")
    finally:
        made = [each for each in made if each.rows]
        for each in [] if json else made:
            rows = f"{counted(each.rows, 'row')}, {each.smell_rows:,} of them {each.smell}"
            print(printable(f"{each.path}: {rows}"))

    totals = {smell: recordings_of(output, smell) for smell in smells}
    few = [f"{smell} has {counted(n, 'recording')}" for smell, n in totals.items() if n < FAIR_RECORDINGS]
    if few:
        note(
            f"{', '.join(few)}, too few to be scored fairly. "
            f"Make {FAIR_RECORDINGS} or more, on different days if you can."
        )
    if made and (smell := made[-1].smell) != clean_class and len(smells) == 1 and is_repeated(output, smell):
        note(
            f"{smell} was recorded several times in a row, so a model could learn the sensors' drift in "
            "place of the smell. Let your classes take turns: "
            f"`fuzzynose record {shlex.quote(smell)} OTHER... --repeat 3`."
        )
    if json:
        files, row_count = [str(each.path) for each in made], sum(each.rows for each in made)
        print_json({"files": files, "rows": row_count, "recordings": sum(totals.values())})
