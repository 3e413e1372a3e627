from fuzzynose.cli import lamda_options as lamda
from fuzzynose.cli import recipe
from fuzzynose.cli.options import AsJson, DataPaths, Encoding
from fuzzynose.cli.output import note, print_json
from fuzzynose.cli.scores import print_table


def command(
    data: DataPaths,
    label_column: recipe.LabelColumn = None,
    label_from: recipe.LabelFrom = None,
    label_pattern: recipe.LabelPattern = None,
    recording_column: recipe.RecordingColumn = None,
    columns: recipe.Columns = None,
    qualitative: recipe.Qualitative = None,
    adequacy: lamda.Adequacy = None,
    connective: lamda.Connective = None,
    exigency: lamda.Exigency = None,
    sigma: lamda.Sigma = None,
    confidence_interval: lamda.ConfidenceInterval = None,
    widen: lamda.Widen = False,
    similarity: lamda.Similarity = None,
    encoding: Encoding = None,
    json: AsJson = False,
) -> None:
    """Rank the sensors by how well each tells the classes apart (MEMBAS weights)."""
    from fuzzynose.cli.lamda_parameters import lamda_parameters
    from fuzzynose.data.reading import read_dataset
    from fuzzynose.data.suspects import leave_out_suspects
    from fuzzynose.training.ranking import rank_sensors

    options = lamda.LamdaOptions(
        adequacy, connective, exigency, None, sigma, confidence_interval, widen, similarity
    )
    request = recipe.build_recipe(
        label_column=label_column,
        label_from=label_from,
        label_pattern=label_pattern,
        recording_column=recording_column,
        columns=columns,
        qualitative=qualitative,
        encoding=encoding,
    )
    dataset = read_dataset(data, request)
    if not columns:
        dataset = leave_out_suspects(dataset)
    for line in dataset.notes:
        note(line)
    parameters, dataset = lamda_parameters(options, dataset)
    weights = rank_sensors(dataset, parameters)
    if json:
        print_json({"weights": weights})
    else:
        print_table(
            [["sensor", "weight"], *([name, f"{weight:.3f}"] for name, weight in weights.items())], [0]
        )
