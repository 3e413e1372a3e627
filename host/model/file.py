"""A trained model, and the versioned JSON file that holds it."""

from collections.abc import Callable, Sequence
from typing import Any, Final, Literal, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from pydantic import BaseModel, ValidationError, model_validator
from pydantic_core import from_json, to_json

from fuzzynose.codegen.c.library import estimate, render_library
from fuzzynose.codegen.c.text import render
from fuzzynose.codegen.fingerprint import unused_fields
from fuzzynose.codegen.integers import Int16Array, Optimize
from fuzzynose.codegen.interpreter import Interpreter
from fuzzynose.codegen.program import Program, encode
from fuzzynose.data.dataset import Column, Dataset, Recipe
from fuzzynose.data.frames import Arrays, as_given
from fuzzynose.data.names import is_clock, split_heading
from fuzzynose.errors import InputError
from fuzzynose.files import AnyPath, require_replaceable, user_path, write_atomic, write_folder
from fuzzynose.model.evaluation import Evaluation
from fuzzynose.model.export import program_of
from fuzzynose.model.predictions import Verdicts
from fuzzynose.model.seen import Seen
from fuzzynose.model.tables import encode_table
from fuzzynose.schema import Frozen
from fuzzynose.text import counted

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
    def load(cls, path: AnyPath) -> Self:
        path = user_path(path)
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

    def save(self, path: AnyPath) -> None:
        """Replaces an earlier model, and no other file."""
        require_replaceable(path := user_path(path), MARKER)
        text = self.model_dump_json(exclude={"program": unused_fields(self.program)})
        write_atomic(path, text + "\n")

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

    @property
    def classes(self) -> tuple[str, ...]:
        return self.program.classes

    def read(self, paths: Any, *, labelled: bool = False, encoding: str | None = None) -> Dataset:
        """Read files, or a data frame, the way that the training data was read."""
        from fuzzynose.data.reading import read_dataset  # slow to load, and not needed to flash or stream

        recipe = self.recipe.model_copy(update={"encoding": encoding or self.recipe.encoding})
        return read_dataset(paths, recipe, labelled=labelled)

    def encode(self, data: Any) -> tuple[Int16Array, NDArray[np.bool_] | None, NDArray[np.intp] | None]:
        """What `predict` takes, as the board's integers in time order.

        Also the rows at which a recording starts, and the order that puts the rows back as they were given.
        """
        inputs, recipe = self.program.inputs, self.recipe
        if isinstance(data, Dataset):
            return encode(inputs, data.values, [column.name for column in data.columns]), data.starts, None
        given = as_given(data)
        if isinstance(given, Arrays) and not (recipe.is_series and _has_time_or_recordings(given, recipe)):
            trained_on = [
                name for name in recipe.header if name not in (recipe.label_column, recipe.recording_column)
            ]
            return encode_table(given, inputs, trained_on), None, None
        dataset = self.read(given)
        if isinstance(given, Arrays) and len(dataset.labels) != given.rows:
            raise InputError(
                f"Only {len(dataset.labels):,} of the {given.rows:,} rows can be read. Drop the others."
            )
        return *self.encode(dataset)[:2], dataset.file_order

    def predict(self, data: Any) -> Verdicts:
        """What the board gives for files, a Dataset, a data frame, or rows x inputs in the user's units."""
        readings, starts, order = self.encode(data)
        trace = Interpreter(self.program).run(readings, starts)[slice(None) if order is None else order]
        index = data.index if hasattr(data, "iloc") and data.ndim == 2 else None
        return Verdicts(**trace.outputs(), classes=self.classes, index=index)

    def generate(self, folder: AnyPath, name: str = "model", optimize: Optimize = "speed") -> None:
        """Write the model as an Arduino and PlatformIO library."""
        write_folder(user_path(folder), render_library(self.program, name, optimize))

    def __repr__(self) -> str:
        sizes = counted(len(self.classes), "class"), counted(len(self.program.inputs), "input")
        return f"<Model: {self.program.classifier.summary}; {'; '.join(sizes)}>"

    __str__ = __repr__

    def _repr_html_(self) -> str:
        """For a notebook."""
        return render("report/summary.html.j2", model=self, size=estimate(self.program, "size"))


def _has_time_or_recordings(table: Arrays, recipe: Recipe) -> bool:
    """If so it is read as a file is, which finds the recordings and checks the period."""
    names = [split_heading(heading)[0] for heading in table.columns]
    return any(name in (recipe.recording_column, recipe.count_column) or is_clock(name) for name in names)


def as_model(model: Model | AnyPath) -> Model:
    return model if isinstance(model, Model) else Model.load(model)


def as_program(model: Model | AnyPath | Program | None) -> Program | None:
    return model if isinstance(model, Program | None) else as_model(model).program
