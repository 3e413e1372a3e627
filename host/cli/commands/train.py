from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from fuzzynose.cli import lamda_options as lamda
from fuzzynose.cli import recipe
from fuzzynose.cli.options import AsJson, DataPaths, Encoding, RigPath
from fuzzynose.cli.output import note, print_json, progress
from fuzzynose.cli.scores import as_json, print_evaluation, print_table
from fuzzynose.errors import InputError
from fuzzynose.text import printable
from fuzzynose.training.choices import DEFAULT_FALSE_REJECTION, WITH_CLIMATE, FeatureChoice, ModelChoice

if TYPE_CHECKING:
    from fuzzynose.model.file import Model

_TOO_FEW = "There are too few rows to hold any out for scoring."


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
    label_column: recipe.LabelColumn = None,
    label_from: recipe.LabelFrom = None,
    label_pattern: recipe.LabelPattern = None,
    recording_column: recipe.RecordingColumn = None,
    columns: recipe.Columns = None,
    period: recipe.Period = None,
    units: recipe.Units = None,
    qualitative: recipe.Qualitative = None,
    rows: recipe.Rows = None,
    adequacy: lamda.Adequacy = None,
    connective: lamda.Connective = None,
    exigency: lamda.Exigency = None,
    limit: lamda.Limit = None,
    sigma: lamda.Sigma = None,
    confidence_interval: lamda.ConfidenceInterval = None,
    widen: lamda.Widen = False,
    similarity: lamda.Similarity = None,
    keep_features: lamda.KeepFeatures = None,
    min_weight: lamda.MinWeight = None,
    encoding: Encoding = None,
    json: AsJson = False,
) -> None:
    """Fit the best model for a board, and score it on recordings that it has not seen."""
    from dataclasses import replace

    from fuzzynose.cli.lamda_parameters import lamda_parameters
    from fuzzynose.data.reading import read_dataset
    from fuzzynose.data.suspects import leave_out_suspects
    from fuzzynose.files import require_replaceable
    from fuzzynose.model.file import MARKER
    from fuzzynose.rig.file import find_rig
    from fuzzynose.training.settings import Settings

    options = lamda.LamdaOptions(
        adequacy,
        connective,
        exigency,
        limit,
        sigma,
        confidence_interval,
        widen,
        similarity,
        keep_features,
        min_weight,
    )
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
    request = recipe.build_recipe(
        label_column=label_column,
        label_from=label_from,
        label_pattern=label_pattern,
        recording_column=recording_column,
        columns=columns,
        period=period,
        units=units,
        qualitative=qualitative,
        encoding=encoding,
        rows=rows,
    )
    dataset = read_dataset(data, request.model_copy(update={"with_climate": features in WITH_CLIMATE}))
    if not columns:
        dataset = leave_out_suspects(dataset)
    for line in dataset.notes:
        note(line)
    parameters, dataset = lamda_parameters(options, dataset)

    from fuzzynose.training.train import train  # slow to load, so only once the input is known to be good

    with progress("Training") as advance:
        trained = train(dataset, replace(settings, lamda=parameters), progress=advance)
    trained.save(output)
    _report(trained, output, json)


def _report(model: "Model", path: Path, json: bool) -> None:
    from fuzzynose.codegen.c.library import estimate

    program, evaluation = model.program, model.evaluation
    size = estimate(program, "size")
    for line in evaluation.remarks if evaluation else [_TOO_FEW]:
        note(line)
    if json:
        for line in evaluation.cautions if evaluation else ():
            note(line)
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
                "state_bytes": size.state_bytes,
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
