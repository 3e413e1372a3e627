"""The class of each row: from a column, or from the name of its folder or file."""

import os
import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from fuzzynose.data.cells import Kind
from fuzzynose.data.dataset import LabelSource, Recipe
from fuzzynose.data.names import find, key, tidy
from fuzzynose.data.parts import Part, Words
from fuzzynose.data.table import TOO_MANY_CLASSES
from fuzzynose.data.tally import Tally, listed
from fuzzynose.errors import InputError
from fuzzynose.limits import MAX_CLASSES, MAX_NAME_BYTES

_COPY = re.compile(r"(?:[ _-]+copy|\s*\(\d+\))+$", re.IGNORECASE)
_DOTTED_ID = re.compile(r"(?<=.)(?:(?<!\d)\.(?! )|\.(?!\d{1,2}(?!\w)| )).*")
_NUMBERING = re.compile(r"(?:[ _#-]+(?:\d[\dT.,:]*Z?|(?=[a-f]*\d)[\da-f]{6,}))+$")
_LEADING_NUMBERING = re.compile(r"^(?:(?:\d+[ _T-]+){2,}|\d+[ _]+|(?:0\d|\d\d)\d*-)(?=\D)")
_FORMULA = re.compile(r"(?:^|[\W_])(?:co2|no2|so2|h2|n2|o2|o3|nh3|cl2|c\d*h\d+)$", re.IGNORECASE)


@dataclass(frozen=True)
class Labels:
    source: LabelSource | None
    classes: tuple[str, ...]
    codes: NDArray[np.int16]


def class_in_name(stem: str) -> str:
    """A file's name less its numbering, date or id."""
    stem = tidy(stem)
    bare = _NUMBERING.sub("", _DOTTED_ID.sub("", _COPY.sub("", stem)))
    if bare == _COPY.sub("", stem) and not _FORMULA.search(bare):
        bare = bare.rstrip("0123456789") or bare
    return _LEADING_NUMBERING.sub("", bare).strip(" _-") or stem


def _folder(part: Part) -> Path:
    """A workbook of several sheets is their folder."""
    path = Path(os.path.normpath(part.sheet.path.absolute()))
    return path if part.sheet.title else path.parent


def _names(parts: Sequence[Part], source: LabelSource, known: Sequence[str]) -> list[str]:
    if source == "folder":
        names = [class_in_name(p.sheet.path.stem) if p.sheet.title else tidy(_folder(p).name) for p in parts]
    else:
        stems = [tidy(part.sheet.title or part.sheet.path.stem) for part in parts]
        names = [stem if stem in known else class_in_name(stem) for stem in stems]
    spellings: dict[str, str] = {}
    return [spellings.setdefault(name.casefold(), name) for name in names]


def _source_in_paths(parts: Sequence[Part]) -> LabelSource:
    """The files' names if they name several classes within a folder, else the folders'."""
    within = defaultdict(set)
    folders, files = _names(parts, "folder", ()), _names(parts, "file", ())
    for part, name in zip(parts, files, strict=True):
        within[_folder(part)].add(name)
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
    )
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
    spelled: dict[str, str] = {}
    for part, some in zip(parts, words, strict=True):
        for text in some.texts:
            index = (
                find(text, recipe.classes) if text.casefold() in map(str.casefold, recipe.classes) else None
            )
            spelled[text] = text if index is None else recipe.classes[index]
            problem = _past_limit(text, len(spelled))
            if problem and labelled:
                raise InputError(f"{part.sheet.place}: {problem}")
            if problem:
                tally.note(f"The labels were not read: {problem}")
                return Labels(None, (), np.full(sum(map(len, parts)), -1, np.int16))
    classes = tuple(sorted(set(spelled.values())))
    codes = [some.recode([classes.index(spelled[text]) for text in some.texts]) for some in words]
    if labelled and not classes:
        raise InputError(f"{parts[0].sheet.place}: no row has a label. Fill them in, or use --label-from.")
    if source:
        for part, some in zip(parts, codes, strict=True):
            tally.add(
                "Found {rows} with no label",
                part.sheet.place,
                part.table.lines[(some < 0) & ~part.table.damaged],
            )
    folded = [name.casefold() for name in classes]
    if alike := [name for name in classes if folded.count(name.casefold()) > 1]:
        tally.note(f"These classes differ only in case, and are kept apart: {listed(alike)}.")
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
