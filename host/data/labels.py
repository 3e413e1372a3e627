"""The class of each row: from a column, or from the name of its folder or file."""

import os
import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from fuzzynose.data.cells import Kind
from fuzzynose.data.dataset import UNLABELLED, LabelSource, Recipe
from fuzzynose.data.names import key, tidy
from fuzzynose.data.parts import Part, Words
from fuzzynose.data.spellings import spellings
from fuzzynose.data.table import TOO_MANY_CLASSES
from fuzzynose.data.tally import Tally, listed
from fuzzynose.errors import InputError
from fuzzynose.limits import MAX_CLASSES, MAX_NAME_BYTES

_COPY = re.compile(r"(?:[ _-]+copy|\s*\(\d+\))+$", re.IGNORECASE)
_DOTTED_ID = re.compile(r"(?<=.)(?:(?<!\d)\.(?! )|\.(?!\d{1,2}(?!\w)| )).*")
_NUMBERING = re.compile(r"(?:[ _#-]+(?:\d[\dT.,:]*Z?|(?=[a-f]*\d)[\da-f]{6,}))+$")
_LEADING_NUMBERING = re.compile(r"^(?:(?:\d+[ _T-]+){2,}|\d+[ _]+|(?:0\d|\d\d)\d*-)(?=\D)")
_RUN = r"(?:run|trial|rep|repeat|take|session|log|rec|recording|measurement)"
_RUN_FOLDER = re.compile(rf"{_RUN}[ _#-]?\d+", re.IGNORECASE)
_FILLER_WORD = rf"(?:{_RUN}|sample|data|readings?|train|test)(?:[ _#-]?\d+)?"
_FILLER = re.compile(rf"^(?:{_FILLER_WORD}[ _-]+)+|(?:[ _-]+{_FILLER_WORD})+$", re.IGNORECASE)
_FORMULA = re.compile(r"(?:^|[\W_])(?:co2|no2|so2|h2|n2|o2|o3|nh3|cl2|c\d*h\d+)$", re.IGNORECASE)


@dataclass(frozen=True)
class Labels:
    source: LabelSource | None
    classes: tuple[str, ...]
    codes: NDArray[np.int16]


def class_in_name(stem: str) -> str:
    """A file's name less its numbering, date or id, and words such as `trial2`."""
    stem = tidy(stem)
    name = _without_numbering(stem)
    core = _FILLER.sub("", name)
    return (
        _without_numbering(core, is_core=True) if core != name and re.search(r"[^\W\d_]{2}", core) else name
    )


def _without_numbering(stem: str, is_core: bool = False) -> str:
    """Digits that are joined to the core of a longer name, as in `blend2_run1`, are part of it."""
    bare = _NUMBERING.sub("", _DOTTED_ID.sub("", _COPY.sub("", stem)))
    if not is_core and bare == _COPY.sub("", stem) and not _FORMULA.search(bare):
        bare = bare.rstrip("0123456789") or bare
    return _LEADING_NUMBERING.sub("", bare).strip(" _-") or stem


def _folder(part: Part) -> Path:
    """A workbook of several sheets is their folder. One such as `run2` names nothing, so its parent does."""
    path = Path(os.path.normpath(part.sheet.path.absolute()))
    if part.sheet.title:
        return path
    return path.parent.parent if _RUN_FOLDER.fullmatch(path.parent.name) else path.parent


def _names(parts: Sequence[Part], source: LabelSource, known: Sequence[str]) -> list[str]:
    if source == "folder":
        names = [class_in_name(p.sheet.path.stem) if p.sheet.title else tidy(_folder(p).name) for p in parts]
    else:
        stems = [tidy(part.sheet.title or part.sheet.path.stem) for part in parts]
        names = [stem if stem in known else class_in_name(stem) for stem in stems]
    first: dict[str, str] = {}
    return [first.setdefault(name.casefold(), name) for name in names]


def _source_in_paths(parts: Sequence[Part]) -> LabelSource:
    """The files' names if they name several classes within a folder, else the folders'."""
    within = defaultdict(set)
    folders, files = _names(parts, "folder", ()), _names(parts, "file", ())
    for part, name in zip(parts, files, strict=True):
        is_numbering = re.fullmatch(r"[\W\d_]*[A-Za-z]?[\W\d_]*", name)
        within[_folder(part)].add("" if is_numbering else name)
    if len(set(folders)) == 1:
        return "file"
    # "Benzene 2 ul.csv" and "Benzene 3 ul.csv" in Benzene/ are one class.
    echoes = sum(key(folder)[:4] in key(name) for folder, name in zip(folders, files, strict=True))
    is_mixed = any(len(names) > 1 for names in within.values())
    return "file" if is_mixed and 2 * echoes <= len(parts) else "folder"


def _choose_source(parts: Sequence[Part], recipe: Recipe, labelled: bool) -> LabelSource | None:
    has_column = any(part.labels is not None for part in parts)
    is_named = any(
        p.labels is not None and (p.roles.label is None or not p.roles.is_label_guessed) for p in parts
    )
    if recipe.is_settled:
        if has_column and is_named and recipe.label_from == "column":
            return "column"
        sources: list[LabelSource] = ["column", "folder", "file"]
        best = max(
            sources, key=lambda source: (_known_share(parts, source, recipe), source == recipe.label_from)
        )
        if _known_share(parts, best, recipe):
            return best
        if is_named or not labelled:
            return "column" if is_named else None
        return recipe.label_from or _source_in_paths(parts)
    if recipe.label_from or is_named:
        return recipe.label_from or "column"
    source = _source_in_paths(parts)
    count = len(set(_names(parts, source, ())))
    is_class_last = all(
        not part.sheet.layout.header and part.sheet.layout.fields[-1].kind is Kind.TEXT for part in parts
    ) and (len({text for part in parts if part.labels for text in part.labels.texts}) > 1)
    if has_column and (count == 1 or is_class_last):
        return "column"
    return source if labelled or 1 < count <= MAX_CLASSES else None


def _known_share(parts: Sequence[Part], source: LabelSource, recipe: Recipe) -> float:
    """The share of the files in which `source` gives a class of the model."""
    if source == "column":
        found = [part.labels.texts[: MAX_CLASSES + 1] if part.labels else [] for part in parts]
    else:
        found = [[name] for name in _names(parts, source, recipe.classes)]
    known = set(map(key, recipe.classes))
    return sum(any(key(name) in known for name in names) for names in found) / len(parts)


def read_labels(parts: Sequence[Part], recipe: Recipe, labelled: bool, tally: Tally) -> Labels:
    source = _choose_source(parts, recipe, labelled)
    words = _words(parts, source, recipe, labelled, tally)
    rows: Counter[str] = Counter()
    for part, some in zip(parts, words, strict=True):
        for text, count in some.counts().items():
            rows[text] += count
            problem = _past_limit(text, len(rows))
            if problem and labelled:
                raise InputError(f"{part.sheet.place}: {problem}")
            if problem:
                tally.note(f"The labels were not read. {part.sheet.place}: {problem}")
                return Labels(None, (), np.full(sum(map(len, parts)), UNLABELLED, np.int16))
    spelled = spellings("label", rows, recipe.classes, tally)
    classes = tuple(sorted(set(spelled.values())))
    codes = [some.recode([classes.index(spelled[text]) for text in some.texts]) for some in words]
    if labelled and not classes:
        raise InputError(f"{parts[0].sheet.place}: no row has a label. Fill them in, or use --label-from.")
    for part, found in zip(parts, codes, strict=True) if source else ():
        lines = part.table.lines[(found == UNLABELLED) & ~part.table.damaged]
        tally.add("Found {rows} with no label", part.sheet.place, lines)
    return Labels(source, classes, np.concatenate(codes).astype(np.int16))


def _past_limit(label: str, count: int) -> str:
    if count > MAX_CLASSES:
        return TOO_MANY_CLASSES
    if len(label.encode(errors="replace")) > MAX_NAME_BYTES:
        return f'the class "{label[:40]}..." is past the limit of {MAX_NAME_BYTES} bytes. Shorten it.'
    return ""


def _words(
    parts: Sequence[Part], source: LabelSource | None, recipe: Recipe, labelled: bool, tally: Tally
) -> list[Words]:
    if source is None:
        return [Words(np.full(len(part), -1, np.int32), ()) for part in parts]
    if source != "column":
        tally.note(f"Labels come from the names of the {source}s; --label-from chooses otherwise.")
        names = _names(parts, source, recipe.classes)
        return [Words(np.zeros(len(part), np.int32), [name]) for part, name in zip(parts, names, strict=True)]
    words = []
    for part in parts:
        if part.labels is None and labelled:
            wanted = f'no column "{recipe.label_column}"' if recipe.label_column else "no label column"
            raise InputError(
                f"{part.sheet.place}: has {wanted}, only {listed(part.roles.names, 40)}. "
                "Add one, or put each class in a folder of its name."
            )
        if part.roles.label is not None:
            tally.note(f'Labels come from the column "{part.roles.names[part.roles.label]}".')
        words.append(part.labels or Words(np.full(len(part), -1, np.int32), ()))
    return words
