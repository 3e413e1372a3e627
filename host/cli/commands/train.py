from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from fuzzynose.cli.groups import option_group
from fuzzynose.cli.lamda_options import LamdaOptions
from fuzzynose.cli.options import AsJson, DataPaths, RigPath
from fuzzynose.cli.output import note, print_json, progress
from fuzzynose.cli.recipe import build_recipe, read_inputs
from fuzzynose.cli.scores import as_json, print_evaluation, print_table
from fuzzynose.errors import InputError
from fuzzynose.text import printable
from fuzzynose.training.choices import DEFAULT_FALSE_REJECTION, WITH_CLIMATE, FeatureChoice, ModelChoice

if TYPE_CHECKING:
    from fuzzynose.data.dataset import Recipe
    from fuzzynose.model.file import Model

_TOO_FEW = "There are too few rows to hold any out for scoring."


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
    recipe: "Recipe",
    options: LamdaOptions,
    json: AsJson = False,
) -> None:
    """Fit the best model for a board, and score it on recordings that it has not seen."""
    from dataclasses import replace

    from fuzzynose.cli.lamda_parameters import lamda_parameters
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
    _report(trained, output, json)


def _report(model: "Model", path: Path, json: bool) -> None:
    from fuzzynose.codegen.c.library import estimate

    program, evaluation = model.program, model.evaluation
    size = estimate(program, "size")
    note(*(evaluation.remarks if evaluation else [_TOO_FEW]))
    if json:
        note(*(evaluation.cautions if evaluation else ()))
        print_json(
            {
                **(
                    as_json(evaluation)
                    if evaluation
                    else {"accuracy": None, "classes": program.classes, "cautions": [_TOO_FEW]}
                ),
                "model": str(path),
                "summary": program.classifier.summary,
                "board": model.board,
                "inputs": [channel.name for channel in program.inputs],
                "warm_up_rows": program.warm_up,
                "estimated_flash_bytes": size.flash_bytes,
                "state_bytes": size.ram_bytes,
            }
        )
        return
    if evaluation:
        print_evaluation(evaluation)
        if len(evaluation.trade_offs) > 1:
            print("\nAccuracy against size in the search (* chosen; a lead that may be luck does not count):")
            table = [
                ["*" * each.chosen, f"{each.accuracy:.1%}", f"{each.flash_bytes:,} bytes", each.description]
                for each in evaluation.trade_offs
            ]
            print_table(table, text_columns=(0, 3))
    fit = f", which fits the {model.board}" if model.board else ""
    print(f"\nWrote {printable(str(path))}: {program.classifier.summary}.")
    print(f"It takes about {size.flash_bytes:,} bytes of flash{fit}.")
