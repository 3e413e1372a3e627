"""The pair of files in which Huerta et al. published their home recordings (UCI data set 362).

One file has the readings, with `time` in hours from the start of the stimulus. The other gives each `id` its
date, its class and the hours, `dt`, that the stimulus lasted.
"""

from dataclasses import replace
from itertools import islice
from pathlib import Path

import numpy as np

from fuzzynose.data.files import TextFile
from fuzzynose.data.parts import Part, Words
from fuzzynose.data.tally import Tally
from fuzzynose.errors import InputError

METADATA = "HT_Sensor_metadata.dat"
_METADATA_HEADER = ["id", "date", "class", "t0", "dt"]
_READINGS_HEADER = ("id", "time", *(f"R{number}" for number in range(1, 9)), "Temp.", "Humidity")


def is_metadata(path: Path) -> bool:
    is_text = path.suffix.lower() in (".dat", ".txt")
    return is_text and TextFile.open(path).head(1)[0].split() == _METADATA_HEADER


def is_readings(part: Part) -> bool:
    return part.roles.names == _READINGS_HEADER


def join_metadata(part: Part, given: list[Path], tally: Tally) -> None:
    """Label the rows taken during each stimulus; the rest stay as context."""
    part.tick_s = 3600.0
    path = given[0] if given else part.sheet.path.with_name(METADATA)
    if not path.is_file() or part.recordings is None or part.clock is None:
        tally.note(f"{part.sheet.place} has its classes in {METADATA}, which is not beside it.")
        return
    inductions = _read_metadata(path)
    absent = [name for name in part.recordings.texts if name not in inductions]
    if absent:
        raise InputError(
            f"{path}: has no line for id {absent[0]} of {part.sheet.place}. Use the matching file."
        )
    dates, classes, hours = zip(*(inductions[name] for name in part.recordings.texts), strict=True)
    ids = part.recordings.codes
    is_exposed = (part.clock >= 0) & (part.clock <= np.array(hours)[ids])
    part.labels = Words(np.where(is_exposed, ids, np.int32(-1)), classes)
    part.days = Words(ids, dates)
    part.roles = replace(part.roles, is_label_guessed=False)
    tally.note(f"Classes come from {path}, for the rows taken while the stimulus was present.")


def _read_metadata(path: Path) -> dict[str, tuple[str, str, float]]:
    inductions = {}
    for number, line in enumerate(islice(TextFile.open(path).lines(), 1, None), 2):
        try:
            if line.strip():
                name, date, smell, _, hours = line.split()
                inductions[name] = date, smell, float(hours)
        except ValueError as error:
            raise InputError(f"{path}, line {number}: is not `id date class t0 dt`. Correct it.") from error
    return inductions
