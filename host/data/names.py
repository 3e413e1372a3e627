"""What a column's heading says about it."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from functools import lru_cache

from fuzzynose.data.units import is_unit, quantity_of, seconds_in


def _words(text: str) -> tuple[str, ...]:
    return tuple(text.split())


# Names as `key` gives them, the most likely first.
LABELS = _words(
    "label class labels classes classlabel classname smell odor odour scent aroma target species category"
    " substance analyte gastype gasname klasse classe clase kelas etiqueta"
)
RECORDINGS = _words(
    "recording recordingid rec session trial run experiment id induction measurement sample file filename"
    " group batch repetition replicate otherid"
)
ROW_NUMBERS = _words("row rowid rownumber index idx no nr sno srno number seq sequence entryid unnamed0")
_COUNTERS = _words("count counter cnt n i t reading serial step tick ticks frame line point")
DATES = _words("date day datum fecha tanggal")
_CLOCKS = _words(
    "time timestamp datetime elapsed uptime epoch unixtime ts clock zeit tiempo waktu temps hora"
)
_OF_A_PART = _words("mq tgs a b pin analog sensor gas value")  # words that name a part or pin, not a gas
NO_TEXT = ("", "?", "NA", "N/A", "#N/A", "NaN", "nan")  # in a column of words
_CLIMATE = {
    "temperature": r"temp|temperature?|temperatura|tempc|tempf|suhu|degrees|celsius|fahrenheit",
    "humidity": r"hum|humd|humi|humid|humidity|rh|humedad|umidade|kelembaban|kelembapan|(luft)?feuchte",
    "pressure": r"pres|press|pressure|presion|(luft)?druck",
    "altitude": r"altitude",
    "moisture": r"ah|dew|dewpoint",
}
_OF_GAS = _words("gas r rs res resistance ohm kohm voc mq tgs")
_HEATER = re.compile(r"(?<![a-z\d])[1-4]\d\d(?!\d)|temp[a-z]*[1-4]\d\d(?!\d)", re.IGNORECASE)
_CLIMATE_UNITS = {"degc": "temperature", "°c": "temperature", "degf": "temperature", "%rh": "humidity"}
_UNIT = re.compile(r"(.*\S)\s*(?:\[([^\[\]]*)\]|\(([^()]*)\))")


def tidy(text: str) -> str:
    """Normalises Unicode, and removes spaces and invisible characters at the ends."""
    text = unicodedata.normalize("NFC", text).replace("\N{NO-BREAK SPACE}", " ")
    return text.strip().strip("\N{ZERO WIDTH SPACE}\ufeff")


@lru_cache(maxsize=1 << 12)
def key(name: str) -> str:
    """Equal for names that differ only in case, spaces and punctuation."""
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", name).casefold()) or name


@lru_cache(maxsize=1 << 12)
def role_key(name: str) -> str:
    """Like `key`, but "run" for `run_no`, and "otherid" for a name such as `bottle_id`."""
    *stem, last = _split_words(name) or ("",)
    if stem and last in ("id", "no", "nr", "num", "number", "name", "code", "index"):
        known = "".join(stem) in (*LABELS, *RECORDINGS, *ROW_NUMBERS)
        return "".join(stem) if known else "otherid" if last == "id" else key(name)
    return key(name)


def find(name: str, names: Iterable[str]) -> int | None:
    """The position of `name`, or else of the only name with the same `key`."""
    names = list(names)
    if name in names:
        return names.index(name)
    alike = [index for index, other in enumerate(names) if key(other) == key(name)]
    return alike[0] if len(alike) == 1 else None


def numbered_name(index: int) -> str:
    """The name of a column that has none."""
    return f"column{index + 1}"


def join_heading(name: str, unit: str) -> str:
    return f"{name} [{unit}]" if unit else name


def split_heading(heading: str) -> tuple[str, str]:
    """The name and unit in `mq3 [kOhm]` or `Time (s)`. Round brackets count only around a known unit."""
    heading = " ".join(tidy(heading).split())
    match = _UNIT.fullmatch(heading)
    if match and ((match[2] is not None and not match[2].isdigit()) or is_unit(match[3] or "")):
        return match[1], (match[2] or match[3] or "").strip()
    return heading, ""


@lru_cache(maxsize=1 << 12)
def _split_words(name: str) -> tuple[str, ...]:
    return tuple(re.findall(r"[^\W\d_]+", re.sub(r"(?<=[a-z])(?=[A-Z][a-z])", " ", name).casefold()))


def mentions_label(name: str) -> bool:
    """Whether the name contains a word for a label, as `gas class` and `Target_Tag` do."""
    words = _split_words(name)
    is_tagged = "".join(words[:-1]) in LABELS and words[-1] in ("tag", "type")
    return is_tagged or not {"label", "class"}.isdisjoint(words)


@lru_cache(maxsize=1 << 12)
def climate_quantity(name: str, unit: str = "", level: float = 0) -> str | None:
    """What a climate column measures: "temperature", "humidity", "pressure"...; None for other columns.

    `level` is its median, which helps to recognise a gas sensor named after its heater's temperature.
    """
    words = _split_words(name)
    hints = (not set(_OF_GAS).isdisjoint(words), bool(_HEATER.search(name)), not -50 <= level <= 120)
    if quantity_of(unit) in ("resistance", "concentration"):
        return None
    if key(name) == "t" and seconds_in(unit) is None:
        return "temperature"
    for quantity, pattern in _CLIMATE.items():
        if any(re.fullmatch(pattern, word) for word in words):
            if quantity in ("temperature", "humidity") and sum(hints) > 1:
                break
            return quantity
    return _CLIMATE_UNITS.get(unit.casefold())


def names_a_device(name: str) -> bool:
    """Whether a column of ids with this name identifies sensors rather than runs."""
    return not {"sensor", "device", "channel", "board", "node", "chip"}.isdisjoint(_split_words(name))


def analog_pin(name: str) -> str | None:
    """The pin that a column is named after: "A1" for `a1` or `mq3_A1`."""
    match = re.search(r"(?<![^\W_])a(\d\d?)(?![^\W_])", name, re.IGNORECASE)
    return f"A{int(match[1])}" if match else None


def stated_quantity(name: str, unit: str) -> str | None:
    """What a heading says that its column is, such as "voltage"; "counts" for a pin or an analog sensor."""
    if unit:
        return quantity_of(unit.split()[0])
    words = _split_words(name)
    said = (quantity_of(word) for word in words if len(word) > 1 and word != "count")
    if stated := next((each for each in said if each not in (None, "time")), None):
        return stated
    is_a_part = analog_pin(name) or {"mq", "tgs"} & set(words)
    return "counts" if is_a_part and set(words) <= set(_OF_A_PART) else None


def is_clock(name: str) -> bool:
    """Whether a column of numbers by this name holds the time."""
    words = [word for word in _split_words(name) if word not in ("in", "stamp")]
    if key(name) in _CLOCKS or key(name) in ("ms", "us") or (len(key(name)) > 2 and seconds_in(name)):
        return True
    is_timely = all(word in (*_CLOCKS, "t", "unix") or seconds_in(word) for word in words)
    return is_timely and len(words) > 1 and not all(map(seconds_in, words))


def may_count(name: str) -> bool:
    """Whether a column by this name is a count of rows or of time, if it rises evenly."""
    words = _split_words(name)
    is_count = all(word in (*_COUNTERS, *ROW_NUMBERS) for word in words) and not re.search(r"\d", name)
    return is_count or any(word in _CLOCKS for word in words)


def is_bookkeeping(name: str) -> bool:
    """Whether a column by this name is never a reading, but a label, an id, a time or a row's number."""
    is_row_number = role_key(name) in ROW_NUMBERS and key(name) != "no"  # which may be nitric oxide
    return is_row_number or is_clock(name) or role_key(name) in (*LABELS, *RECORDINGS, *DATES)


def clock_tick(name: str, unit: str) -> float | None:
    """The seconds in one unit of a time column, if its heading states the unit."""
    return next(filter(None, map(seconds_in, (unit, *reversed(_split_words(name))))), None)


def interval_pairs(names: Sequence[str]) -> list[tuple[int, int]]:
    """The positions of each X_lo and its X_hi, in any letter case."""
    places = {name.casefold(): place for place, name in enumerate(names)}
    stems = (found[1] for name in places if (found := re.fullmatch("(.*)_lo", name)))
    return [(places[f"{stem}_lo"], places[f"{stem}_hi"]) for stem in stems if f"{stem}_hi" in places]
