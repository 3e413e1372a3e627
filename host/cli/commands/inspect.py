from fuzzynose.cli.groups import option_group
from fuzzynose.cli.options import AsJson, DataPaths
from fuzzynose.cli.output import print_json
from fuzzynose.cli.recipe import GivenRecipe, build_recipe


@option_group("recipe", build_recipe)
def command(data: DataPaths, recipe: GivenRecipe, as_json: AsJson = False) -> None:
    """Show how DATA is understood: classes, recordings, period, columns and suspect channels."""
    from fuzzynose.data.reading import read_dataset
    from fuzzynose.data.summary import summarize

    summary = summarize(read_dataset(data, recipe))
    if as_json:
        print_json(summary.model_dump())
    else:
        print(summary.as_text())
