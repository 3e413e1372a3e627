"""Deciding which column of a sheet is the label, the recording and the time, and which are measured."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from fuzzynose.data.cells import CellType
from fuzzynose.data.dataset import Column, Recipe
from fuzzynose.data.names import (
    DATES,
    LABELS,
    RECORDINGS,
    ROW_NUMBERS,
    climate_quantity,
    find,
    is_clock,
    may_count,
    mentions_label,
    numbered_name,
    role_key,
    split_heading,
)
from fuzzynose.data.sheets import Sheet
from fuzzynose.data.structure import Field
from fuzzynose.data.tally import Tally, listed
from fuzzynose.errors import InputError

ROW_NUMBER, COUNT, TIME = "a row number", "a counter", "the time"
_OUTCOMES = ("y", "output", "outcome", "result", "type")  # the label, if it is last and holds codes


@dataclass(frozen=True)
class Roles:
    """Indexes of a sheet's columns."""

    names: tuple[str, ...]
    label: int | None
    is_label_guessed: bool  # from its position or content; names of files and folders then take priority
    recording: int | None
    clock: int | None
    date: int | None
    reasons: dict[int, str]  # why each of these is not a sensor
    as_text: frozenset[int]


def find_column(name: str, names: Sequence[str]) -> int | None:
    """The user may give a name with or without its unit."""
    index = find(name, names)
    return find(split_heading(name)[0], names) if index is None else index


def name_columns(
    sheet: Sheet, recipe: Recipe, headers: Sequence[Sequence[str]], tally: Tally
) -> tuple[str, ...]:
    """A distinct name for each column. A sheet with no header takes the first of `headers` that fits."""
    fields = sheet.fields
    own = [field.name or numbered_name(index) for index, field in enumerate(fields)]
    is_nameless = not sheet.structure.header
    is_foreign = bool(recipe.columns) and all(find_column(c.name, own) is None for c in recipe.columns)
    was_nameless = recipe.is_settled and recipe.header[-1] == numbered_name(len(recipe.header) - 1)
    if is_nameless or (was_nameless and is_foreign):
        usual = _trained_headers(recipe) if recipe.is_settled or is_foreign else []
        choices = (*usual, *headers) if recipe.is_settled else (*headers, *usual)
        fitting = [names for names in choices if _fits(names, fields, recipe)]
        if fitting:
            if list(fitting[0]) != own:
                tally.note(f"Columns were matched by position, as {listed(fitting[0])}.")
            return tuple(fitting[0])
        if recipe.is_settled:
            raise InputError(
                f"{sheet.place}: its {len(fields)} columns cannot be matched by name or position to the "
                f"model's ({listed(column.name for column in recipe.columns)}). "
                "Add a header row with those names."
            )
    seen: Counter[str] = Counter()
    names = []
    for name in own:
        seen[name] += 1
        names.append(name if seen[name] == 1 else f"{name} ({seen[name]})")
        if seen[name] > 1:
            tally.note(f'Several columns are named "{name}"; a later one is read as "{names[-1]}".')
    return tuple(names)


def _trained_headers(recipe: Recipe) -> list[Sequence[str]]:
    inputs = [column.name for column in recipe.columns]
    label = recipe.label_column or LABELS[0]
    unlabelled = [name for name in recipe.header if name != label]
    return [recipe.header, unlabelled, inputs, [*inputs, label], [label, *inputs], [*unlabelled, label]]


def _fits(names: Sequence[str], fields: Sequence[Field], recipe: Recipe) -> bool:
    numeric = {column.name for column in recipe.columns if not column.categories}
    return len(names) == len(fields) and all(
        field.kind in (CellType.NUMBER, CellType.GAP)
        for name, field in zip(names, fields, strict=True)
        if name in numeric
    )


def find_roles(sheet: Sheet, names: tuple[str, ...], recipe: Recipe) -> Roles:
    fields = sheet.fields
    keys = [role_key(name) for name in names]
    asked = _indexes(recipe.columns, names)
    wanted = (*recipe.columns, *recipe.hints)
    qualitative = _indexes([column for column in wanted if column.qualitative or column.categories], names)
    reasons: dict[int, str] = {}

    def claim(given: str | None, option: str, usual: Sequence[str], reason: str) -> int | None:
        index = find_column(given, names) if given else None
        if given and index is None and not recipe.is_settled:
            raise InputError(
                f'{sheet.place}: has no column "{given}" for {option}. It has {listed(names, 40)}.'
            )
        free = [i for i, word in enumerate(keys) if word in usual and i not in asked and i not in reasons]
        free = [i for i in free if names[i] not in (recipe.label_column, recipe.recording_column)]
        free.sort(key=lambda i: (usual.index(keys[i]), fields[i].kind is not CellType.TEXT))
        index = next(iter(free), None) if index is None else index
        reasons.update(dict.fromkeys(free, f"like {reason}"))
        if index is not None:
            reasons[index] = reason
        return index

    label = claim(recipe.label_column, "--label-column", LABELS, "the label")
    discrete = [index for index, field in enumerate(fields) if field.is_coded or field.kind is CellType.TEXT]
    likely = [index for index in discrete if mentions_label(names[index]) and index not in asked]
    if label is None and len(likely) == 1 and not recipe.label_column:
        label = likely[0]
        reasons[label] = "the label"
    is_label_guessed = label is None
    # A column of words called "sample" or "file" may as well be the label.
    words = [i for i, f in enumerate(fields) if f.kind is CellType.TEXT and i not in asked | qualitative]
    if label is None and (label := _guess_label(sheet, words, keys, asked | qualitative)) is not None:
        reasons[label] = "the label"
    recording = claim(recipe.recording_column, "--recording-column", RECORDINGS, "a recording's id")

    rising = [index for index, field in enumerate(fields) if field.is_counter and field.is_unique]
    if recording in rising and not recipe.recording_column:
        reasons[recording], recording = ROW_NUMBER, None

    clocks, dates = [], []
    for index, field in enumerate(fields):
        is_rising = field.is_counter and sum(other.kind is CellType.NUMBER for other in fields) > 1
        if index in (label, recording):
            continue
        if field.kind is CellType.STAMP or keys[index] in DATES:
            reasons[index] = "a date or time"
            dates.append(index)
            clocks += [index] * (field.kind is CellType.STAMP and field.has_clock)
        elif (
            is_clock(names[index])
            or names[index] == recipe.count_column
            or (keys[index] == "t" and (is_rising or not climate_quantity("t", field.unit)))
        ):
            reasons[index] = TIME
            clocks += [index] * (field.kind is CellType.NUMBER)
        elif (keys[index] in ROW_NUMBERS and (keys[index] != "no" or is_rising)) or (
            names[index] == numbered_name(0)
            and (is_rising or (bool(sheet.structure.header) and not field.name))
        ):
            reasons[index] = ROW_NUMBER
        elif is_rising and may_count(names[index]):
            reasons.setdefault(index, COUNT)
    clock = min(clocks, key=lambda i: (not fields[i].unit, fields[i].kind is CellType.STAMP), default=None)
    date = next((i for i in dates if fields[i].kind is not CellType.STAMP or fields[i].has_date), None)
    as_text = qualitative | {index for index in (label, recording) if index is not None}
    as_text |= {date} if date is not None and fields[date].kind is not CellType.STAMP else set()
    return Roles(names, label, is_label_guessed, recording, clock, date, reasons, frozenset(as_text))


def _indexes(columns: Sequence[Column], names: Sequence[str]) -> set[int]:
    return {index for column in columns if (index := find_column(column.name, names)) is not None}


def _guess_label(sheet: Sheet, words: Sequence[int], keys: Sequence[str], taken: set[int]) -> int | None:
    """The only column of words, or else a last column of words or codes."""
    fields = sheet.fields
    last = len(fields) - 1
    words = [index for index in words if keys[index] not in (*RECORDINGS, *DATES) or keys[index] == "sample"]
    is_outcome = not sheet.structure.header or keys[last] in _OUTCOMES
    is_coded = fields[last].is_coded and last not in taken and is_outcome
    if last and (last in words or (is_coded and len(words) != 1)):
        return last
    return words[0] if len(words) == 1 and last else None
