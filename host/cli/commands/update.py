from pathlib import Path
from typing import Annotated

import typer

from fuzzynose.cli.options import AsJson, DataPaths, Encoding, ModelPath
from fuzzynose.cli.output import note, print_json
from fuzzynose.text import counted, printable


def command(
    model: ModelPath,
    data: DataPaths,
    output: Annotated[Path, typer.Option("--output", "-o", metavar="MODEL", help="The file to write.")],
    encoding: Encoding = None,
    json: AsJson = False,
) -> None:
    """Add recordings, of known smells or new ones, to a LAMDA model (partial_fit)."""
    from fuzzynose.files import require_replaceable
    from fuzzynose.model.file import MARKER, Model
    from fuzzynose.training.kinds.lamda.updating import updated

    require_replaceable(output, MARKER)
    old = Model.load(model)
    dataset = old.read(data, labelled=True, encoding=encoding)
    note(*dataset.notes)
    new, rows = updated(old, dataset)
    new.save(output)
    if unused := len(dataset.labels) - rows:
        note(f"Left out {counted(unused, 'row')} with no class, with a fault, or within the warm-up.")
    note("Its accuracy has not been measured: run `fuzzynose evaluate` on recordings that it has not seen.")
    added = [name for name in new.program.classes if name not in old.program.classes]
    if json:
        print_json({"model": str(output), "rows": rows, "classes": new.program.classes, "new_classes": added})
    else:
        news = f"; new: {', '.join(added)}" if added else ""
        classes = counted(len(new.program.classes), "class")
        print(printable(f"Wrote {output}: learned from {counted(rows, 'more row')}; {classes}{news}."))
