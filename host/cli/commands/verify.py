from dataclasses import asdict

import typer

from fuzzynose.cli.options import AsJson, DataPaths, Encoding, ModelPath, Optimize, Port, RigPath
from fuzzynose.cli.output import note, print_json, progress


def command(
    model: ModelPath,
    data: DataPaths,
    port: Port = None,
    rig: RigPath = None,
    optimize: Optimize = None,
    encoding: Encoding = None,
    json: AsJson = False,
) -> None:
    """Replay DATA and edge cases through a board, and compare every output with Python's, bit for bit.

    --rig and --optimize say how to build for a simulated board.
    """
    from fuzzynose.link.board import connect
    from fuzzynose.link.verify import SHOWN_MISMATCHES, verify
    from fuzzynose.model.file import Model
    from fuzzynose.rig.file import load_rig

    loaded = Model.load(model)
    dataset, program = loaded.read(data, encoding=encoding), loaded.program
    note(*dataset.notes)
    with (
        connect(port, program, load_rig(rig) if rig else None, optimize) as board,
        progress("Verifying") as advance,
    ):
        result = verify(board, loaded, dataset, progress=advance)

    if json:
        print_json(
            {
                "port": board.name,
                "model": f"{program.fingerprint:08x}",
                "rows": result.rows,
                "edge_cases": result.edge_cases,
                "functions": result.functions,
                "mismatches": len(result.mismatches),
                "step_microseconds": result.micros_per_row,
                "resets": result.resets,
                "first_mismatches": [asdict(each) for each in result.mismatches[:SHOWN_MISMATCHES]],
            }
        )
    else:
        print(result.describe(board.name, dataset))
    if result.mismatches:
        raise typer.Exit(1)
