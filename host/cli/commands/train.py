from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from fuzzynose.cli.groups import option_group
from fuzzynose.cli.lamda_options import LamdaOptions
from fuzzynose.cli.options import AsJson, DataPaths, RigPath
from fuzzynose.cli.output import progress
from fuzzynose.cli.recipe import GivenRecipe, build_recipe, read_inputs
from fuzzynose.errors import InputError
from fuzzynose.training.choices import DEFAULT_FALSE_REJECTION, WITH_CLIMATE, FeatureChoice, ModelChoice


@option_group("recipe", build_recipe)
@option_group("options", LamdaOptions)
def command(
    data: DataPaths,
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="MODEL", help="The file to write.")
    ] = Path("model.json"),
    model: Annotated[ModelChoice, typer.Option(help="The kind of model.")] = "auto",
    features: Annotated[
        FeatureChoice, typer.Option(help="What the model computes from the readings.")
    ] = "auto",
    max_leaves: Annotated[int | None, typer.Option(min=2, metavar="N", help="Of each tree.")] = None,
    trees: Annotated[int | None, typer.Option(min=1, max=255, metavar="N", help="In a forest.")] = None,
    board: Annotated[
        str | None,
        typer.Option(metavar="B", help="The board that it must fit. Default: the rig's, or an Uno."),
    ] = None,
    rig: RigPath = None,
    max_flash: Annotated[int | None, typer.Option(min=1, metavar="BYTES", help="For the C library.")] = None,
    max_ram: Annotated[
        int | None, typer.Option(min=1, metavar="BYTES", help="For its state and stack.")
    ] = None,
    false_rejection: Annotated[
        float, typer.Option(metavar="0..1", help="The share of known smells' readings to call unknown.")
    ] = DEFAULT_FALSE_REJECTION,
    seed: Annotated[int, typer.Option(min=0, max=2**32 - 1, metavar="N", help="Of the random choices.")] = 0,
    *,
    recipe: GivenRecipe,
    options: LamdaOptions,
    json: AsJson = False,
) -> None:
    """Fit the best model for a board, and score it on recordings that it has not seen."""
    from fuzzynose.cli.lamda_parameters import lamda_parameters
    from fuzzynose.cli.scores import print_training
    from fuzzynose.files import require_replaceable
    from fuzzynose.model.file import MARKER
    from fuzzynose.rig.file import find_rig
    from fuzzynose.training.settings import Settings

    if options.is_given and model not in ("auto", "lamda"):
        raise InputError(
            f"--model {model}: --adequacy and the like are for LAMDA. Drop them, or use --model lamda."
        )
    settings = Settings(
        model="lamda" if options.is_given else model,
        features=features,
        max_leaves=max_leaves,
        trees=trees,
        board=board,
        rig=find_rig(rig),
        flash_bytes=max_flash,
        ram_bytes=max_ram,
        false_rejection=false_rejection,
        seed=seed,
    )
    require_replaceable(output, MARKER)
    dataset = read_inputs(data, recipe.model_copy(update={"with_climate": features in WITH_CLIMATE}))
    parameters, dataset = lamda_parameters(options, dataset)

    from fuzzynose.training.train import train  # slow to load, so only once the input is known to be good

    with progress("Training") as advance:
        trained = train(
            dataset, replace(settings, lamda=parameters) if options.is_given else settings, progress=advance
        )
    trained.save(output)
    print_training(trained, output, json)
