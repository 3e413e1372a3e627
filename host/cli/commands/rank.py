from fuzzynose.cli.groups import option_group
from fuzzynose.cli.lamda_options import LamdaOptions
from fuzzynose.cli.options import AsJson, DataPaths
from fuzzynose.cli.output import print_json, print_table
from fuzzynose.cli.recipe import GivenRecipe, build_recipe, read_inputs


@option_group("recipe", build_recipe, without=("period", "units", "rows"))
@option_group("options", LamdaOptions, without=("limit", "keep_features", "min_weight"))
def command(data: DataPaths, recipe: GivenRecipe, options: LamdaOptions, json: AsJson = False) -> None:
    """Rank the sensors by how well each tells the classes apart (MEMBAS weights)."""
    from fuzzynose.cli.lamda_parameters import lamda_parameters
    from fuzzynose.training.ranking import rank_sensors

    parameters, dataset = lamda_parameters(options, read_inputs(data, recipe))
    weights = rank_sensors(dataset, parameters)
    if json:
        print_json({"weights": weights})
    else:
        rows = ([name, f"{weight:.3f}"] for name, weight in weights.items())
        print_table([["sensor", "weight"], *rows], text_columns=[0])
