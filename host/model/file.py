"""A trained model, and the versioned JSON file that holds it."""

from collections.abc import Callable, Iterable, Sequence
from os import PathLike
from pathlib import Path
from typing import Any, Final, Literal, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from pydantic import BaseModel, ValidationError, model_validator
from pydantic_core import from_json, to_json

from fuzzynose.codegen.c.library import render_library
from fuzzynose.codegen.channel import Channel
from fuzzynose.codegen.fingerprint import unused_fields
from fuzzynose.codegen.integers import Optimize
from fuzzynose.codegen.interpreter import Interpreter
from fuzzynose.codegen.program import Program, encode
from fuzzynose.codegen.verdict import Trace
from fuzzynose.data.dataset import Column, Dataset, Recipe
from fuzzynose.errors import InputError
from fuzzynose.files import require_replaceable, write_atomic, write_folder
from fuzzynose.model.evaluation import Evaluation
from fuzzynose.model.export import program_of
from fuzzynose.model.seen import Seen
from fuzzynose.schema import Frozen

FORMAT: Final = "fuzzynose model"
VERSION: Final = 2
MARKER = f'{{"format":"{FORMAT}",'  # how a file that we wrote begins
MAX_FILE_BYTES = 200_000_000

# By the version that it reads, each step turns a file's JSON into that of the next.
_MIGRATIONS: dict[int, Callable[[dict[str, Any]], dict[str, Any]]] = {
    1: lambda content: content,  # version 2 only added optional fields
}


class _Heading(BaseModel):
    """What every version of the format begins with."""

    format: Literal["fuzzynose model"]
    version: int


def _migrated(text: bytes, version: int) -> bytes:
    while version in _MIGRATIONS:
        text = to_json(_MIGRATIONS[version](from_json(text)) | {"version": version + 1})
        version += 1
    return text


class Model(Frozen):
    format: Literal["fuzzynose model"] = FORMAT
    version: Literal[2] = VERSION
    board: str | None = None  # the one that it was sized for
    recipe: Recipe = Recipe()
    evaluation: Evaluation | None = None  # on held-out recordings
    seen: Seen | None = None  # tells the training recordings from others
    program: Program

    @model_validator(mode="after")
    def _check_recipe(self) -> Self:
        names = [column.name for column in self.recipe.columns]
        if names and names != [channel.name for channel in self.program.inputs]:
            raise ValueError("the recipe's columns are not the program's inputs")
        return self

    @classmethod
    def load(cls, path: str | PathLike[str]) -> Self:
        path = Path(path)
        way_out = "Name a file that `fuzzynose train` wrote, restore it from a copy, or train again."
        if not path.is_file():
            raise InputError(f"{path}: no such model file. {way_out}")
        if path.stat().st_size > MAX_FILE_BYTES:
            raise InputError(f"{path}: is over the {MAX_FILE_BYTES:,} bytes that a model may take. {way_out}")
        content = path.read_bytes()
        try:
            version = _Heading.model_validate_json(content).version
            if version > VERSION:
                raise InputError(
                    f"{path}: is in model format {version}, and this fuzzynose reads up to {VERSION}. "
                    "Upgrade fuzzynose."
                )
            return cls.model_validate_json(_migrated(content, version))
        except ValidationError as error:
            first = error.errors()[0]
            place = ".".join(map(str, first["loc"]))
            cause = f"{place}: {first['msg']}" if place else first["msg"]
            raise InputError(f"{path}: is damaged, or is not a model ({cause}). {way_out}") from error

    def save(self, path: str | PathLike[str]) -> None:
        """Replaces an earlier model, and no other file."""
        require_replaceable(Path(path), MARKER)
        write_atomic(
            Path(path), self.model_dump_json(exclude={"program": unused_fields(self.program)}) + "\n"
        )

    @classmethod
    def from_estimator(
        cls,
        estimator: Any,
        X: ArrayLike,
        *,
        names: Sequence[str] | None = None,
        period_s: float | None = None,
    ) -> "Model":
        """The integer form of a fitted estimator. Its training data `X` sets the scales and the envelope."""
        program = program_of(estimator, X, names, period_s)
        columns = (Column(name=each.name, categories=each.categories) for each in program.inputs)
        return cls(program=program, recipe=Recipe(columns=tuple(columns), period_s=period_s))

    def read(
        self, paths: Iterable[str | PathLike[str]], *, labelled: bool = False, encoding: str | None = None
    ) -> Dataset:
        """Read files the way that the training data was read."""
        from fuzzynose.data.reading import read_dataset

        recipe = self.recipe.model_copy(update={"encoding": encoding or self.recipe.encoding})
        return read_dataset([Path(path) for path in paths], recipe, labelled=labelled)

    def predict(self, data: Dataset | ArrayLike) -> Trace:
        """What the board gives for a Dataset, or for one recording: rows x inputs in the user's units.

        A data frame's columns are found by name, and may hold the words of a qualitative input.
        """
        inputs, interpreter = self.program.inputs, Interpreter(self.program)
        if isinstance(data, Dataset):
            names = [column.name for column in data.columns]
            return interpreter.run(encode(inputs, data.values, names), data.starts)
        return interpreter.run(encode(inputs, *_table_of(data, inputs)))

    def generate(
        self, folder: str | PathLike[str], name: str = "model", optimize: Optimize = "speed"
    ) -> None:
        """Write the model as an Arduino and PlatformIO library."""
        write_folder(Path(folder), render_library(self.program, name, optimize))


def _table_of(data: Any, inputs: Sequence[Channel]) -> tuple[NDArray[np.float64], list[str] | None]:
    """Its numbers, with each word as the index of its category; and the columns' names if it has them."""
    by_name = {channel.name: channel for channel in inputs}
    names = None
    if hasattr(data, "columns") and all(isinstance(name, str) for name in data.columns):
        names = [name for name in data.columns if name in by_name] or list(data.columns)[:1]
        data = data[names]
    cells = np.array(data, dtype=object if any(channel.categories for channel in inputs) else np.float64)
    for column, name in zip(cells.T if cells.ndim == 2 else (), names or by_name, strict=False):
        if name in by_name and (words := by_name[name].categories):
            codes = {word: code for code, word in enumerate(words)}
            column[:] = [codes.get(cell, len(codes)) if isinstance(cell, str) else cell for cell in column]
    return cells.astype(np.float64, copy=False), names
