"""Edge Impulse's data acquisition format: a JSON document for each recording."""

import json
import math
from dataclasses import replace
from typing import Any

from fuzzynose.data.cells import parse_number
from fuzzynose.data.files import TextFile, is_edge_impulse
from fuzzynose.data.sheets import NumberedRows, Sheet, sheet_under
from fuzzynose.errors import InputError

_REAL_TIMES = (1.57e9, 4e9)  # boards with no clock give 0, their uptime, or the manual's example of July 2019


def open_json(file: TextFile) -> list[Sheet] | None:
    """None for anything but a JSON document with objects in it, since flat JSON is a log of pairs."""
    is_expected = is_edge_impulse(file)
    if not is_expected and file.path.suffix.lower() != ".json":
        return None
    try:
        document = json.loads(
            file.start(-1).rstrip("\0\x1a"), parse_int=str, parse_float=str, parse_constant=str
        )
    except (json.JSONDecodeError, RecursionError) as error:
        if not is_expected:
            return None
        raise _broken(file, f"its JSON is damaged or cut off ({error})") from error
    if not isinstance(document, dict):
        return None
    if is_expected:
        return _recording(file, document)
    return [] if dict in map(type, document.values()) else None


def _broken(file: TextFile, cause: str) -> InputError:
    return InputError(f"{file.path}: looks like an Edge Impulse file, but {cause}. Export it again.")


def _recording(file: TextFile, document: dict[str, Any]) -> list[Sheet]:
    payload = document.get("payload", document)
    if not isinstance(payload, dict) or not isinstance(values := payload.get("values"), list):
        raise _broken(file, 'it has no "payload" with a list of "values"')
    interval_ms = _number(payload.get("interval_ms"))
    if not 0 < interval_ms < 1e12:
        raise _broken(file, 'its "interval_ms" is not a time above 0')
    headings = _headings(file, payload.get("sensors"))

    def rows() -> NumberedRows:
        for index, sample in enumerate(values):
            cells = sample if isinstance(sample, list) else [sample]
            if len(cells) != len(headings) or not all(c is None or isinstance(c, str) for c in cells):
                raise _broken(file, f'entry {index + 1:,} of its "values" is not a number for each sensor')
            yield index + 1, [f"{index * interval_ms:.12g}", *(cell or "" for cell in cells)]

    sheets = sheet_under(["time [ms]", *headings], file.path, "Edge Impulse JSON", rows)
    return [replace(sheet, started_s=_issued_s(document.get("protected"))) for sheet in sheets]


def _headings(file: TextFile, sensors: object) -> list[str]:
    headings = []
    for sensor in sensors if isinstance(sensors, list) and sensors else [None]:
        if not isinstance(sensor, dict) or not isinstance(name := sensor.get("name"), str):
            raise _broken(file, 'its "sensors" are not a list in which each has a "name"')
        unit = sensor.get("units")
        has_unit = isinstance(unit, str) and unit.strip().lower() not in ("", "n/a", "na", "none", "-")
        heading = f"{name} [{unit}]" if has_unit else name
        headings.append(heading.encode(errors="replace").decode())  # JSON allows lone surrogates
    return headings


def _issued_s(protected: object) -> float | None:
    """The `iat` field, which scripts give in seconds, as the format says, or in milliseconds."""
    issued = _number(protected.get("iat")) if isinstance(protected, dict) else math.nan
    return next((s for s in (issued, issued / 1000) if _REAL_TIMES[0] < s < _REAL_TIMES[1]), None)


def _number(value: object) -> float:
    number = parse_number(value) if isinstance(value, str) else None
    return math.nan if number is None else number
