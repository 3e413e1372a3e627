import sys
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

import typer

from fuzzynose.cli.options import AsJson
from fuzzynose.cli.output import note, print_json, progress
from fuzzynose.errors import InputError

_WATCHED_SPEED, _UNWATCHED_SPEED = 25, 200


def command(
    output: Annotated[
        Path | None,
        typer.Option("-o", "--output", metavar="DIR", help="A new folder for the recordings and model."),
    ] = None,
    json: AsJson = False,
) -> None:
    """Record, train, build, verify and stream, with simulated sensors on a simulated board."""
    from fuzzynose import Settings, connect, read_dataset, simulate, train, verify
    from fuzzynose.cli import demo
    from fuzzynose.sim.ports import best_target

    if output and output.exists() and any(output.iterdir()):
        raise InputError(f"{output}: is not empty. Name a new folder.")
    say, target, watched = note if json else print, best_target(), sys.stdout.isatty() and not json
    say("Everything here is simulated: the sensors, the smells and the board.")
    with ExitStack() as stack:
        folder = output or Path(stack.enter_context(TemporaryDirectory()))
        demo.record_smells(folder / "recordings")
        dataset = read_dataset(folder / "recordings")
        say(
            f"\n1. Recorded {', '.join(dataset.classes)}: "
            f"{len(dataset.recording_names)} recordings of 4 gas sensors."
        )

        with progress("Training") as advance:
            model = train(dataset, Settings(rig=demo.RIG), progress=advance)
        model.save(folder / "model.json")
        program, accuracy = model.program, model.evaluation.accuracy if model.evaluation else 0
        say(
            f"2. Trained: {program.classifier.summary}; "
            f"{accuracy:.1%} right on recordings that it had not seen."
        )

        simulated = stack.enter_context(simulate(target, program, demo.RIG))
        say(f"3. Built for sim:{target}{'' if target == 'uno' else ', as there are no AVR tools'}.")
        with connect(simulated.port) as board, progress("Verifying") as advance:
            result = verify(board, model, folder / "recordings", progress=advance)
        say(f"4. Verified against Python, bit for bit: {result.describe(f'sim:{target}')}")
        if result.mismatches:
            raise typer.Exit(1)

        say("5. Streaming:\n")
        verdicts = {}
        speed = _WATCHED_SPEED if watched else _UNWATCHED_SPEED
        for scene, sample, times in demo.stream_scenes(simulated, program.warm_up, speed, watched):
            verdicts[scene] = sample.smell or sample.status.word
            reason = f": {sample.reason}" if sample.status.word == "fault" else ""
            say(f"   {scene:26} -> {verdicts[scene]}{reason} ({times} of the last {demo.JUDGED_SAMPLES})")

    say("\nFor a nose of your own, start with `fuzzynose init`.")
    if json:
        print_json(
            {
                "port": f"sim:{target}",
                "accuracy": accuracy,
                "rows": result.rows,
                "mismatches": len(result.mismatches),
                "verdicts": verdicts,
            }
        )
