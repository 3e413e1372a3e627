from fuzzynose.cli.options import AsJson, DataPaths, ModelPath
from fuzzynose.cli.output import note, print_json
from fuzzynose.cli.scores import as_json, print_evaluation


def command(model: ModelPath, data: DataPaths, json: AsJson = False) -> None:
    """Score a model on labelled data.

    Give it recordings that it was not trained on: on its own training data every model looks good.
    """
    from fuzzynose.model.file import Model
    from fuzzynose.training.scoring import evaluate

    loaded = Model.load(model)
    dataset = loaded.read(data, labelled=True)
    for line in dataset.notes:
        note(line)
    evaluation = evaluate(loaded.program, dataset)
    for line in evaluation.cautions:
        note(line)
    if json:
        print_json(as_json(evaluation))
    else:
        print_evaluation(evaluation)
