from typing import TYPE_CHECKING

from fuzzynose.cli.groups import option_group
from fuzzynose.cli.options import AsJson, DataPaths
from fuzzynose.cli.output import print_json
from fuzzynose.cli.recipe import build_recipe

if TYPE_CHECKING:
    from fuzzynose.data.dataset import Recipe


@option_group("recipe", build_recipe)
def command(data: DataPaths, recipe: "Recipe", as_json: AsJson = False) -> None:
    """Show how DATA is understood: classes, recordings, period, columns and suspect channels."""
    from fuzzynose.data.reading import read_dataset
    from fuzzynose.data.summary import summarize

    summary = summarize(read_dataset(data, recipe))
    if as_json:
        print_json(summary.model_dump())
    else:
        print(summary.as_text())
