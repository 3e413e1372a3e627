"""`fuzzynose inspect`"""

from fuzzynose.cli import recipe as how
from fuzzynose.cli.options import AsJson, DataPaths, Encoding
from fuzzynose.cli.output import print_json


def command(
    data: DataPaths,
    label_column: how.LabelColumn = None,
    label_from: how.LabelFrom = None,
    label_pattern: how.LabelPattern = None,
    recording_column: how.RecordingColumn = None,
    columns: how.Columns = None,
    period: how.Period = None,
    units: how.Units = None,
    qualitative: how.Qualitative = None,
    rows: how.Rows = None,
    encoding: Encoding = None,
    as_json: AsJson = False,
) -> None:
    """Show how DATA is understood: classes, recordings, period, columns and suspect channels."""
    from fuzzynose.data.reading import read_dataset
    from fuzzynose.data.summary import summarize

    recipe = how.build_recipe(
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
    summary = summarize(read_dataset(data, recipe))
    if as_json:
        print_json(summary.model_dump())
    else:
        print(summary.as_text())
