"""Classes in the names of files, sheets and folders."""

import os
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

from fuzzynose.data.dataset import LabelSource
from fuzzynose.data.names import key, tidy
from fuzzynose.data.parts import Part
from fuzzynose.data.tally import listed
from fuzzynose.errors import InputError

_COPY = re.compile(r"(?:[ _-]+copy|\s*\(\d+\))+$", re.IGNORECASE)
_DOTTED_ID = re.compile(r"(?<=.)(?:(?<!\d)\.(?! )|\.(?!\d{1,2}(?!\w)| )).*")
_NUMBERING = re.compile(r"(?:[ _#-]+(?:\d[\dT.,:]*Z?|(?=[a-f]*\d)[\da-f]{6,}))+$")
_LEADING_NUMBERING = re.compile(r"^(?:(?:\d+[ _T-]+){2,}|\d+[ _]+|(?:0\d|\d\d)\d*-)(?=\D)")
_RUN = r"(?:run|trial|rep|repeat|take|session|log|rec|recording|measurement)"
_RUN_FOLDER = re.compile(rf"{_RUN}[ _#-]?\d+", re.IGNORECASE)
_FILLER_WORD = rf"(?:{_RUN}|sample|data|readings?|train|test)(?:[ _#-]?\d+)?"
_FILLER = re.compile(rf"^(?:{_FILLER_WORD}[ _-]+)+|(?:[ _-]+{_FILLER_WORD})+$", re.IGNORECASE)
_FORMULA = re.compile(r"(?:^|[\W_])(?:co2|no2|so2|h2|n2|o2|o3|nh3|cl2|c\d*h\d+)$", re.IGNORECASE)
_DATE_AMID = re.compile(r"(.*?[^\W\d_].*?)[ _-]+(?:\d+[ _-]+)*(?:19|20)\d\d-?\d\d-?\d\d[\d _T-]*[ _-](\D.*)")
_DEFAULT_SHEET = re.compile(r"(sheet|tabelle|hoja|feuil|foglio|planilha|blad|лист)\s*\d*", re.IGNORECASE)
_SHOWN_CLASSES = 12


def class_in_name(stem: str) -> str:
    """A file's name without its numbering, date or id, and words such as `trial2`."""
    stem = tidy(stem)
    name = _without_numbering(stem)
    core = _FILLER.sub("", name)
    has_core = core != name and re.search(r"[^\W\d_]{2}", core)
    return _without_numbering(core, is_core=True) if has_core else name


def _without_numbering(stem: str, is_core: bool = False) -> str:
    """Digits that are joined to the core of a longer name, as in `blend2_run1`, are part of it."""
    bare = _NUMBERING.sub("", _DOTTED_ID.sub("", _COPY.sub("", stem)))
    if not is_core and bare == _COPY.sub("", stem) and not _FORMULA.search(bare):
        bare = bare.rstrip("0123456789") or bare
    return _LEADING_NUMBERING.sub("", bare).strip(" _-") or stem


class PathLabels:
    """The classes in the parts' paths. A workbook with named sheets counts as their folder."""

    def __init__(self, parts: Sequence[Part], known: Sequence[str] = ()) -> None:
        self._known = known
        self._paths = [Path(os.path.normpath(part.sheet.path.absolute())) for part in parts]
        titles = [tidy(part.sheet.title) for part in parts]
        if len({class_in_name(title) for title in titles if title}) == 1 and len(set(self._paths)) > 1:
            titles = [""] * len(parts)
        self._titles = ["" if _DEFAULT_SHEET.fullmatch(title) else title for title in titles]
        self._stems = [
            title or tidy(path.stem) for title, path in zip(self._titles, self._paths, strict=True)
        ]
        # A folder such as `run2` names no class, so its parent is used.
        self._folders = [
            path if title else path.parents[bool(_RUN_FOLDER.fullmatch(path.parent.name))]
            for title, path in zip(self._titles, self._paths, strict=True)
        ]

    def names(self, source: LabelSource) -> list[str]:
        if source == "folder":
            names = [
                class_in_name(folder.stem) if title else tidy(folder.name)
                for title, folder in zip(self._titles, self._folders, strict=True)
            ]
        else:
            names = [stem if stem in self._known else class_in_name(stem) for stem in self._stems]
            classes = {*names, *self._known}
            names = [name if name in self._known else _without_date(name, classes) for name in names]
        return _one_spelling(names)

    def matching(self, pattern: str) -> list[str]:
        """The pattern's first group, or else its whole match, in each file's name or else in its path."""
        names = []
        for stem, path in zip(self._stems, self._paths, strict=True):
            match = re.search(pattern, stem) or re.search(pattern, tidy(path.as_posix()))
            if not match or not (name := next(filter(None, match.groups() or [match[0]]), "").strip()):
                raise InputError(
                    f"{path}: --label-pattern '{pattern}' finds no class in \"{stem}\". "
                    "Change the pattern, rename the file or leave it out."
                )
            names.append(name)
        return _one_spelling(names)

    def source(self) -> LabelSource:
        """The files' names if they name several classes within a folder, else the folders'."""
        within = defaultdict(set)
        folders, files = self.names("folder"), self.names("file")
        for folder, name in zip(self._folders, files, strict=True):
            within[folder].add("" if _is_numbering(name) else name)
        if len(set(folders)) == 1:
            return "file"
        # "Benzene 2 ul.csv" and "Benzene 3 ul.csv" in Benzene/ are one class.
        echoes = sum(key(folder)[:4] in key(name) for folder, name in zip(folders, files, strict=True))
        is_mixed = any(len(names) > 1 for names in within.values())
        return "file" if is_mixed and 2 * echoes <= len(files) else "folder"

    def classes(self) -> list[str]:
        """The classes that the paths would give, except names such as `train` and `run2`."""
        names = dict.fromkeys(self.names(self.source()))
        return [n for n in names if not (_is_numbering(n) or re.fullmatch(_FILLER_WORD, n, re.IGNORECASE))]

    def mapping(self, names: Sequence[str]) -> str:
        """Which files' names became which of these classes."""
        files = [title or path.name for title, path in zip(self._titles, self._paths, strict=True)]
        shown = [f"{name} from {listed(some, 3)}" for name, some in _by_class(names, files).items()]
        more = f"; and {len(shown) - _SHOWN_CLASSES} more" if len(shown) > _SHOWN_CLASSES else ""
        return "; ".join(shown[:_SHOWN_CLASSES]) + more

    def other_readings(self, names: Sequence[str]) -> Iterator[str]:
        """Notes that offer a --label-pattern, where the files' names could be read another way."""
        for name, stems in _by_class(names, self._stems).items():
            pattern = re.compile(rf"{re.escape(name)}[ _-]*([1-9]\d{{0,4}})([ _-]\d+)?")
            numbers = {int(match[1]) for match in map(pattern.fullmatch, stems) if match}
            if len(numbers) > 1 and max(numbers) - min(numbers) > 2 * len(self._stems):
                yield (
                    f"{listed(stems, 3)} were taken for one class, {name}. If their numbers are amounts that "
                    r"make different classes, add --label-pattern '^\D+\d+'."
                )
                break
        marks = " _" if all(re.search("[ _]", name) for name in names) else "-"
        words = [re.split(f"[{marks}]+", stem) for stem in self._stems]
        if len(set(map(len, words))) == 1 and all(re.search(f"[{marks}]", name) for name in names):
            for position, column in enumerate(zip(*words, strict=True)):
                found = dict.fromkeys(column)
                if len({word.strip("0123456789.-") for word in found}) > 1 and len(found) < len(set(names)):
                    yield (
                        f"If the classes are {listed(found)}, add "
                        f"--label-pattern '^(?:[^{marks}]+[{marks}]+){{{position}}}([^{marks}]+)'."
                    )


def _by_class(names: Sequence[str], files: Sequence[str]) -> dict[str, list[str]]:
    found = defaultdict(list)
    for name, file in dict.fromkeys(zip(names, files, strict=True)):
        found[name].append(file)
    return found


def _without_date(name: str, classes: set[str]) -> str:
    """`melon_20310301_air` gives `air` if `melon` or `air` is a class, and otherwise `melon_air`."""
    match = _DATE_AMID.fullmatch(name)
    if not match:
        return name
    before, after = class_in_name(match[1]), class_in_name(match[2])
    return after if before in classes or after in classes else f"{before}_{after}"


def _is_numbering(name: str) -> bool:
    return re.fullmatch(r"[\W\d_]*[A-Za-z]?[\W\d_]*", name) is not None


def _one_spelling(names: Sequence[str]) -> list[str]:
    first: dict[str, str] = {}
    return [first.setdefault(name.casefold(), name) for name in names]
