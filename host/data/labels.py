"""The class of each row: from a column, or from the name of its folder or file."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from fuzzynose.data.arrays import LabelCodes
from fuzzynose.data.cells import CellType
from fuzzynose.data.dataset import UNLABELLED, LabelSource, Recipe
from fuzzynose.data.names import find, key
from fuzzynose.data.parts import Part, Words
from fuzzynose.data.path_labels import PathLabels
from fuzzynose.data.spellings import spellings
from fuzzynose.data.table import TOO_MANY_CLASSES
from fuzzynose.data.tally import Tally, listed
from fuzzynose.errors import InputError
from fuzzynose.limits import MAX_CLASSES, MAX_NAME_BYTES


@dataclass(frozen=True)
class Labels:
    source: LabelSource | None
    classes: tuple[str, ...]
    codes: LabelCodes


def require_labels_with_readings(parts: Sequence[Part]) -> None:
    """Refuse a file that holds only the labels of another file's rows."""

    def holds_classes(part: Part) -> bool:
        others = [index for index in range(len(part.roles.names) - 1) if index not in part.roles.reasons]
        is_sensor = part.sheet.structure.header and find(part.roles.names[-1], widest.roles.names) is not None
        return not (others or is_sensor) and 2 * len(part.words(-1).texts) <= len(part)

    widest = max(parts, key=lambda part: len(part.roles.names))
    for part in parts if widest.labels is None else ():
        if len(part.roles.names) < len(widest.roles.names) and holds_classes(part):
            raise InputError(
                f"{part.sheet.place}: looks like the labels of {widest.sheet.place}. Put them into that file "
                'as a column named "label", with a class on every row, and leave this file out.'
            )


def _choose_source(
    parts: Sequence[Part], paths: PathLabels, recipe: Recipe, labelled: bool
) -> LabelSource | None:
    is_named = any(part.labels is not None and not part.roles.is_label_guessed for part in parts)
    if recipe.label_pattern and not recipe.is_settled:
        return "file"
    if recipe.is_settled:
        if is_named and recipe.label_from == "column":
            return "column"
        sources: list[LabelSource] = ["column", "folder", "file"]
        shares = {source: _known_share(parts, paths, source, recipe) for source in sources}
        best = max(sources, key=lambda source: (shares[source], source == recipe.label_from))
        if shares[best]:
            return best
        if is_named or not labelled:
            return "column" if is_named else None
        return recipe.label_from or paths.source()
    if recipe.label_from or is_named:
        return recipe.label_from or "column"
    source = paths.source()
    count = len(set(paths.names(source)))
    guessed = [part.labels.texts for part in parts if part.labels]
    is_last = all(not p.sheet.structure.header and p.sheet.fields[-1].kind is CellType.TEXT for p in parts)
    if guessed and (count == 1 or (is_last and len(set().union(*guessed)) > 1)):
        return "column"
    return source if labelled or 1 < count <= MAX_CLASSES else None


def _names(paths: PathLabels, source: LabelSource, recipe: Recipe) -> list[str]:
    """Files that a model is given later need not follow the pattern of those that it was trained on."""
    plain = paths.names(source)
    if source != "file" or not recipe.label_pattern or set(plain) <= set(recipe.classes):
        return plain
    try:
        return paths.matching(recipe.label_pattern)
    except InputError:
        if recipe.is_settled:
            return plain
        raise


def _known_share(parts: Sequence[Part], paths: PathLabels, source: LabelSource, recipe: Recipe) -> float:
    """The share of the files in which `source` gives a class of the model."""
    if source == "column":
        found = [part.labels.texts[: MAX_CLASSES + 1] if part.labels else [] for part in parts]
    else:
        found = [[name] for name in _names(paths, source, recipe)]
    known = set(map(key, recipe.classes))
    return sum(any(key(name) in known for name in names) for names in found) / len(parts)


def read_labels(parts: Sequence[Part], recipe: Recipe, labelled: bool, tally: Tally) -> Labels:
    paths = PathLabels(parts, recipe.classes)
    source = _choose_source(parts, paths, recipe, labelled)
    if source == "column":
        words = _column_words(parts, recipe, labelled, tally)
    else:
        words = _path_words(parts, paths, source, recipe, tally)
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
    if source == "column" and not (recipe.label_from or recipe.label_column):
        others = [name for name in paths.classes() if not any(key(each) in key(name) for each in classes)]
        if len(others) > 1:
            tally.note(
                f"The {paths.source()} names also name classes: {listed(others)}. "
                f"--label-from {paths.source()} uses them."
            )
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


def _path_words(
    parts: Sequence[Part], paths: PathLabels, source: LabelSource | None, recipe: Recipe, tally: Tally
) -> list[Words]:
    for part in parts:
        if part.roles.label is not None and part.roles.is_label_guessed:
            part.roles.reasons.pop(part.roles.label, None)  # the guess was wrong
    if source is None:
        return [Words.none(len(part)) for part in parts]
    names = _names(paths, source, recipe)
    if source == "folder":
        tally.note("Labels come from the names of the folders; --label-from overrides this.")
    else:
        tally.note(
            f"Labels come from the names of the files: {paths.mapping(names)}. "
            "--label-from and --label-pattern override this."
        )
        for other in () if recipe.label_pattern or recipe.is_settled else paths.other_readings(names):
            tally.note(other)
    return [Words(np.zeros(len(part), np.int32), [name]) for part, name in zip(parts, names, strict=True)]


def _column_words(parts: Sequence[Part], recipe: Recipe, labelled: bool, tally: Tally) -> list[Words]:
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
        if labelled and part.labels and part.sheet.is_encoding_guessed:
            new = [text for text in part.labels.texts if text not in recipe.classes]
            _require_legible(new, part.sheet.place)
        words.append(part.labels or Words.none(len(part)))
    return words


def _require_legible(names: Sequence[str], place: str) -> None:
    """cp1251 or GBK text read as Windows-1252 has mostly non-ASCII letters, unlike a word such as `café`."""
    for name in names:
        letters = [character for character in name if character.isalpha() or not character.isascii()]
        if 2 * sum(not character.isascii() for character in letters) > len(letters):
            raise InputError(
                f'{place}: is not Unicode, and read as Windows-1252 it has the class "{name[:40]}". Name its '
                "encoding, such as --encoding cp1251, gbk or cp1252, or save it as UTF-8."
            )
