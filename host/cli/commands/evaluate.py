from fuzzynose.cli.options import AsJson, DataPaths, Encoding, ModelPath
from fuzzynose.cli.output import note, print_json


def command(model: ModelPath, data: DataPaths, encoding: Encoding = None, json: AsJson = False) -> None:
    """Score a model on labelled data.

    Every model looks good on the recordings that it was trained on, so those are pointed out.
    """
    from fuzzynose.cli.scores import as_json, print_evaluation
    from fuzzynose.model.file import Model
    from fuzzynose.training.scoring import evaluate

    loaded = Model.load(model)
    dataset = loaded.read(data, labelled=True, encoding=encoding)
    note(*dataset.notes)
    evaluation = evaluate(loaded.program, dataset, loaded.seen)
    if json:
        note(*evaluation.cautions)
        print_json(as_json(evaluation))
    else:
        print_evaluation(evaluation)
