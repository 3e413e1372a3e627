import sys
from typing import Annotated, Literal

import typer

from fuzzynose.cli import recipe
from fuzzynose.cli.options import AsJson, DataPaths, Encoding
from fuzzynose.cli.output import note, print_json
from fuzzynose.limits import MAX_CLASSES
from fuzzynose.text import counted


def command(
    data: DataPaths,
    adequacy: Annotated[
        Literal["binomial", "gaussian", "crisp", "triangular"],
        typer.Option(help="For the columns of numbers."),
    ] = "binomial",
    connective: Annotated[
        Literal["minmax", "probabilistic"], typer.Option(help="How the columns' adequacies are joined.")
    ] = "minmax",
    exigency: Annotated[float, typer.Option(min=0, max=1, help="Higher gives more clusters.")] = 0.8,
    width: Annotated[
        float, typer.Option(min=0, max=1, help="A cluster's sigma or half-width, as a share of each range.")
    ] = 0.25,
    max_clusters: Annotated[int, typer.Option(min=1, max=MAX_CLASSES, metavar="N")] = MAX_CLASSES,
    label_column: recipe.LabelColumn = None,
    recording_column: recipe.RecordingColumn = None,
    columns: recipe.Columns = None,
    qualitative: recipe.Qualitative = None,
    encoding: Encoding = None,
    json: AsJson = False,
) -> None:
    """Group readings that have no labels, and print each row's cluster as CSV."""
    from fuzzynose.data.reading import read_dataset
    from fuzzynose.data.suspects import leave_out_suspects
    from fuzzynose.estimators.lamda.clusterer import NO_CLUSTER, LAMDAClusterer
    from fuzzynose.training.clustering import find_clusters

    request = recipe.build_recipe(
        label_column=label_column,
        recording_column=recording_column,
        columns=columns,
        qualitative=qualitative,
        encoding=encoding,
    )
    dataset = read_dataset(data, request, labelled=False)
    if not columns:
        dataset = leave_out_suspects(dataset)
    for line in dataset.notes:
        note(line)
    found = find_clusters(
        dataset, LAMDAClusterer(adequacy, connective, exigency, width=width, max_clusters=max_clusters)
    )
    described = list(zip(found.sizes, found.centres, strict=True))
    if json:
        labels = [None if label == NO_CLUSTER else label for label in found.labels.tolist()]
        clusters = [{"rows": size, "centre": centre} for size, centre in described]
        print_json({"rows": len(labels), "clusters": clusters, "labels": labels})
        return
    sys.stdout.writelines(found.csv())
    for label, (size, centre) in enumerate(described):
        around = ", ".join(f"{name} {value}" for name, value in centre.items() if value is not None)
        note(f"Cluster {label}: {counted(size, 'row')} around {around}")
