"""ESPHome's logs, in which readings are mixed with other messages."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from enum import IntEnum, auto

from fuzzynose.data.cells import CellType, kind_of
from fuzzynose.data.files import TextFile
from fuzzynose.data.importers.scans import Readings, no_readings, scans, sheet_of_log
from fuzzynose.data.lines import LONGEST_LINE, has_numbers, split_pairs, split_stamp
from fuzzynose.data.names import split_heading
from fuzzynose.data.sheets import NumberedRows, Sheet
from fuzzynose.data.units import seconds_in
from fuzzynose.errors import InputError
from fuzzynose.limits import MAX_SENSORS

ENTRY = re.compile(r"\[([EWICDVS]|VV)\]\[([\w.-]++)(?::\d+)?\](?:\[[^\]]{0,40}\])?: ")
_SPELLED_COLOUR = re.compile(r"(?:\\033|\\x1b|\\e)?\[[\d;]{1,8}m(?!\w*\])")  # as a browser saves them
_STATE = re.compile(
    r"'(.{1,200}?)'(?:: Sending state| >>) (\S+) ?(.*?)(?: ?with -?\d+ decimals of accuracy)?"
)
_PREAMBLE = re.compile(
    r"(?:'(.{1,200}?)'\W+)?(?:(?:got|read|reading|received|measured)\b:? *)?", re.IGNORECASE
)
_HOUSEKEEPING = re.compile(
    r"(?:wifi|api|app|ota|mdns|mqtt|logger|scheduler|component|debug|esp|preferences|safe_mode|web_server"
    r"|i2c|spi|uart|sntp|time|sensor)(?:[\d._-].*)?"
)


class _Source(IntEnum):
    """A reading is often logged in several ways. Only the first of these that a log has is read."""

    CLIENT = auto()  # [S][sensor]: 'CO2' >> 412 ppm
    STATE = auto()  # [D][sensor:094]: 'CO2': Sending state 412.00000 ppm with 0 decimals of accuracy
    EQUALS = auto()  # [D][sgp30:282]: Got eCO2=412.0ppm TVOC=4.0ppb
    COLONS = auto()  # [D][main:031]: mq3: 512, mq135: 340


_Sensor = tuple[_Source, str, str]  # with its component and its heading


def open_esphome(file: TextFile, head: list[str]) -> list[Sheet] | None:
    entries = len(ENTRY.findall(file.start()))  # the compiler's output may come first
    if not entries or entries < sum(not ENTRY.search(line) and has_numbers(line) for line in head):
        return None
    counts: Counter[_Sensor] = Counter()
    stamped = 0
    for stamp, cells in map(_split, file.lines()):
        counts.update(cells.keys())
        stamped += len(cells) * bool(stamp)
    sensors = _chosen(counts)
    if not sensors:
        return []
    if len(sensors) > MAX_SENSORS:
        raise InputError(f"{file.path}: logs more than the limit of {MAX_SENSORS} sensors. Log fewer.")
    position = {sensor: index for index, sensor in enumerate(sensors)}
    is_stamped = 2 * stamped > counts.total()

    def readings(lines: Iterable[str]) -> Iterator[Readings]:
        for number, line in enumerate(lines, 1):
            stamp, named = _split(line)
            cells = {position[sensor]: cell for sensor, cell in named.items() if sensor in position}
            yield Readings(number, cells, [stamp] * is_stamped) if cells else no_readings(number, line)

    def rows(lines: Iterable[str]) -> NumberedRows:
        return scans(readings(lines), len(sensors), held=range(len(sensors)))

    uses = Counter(heading for _, _, heading in sensors)
    headings = [heading if uses[heading] == 1 else f"{tag} {heading}" for _, tag, heading in sensors]
    return sheet_of_log(file, "ESPHome log", ["time"] * is_stamped + headings, rows)


def _chosen(counts: Counter[_Sensor]) -> list[_Sensor]:
    """The sensors of the best source. A component's values count only if they recur; states always do."""
    by_source = defaultdict(list)
    for sensor, count in counts.items():
        if sensor[0] <= _Source.STATE or count > 1:
            by_source[sensor[0]].append(sensor)
    return by_source[min(by_source)] if by_source else []


def _split(line: str) -> tuple[str, dict[_Sensor, str]]:
    """A line's time stamp and readings."""
    line = _SPELLED_COLOUR.sub("", line[:LONGEST_LINE])
    entry = ENTRY.search(line)
    if not entry or entry[1] in ("E", "W", "C"):
        return "", {}
    tag, message = entry[2], line[entry.end() :].strip()
    if tag == "sensor" and (state := _STATE.fullmatch(message)):
        source = _Source.CLIENT if entry[1] == "S" else _Source.STATE
        cells = {f"{state[1]} [{state[3]}]" if state[3] else state[1]: state[2]}
    elif not _HOUSEKEEPING.fullmatch(tag) and (preamble := _PREAMBLE.match(message)):
        source = _Source.EQUALS if "=" in message else _Source.COLONS
        owner = f"{preamble[1]} " if preamble[1] else ""
        cells = {owner + name: cell for name, cell in split_pairs(message[preamble.end() :]).items()}
    else:
        return "", {}
    measured = {(source, tag, name): cell for name, cell in cells.items() if _is_measured(name, cell)}
    return split_stamp(line)[0], measured


def _is_measured(heading: str, cell: str) -> bool:
    """Uptimes, countdowns and the strength of the Wi-Fi signal are not readings."""
    unit = split_heading(heading)[1]
    return kind_of(cell) in (CellType.NUMBER, CellType.GAP) and unit != "dBm" and seconds_in(unit) is None
