"""Reading from somebody else's sketch: any that prints its samples in a format that a file may have."""

import math
import re
from collections import deque
from collections.abc import Iterator, Sequence
from itertools import chain, pairwise

from fuzzynose.data.files import decode, without_noise
from fuzzynose.data.importers.esphome import ENTRY
from fuzzynose.data.lines import is_bare
from fuzzynose.data.names import is_bookkeeping, split_heading
from fuzzynose.data.structure import SAMPLE_ROWS
from fuzzynose.errors import DeviceError, InputError
from fuzzynose.link.board import Board
from fuzzynose.link.connection import PATIENCE_S, RETRY_S, Connection, NoAnswer
from fuzzynose.link.protocol import Kind
from fuzzynose.link.waiting import Tell
from fuzzynose.live.printout import Line, Printout, detect_format, is_warming
from fuzzynose.live.record import Row, Sampler
from fuzzynose.text import printable

_GREETING_S = 1.0
_SILENCE_S = 300.0  # a sketch may well wait for its heaters in silence
_NOTICE_S = 4.0  # before the user is told why nothing happens
_LONGEST_LINE = 8192
_QUOTED = 80  # characters
_TRIAL_S, _TRIAL_LINES = 0.2, 20  # the format is looked for again after so long, or so many lines
_LEAST_ROWS = 3
_STEADY_S, _STEADY_ROWS = 1.0, 20  # rows must come for so long, or be so many, unlike a burst at start-up
# Giving up takes so many different seconds in which something came that cannot be read.
_GARBLED_SECONDS, _UNREAD_SECONDS = 4, 8
_MOST_TOLD = 5  # skipped lines
_EXAMPLES = 'such as "512,340" or "mq3: 512, mq135: 340"'


def board_or_sketch(connection: Connection) -> Board | None:
    """None for a sketch that ignores the greeting, and prints numbers or says that it is warming up.

    It must ignore one more after its numbers began, since our board too is deaf until it has started.
    """
    is_printing = False
    for _ in range(round(PATIENCE_S / _GREETING_S)):
        try:
            connection.ask(Kind.HELLO, patience_s=RETRY_S if is_printing else _GREETING_S)
        except NoAnswer as error:
            if is_printing:
                return None
            silence = error
            lines = _split(connection.stray, math.nan)[0]
            found = detect_format(lines[-SAMPLE_ROWS:])
            is_printing = found is not None and len(found.readings()) > 1
        else:
            return Board(connection)
    if is_printing or any(is_warming(line.text) or ENTRY.search(line.text) for line in lines):
        return None
    advice = "For a sketch of your own that is slow to start, add --sketch."
    if _is_garbled(connection.stray):
        advice = "The bytes are not text. For a sketch of your own, set --baud to its Serial.begin rate."
    elif lines:
        advice = f"Its last line, {_quote(lines[-1].text)}, was not read as readings {_EXAMPLES}. {advice}"
    raise DeviceError(f"{silence} {advice}")


def sketch_sampler(connection: Connection, names: Sequence[str], tell: Tell) -> Sampler:
    """Rows are timed as they arrive. Their numbers take `names`, or else those that the sketch prints."""
    return Sampler(_rows(_Listener(connection), names, tell))


def _split(data: bytes, seconds: float) -> tuple[list[Line], bytes]:
    """The whole lines that are not empty, and the rest."""
    *whole, rest = re.split(rb"[\r\n]", data)
    texts = (without_noise(decode(line).unicode_markup or "").strip("\f ") for line in whole if line)
    return [Line(seconds, text) for text in texts if text.strip()], rest[-_LONGEST_LINE:]


def _is_garbled(data: bytes) -> bool:
    """As at the wrong baud rate."""
    text = data.decode(errors="replace")
    return 3 * len(re.findall(r"[\0-\x08\x0e-\x1a\x7f\ufffd]", text)) > len(text)


def _quote(text: str) -> str:
    return f'"{printable(text.strip()[:_QUOTED])}"'


class _Listener:
    """A port's lines. It gives up when too much has come, or too long has passed, without a row."""

    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        # The lines that came during the greeting have no times of their own, but may hold the header.
        self.early, self._pending = _split(connection.stray, math.nan)
        self.last = ""  # the latest line
        self._garbled: set[int] = set()
        self._unread: set[int] = set()
        self._deadline = self.now() + _SILENCE_S

    def now(self) -> float:
        return self._connection.clock()

    def reset_limits(self, *, has_row: bool) -> None:
        """Call when what has come so far makes sense. Only a row restarts the time allowed for silence."""
        self._garbled.clear()
        self._unread.clear()
        if has_row:
            self._deadline = self.now() + _SILENCE_S

    def read(self, *, is_settled: bool) -> list[Line]:
        """The lines that end in the next few milliseconds. After the first row, it waits longer for more."""
        self._check(is_settled)
        data = self._connection.read()
        lines, self._pending = _split(self._pending + data, self.now())
        if _is_garbled(data) and _is_garbled(self._pending or data):
            self._garbled.add(int(self.now()))
        elif data.strip(b"\0\r\n"):
            self.last = lines[-1].text if lines else self.last
            if len(self._pending) > _QUOTED and not self.last:
                self.last = self._pending.decode(errors="replace")
            texts = [line.text for line in lines] or [self._pending.decode(errors="replace")]
            is_news = bool(lines) or bool(re.search(rb"\d", data))  # dots of progress are none
            if is_news and not all(is_warming(text) or ENTRY.search(text) for text in texts):
                self._unread.add(int(self.now()))
        return lines

    def _check(self, is_settled: bool) -> None:
        name = self._connection.name
        if not self._connection.is_open:
            raise self._connection.no_answer()
        if len(self._garbled) >= _GARBLED_SECONDS and not is_settled:
            raise DeviceError(
                f"{name}: sends no lines of numbers, but bytes that are not text "
                f"({self._connection.heard[-8:].hex(' ')}). Set --baud to the sketch's Serial.begin rate."
            )
        if (len(self._unread) >= _UNREAD_SECONDS and not is_settled) or self.now() > self._deadline:
            last = self.last or self._pending.decode(errors="replace")
            seen = f" The last was {_quote(last)}." if last else ""
            raise DeviceError(
                f"{name}: prints no lines of numbers that can be read.{seen} Print a line for each sample, "
                f"{_EXAMPLES}, and check --baud."
            )


def _settle(listener: _Listener, tell: Tell) -> Printout:
    """Listen until a few rows agree."""
    lines = deque(listener.early, maxlen=SAMPLE_ROWS)
    tried, fresh, latest, countdown = -math.inf, 0, -math.inf, ""
    notice = listener.now() + _NOTICE_S
    while True:
        if listener.now() > notice and listener.last and latest < 0:
            tell(f"Waiting for readings. The sketch's latest line is {_quote(listener.last)}.")
            notice = math.inf
        arrived = listener.read(is_settled=False)
        if countdown and any(_words(line) == countdown for line in arrived):
            listener.reset_limits(has_row=False)
            arrived = [line for line in arrived if _words(line) != countdown]
        lines.extend(arrived)
        fresh += len(arrived)
        if not fresh or (fresh < _TRIAL_LINES and listener.now() < tried + _TRIAL_S):
            continue
        tried, fresh = listener.now(), 0
        found = detect_format(list(lines))
        readings = found.readings() if found else []
        times = [seconds for seconds, _ in readings if not math.isnan(seconds)]
        if not found or not times or times[-1] <= latest:
            continue
        latest = times[-1]
        listener.reset_limits(has_row=False)
        if _is_countdown([numbers for _, numbers in readings]):
            countdown = next((_words(line) for line in reversed(lines) if line.seconds == latest), "")
            lines = deque((line for line in lines if not line.seconds >= times[0]), maxlen=SAMPLE_ROWS)
        elif len(times) >= _LEAST_ROWS and (latest - times[0] >= _STEADY_S or len(times) >= _STEADY_ROWS):
            return found


def _words(line: Line) -> str:
    return re.sub(r"[\W\d]", "", line.text)


def _is_countdown(rows: Sequence[Sequence[float]]) -> bool:
    steps = {before[0] - after[0] for before, after in pairwise(rows[-_LEAST_ROWS:])}
    return len(rows) >= _LEAST_ROWS and len(rows[0]) == len(steps) == 1 and steps.pop() in (1, 5, 10)


def _rows(listener: _Listener, given: Sequence[str], tell: Tell) -> Iterator[Row]:
    found = _settle(listener, tell)
    names = _names(found, given, tell)
    recent: dict[int, Line] = {}

    def texts() -> Iterator[str]:
        arriving = chain.from_iterable(iter(lambda: listener.read(is_settled=True), None))
        for number, line in enumerate(chain(found.lines, arriving), 1):
            recent[number] = line
            recent.pop(number - _LONGEST_LINE, None)
            yield line.text

    is_first, told = True, 0
    for number, row in found.rows(texts()):
        line = recent.get(number, Line(math.nan, ""))
        if numbers := found.numbers(row):
            listener.reset_limits(has_row=True)
            if not is_first and not math.isnan(line.seconds):  # the very first may be cut
                yield Row(line.seconds, {name: numbers[index] for index, name in names.items()})
            is_first = False
        elif not is_first and told < _MOST_TOLD and is_bare(line.text) and not ENTRY.search(line.text):
            told += 1
            more = " Any more are skipped silently." * (told == _MOST_TOLD)
            tell(f"Skipped a line with other columns: {_quote(line.text)}.{more}")


def _names(found: Printout, given: Sequence[str], tell: Tell) -> dict[int, str]:
    """Headings by the place of their numbers. A sketch's own clock, counter or label is left out.

    The names that are given may be for all the numbers, or for the others alone.
    """
    headings = found.headings
    is_renamed = len(given) == len(headings)
    names = dict(enumerate(given if is_renamed else headings))
    clocks = [] if is_renamed else _clocks(found.readings()[1:])
    kept = {
        i: n for i, n in names.items() if i not in clocks and not is_bookkeeping(split_heading(n)[0])
    } or names
    if left := [name for index, name in names.items() if index not in kept]:
        tell(f"Left out, as the sketch's own time, count or label: {', '.join(left)}.")
    if len(set(given)) < len(given) or len(given) not in (0, len(headings), len(kept)):
        raise InputError(
            f"--columns: the sketch prints {len(headings)} numbers a sample. Give as many different names."
        )
    if given and not is_renamed:
        return dict(zip(kept, given, strict=True))
    uses = list(kept.values())
    return {i: name if uses.count(name) == 1 else f"{i + 1} {name}" for i, name in kept.items()}


def _clocks(readings: Sequence[tuple[float, Sequence[float]]]) -> list[int]:
    """The places of numbers that keep time in milliseconds or microseconds, whatever their names."""
    timed = [(seconds, numbers) for seconds, numbers in readings if not math.isnan(seconds)]
    passed = timed[-1][0] - timed[0][0]
    return [
        index
        for index, column in enumerate(zip(*(numbers for _, numbers in timed), strict=True))
        if all(before < after for before, after in pairwise(column))
        and any(math.isclose((column[-1] - column[0]) * tick, passed, rel_tol=0.1) for tick in (1e-3, 1e-6))
    ]
