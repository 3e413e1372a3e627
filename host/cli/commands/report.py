from pathlib import Path
from typing import Annotated

import typer

from fuzzynose.cli.options import AsJson, DataPaths, Encoding, ModelPath
from fuzzynose.cli.output import note, print_json


def command(
    model: ModelPath,
    data: DataPaths,
    output: Annotated[Path, typer.Option("--output", "-o", metavar="FILE.html", help="The page to write.")],
    encoding: Encoding = None,
    json: AsJson = False,
) -> None:
    """Write one HTML page on a model: its mistakes, verdicts over time, rules and sensors."""
    from fuzzynose.data.tally import listed
    from fuzzynose.files import require_replaceable, write_atomic
    from fuzzynose.model.file import Model
    from fuzzynose.report.page import MARKER, render_report

    require_replaceable(output, MARKER)
    loaded = Model.load(model)
    dataset = loaded.read(data, encoding=encoding)
    note(*dataset.notes)
    source = listed((path.resolve().name for path in data), 3)
    write_atomic(output, render_report(loaded, dataset, model.stem, source))
    if json:
        print_json({"report": str(output)})
    else:
        note(f"Wrote {output}.")
