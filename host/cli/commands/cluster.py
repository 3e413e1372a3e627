import sys
from typing import Annotated, Literal

import typer

from fuzzynose.cli.groups import option_group
from fuzzynose.cli.options import AsJson, DataPaths
from fuzzynose.cli.output import note, print_json
from fuzzynose.cli.recipe import GivenRecipe, build_recipe, read_inputs
from fuzzynose.limits import MAX_CLASSES
from fuzzynose.text import counted


@option_group("recipe", build_recipe, without=("label_from", "label_pattern", "period", "units", "rows"))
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
    *,
    recipe: GivenRecipe,
    json: AsJson = False,
) -> None:
    """Group readings that have no labels, and print each row's cluster as CSV."""
    from fuzzynose.estimators.lamda.clusterer import NO_CLUSTER, LAMDAClusterer
    from fuzzynose.training.clustering import find_clusters

    dataset = read_inputs(data, recipe, labelled=False)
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
