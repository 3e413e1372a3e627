import sys

from fuzzynose.cli.options import AsJson, DataPaths, Encoding, ModelPath
from fuzzynose.cli.output import note, print_json


def command(model: ModelPath, data: DataPaths, encoding: Encoding = None, json: AsJson = False) -> None:
    """Print the board's verdict for each row, as CSV."""
    from fuzzynose.model.file import Model
    from fuzzynose.model.predictions import Predictions

    loaded = Model.load(model)
    dataset = loaded.read(data, encoding=encoding)
    note(*dataset.notes)
    predictions = Predictions.of(loaded.program, dataset)
    if json:
        print_json({"rows": len(dataset.labels), "verdicts": predictions.records()})
    else:
        sys.stdout.writelines(predictions.csv())
