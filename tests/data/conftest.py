import pytest

from fuzzynose.data.dataset import Column, Recipe
from fuzzynose.data.reading import read_dataset


@pytest.fixture
def write(tmp_path):
    """Writes text or bytes to a path under a temporary folder."""

    def write_file(content, name="readings.csv"):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return write_file


@pytest.fixture
def read(write):
    """Reads one file's content, or paths, with a recipe or its fields; `columns` may be plain names."""

    def read_any(source, recipe=None, *, labelled=True, columns=(), **fields):
        paths = [write(source)] if isinstance(source, str | bytes) else source
        columns = tuple(Column(name=c) if isinstance(c, str) else c for c in columns)
        recipe = recipe or Recipe(columns=columns, **fields)
        return read_dataset(paths if isinstance(paths, list) else [paths], recipe, labelled=labelled)

    return read_any
