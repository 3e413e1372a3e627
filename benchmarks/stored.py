"""The fitted models that --check measures, so that its figures do not depend on scikit-learn's version."""

import lzma
from collections.abc import Callable
from pathlib import Path

from pydantic import TypeAdapter

from fuzzynose.codegen.program import Program
from fuzzynose.errors import InputError

FOLDER = Path(__file__).with_name("models")
_PROGRAMS = TypeAdapter(dict[str, Program])


class Models:
    """The programs of one module of benchmarks.cases, by name."""

    def __init__(self, module: str, *, refit: bool, folder: Path = FOLDER) -> None:
        self._module, self._refit, self._path = module, refit, folder / f"{module}.json.xz"
        self._programs: dict[str, Program] = {}
        if not refit and self._path.exists():
            self._programs = _PROGRAMS.validate_json(lzma.decompress(self._path.read_bytes()))

    def program(self, name: str, fit: Callable[[], Program]) -> Program:
        """Calls `fit` only when refitting."""
        if self._refit:
            self._programs[name] = fit()
        elif name not in self._programs:
            raise InputError(f'{self._path}: has no "{name}". Run python -m benchmarks --only {self._module}')
        return self._programs[name]

    def save(self) -> None:
        self._path.write_bytes(lzma.compress(_PROGRAMS.dump_json(self._programs)))
