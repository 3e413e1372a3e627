"""Input past the limits is refused by name."""

import pytest

from fuzzynose.data import files, reading
from fuzzynose.errors import InputError
from fuzzynose.limits import MAX_CLASSES, MAX_NAME_BYTES, MAX_SENSORS


def wide(count):
    return ",".join(f"s{n}" for n in range(count)) + ",label\n" + ("1.5," * count + "air\n") * 3


def classes(count):
    return "a,label\n" + "".join(f"{n % 7},c{n}\n" for n in range(count))


def test_columns(read):
    assert len(read(wide(MAX_SENSORS)).columns) == MAX_SENSORS
    with pytest.raises(InputError, match=f"limit of {MAX_SENSORS}"):
        read(wide(MAX_SENSORS + 1))
    with pytest.raises(InputError, match="20,000 columns"):
        read(wide(20_000))
    assert len(read(wide(MAX_SENSORS + 1), columns=["s1", "s2"]).columns) == 2


@pytest.mark.parametrize("count", [MAX_CLASSES + 1, 50_000])
def test_classes(read, count):
    recipe = read(classes(MAX_CLASSES)).recipe
    with pytest.raises(InputError, match=f"limit of {MAX_CLASSES} classes"):
        read(classes(count))
    assert len(read(classes(count), recipe, labelled=False).values) == count


@pytest.mark.parametrize("content", ["{},label\n1,air\n", "a,label\n1,{}\n"])
def test_names(read, content):
    with pytest.raises(InputError, match=f"limit of {MAX_NAME_BYTES} bytes"):
        read(content.format("é" * (MAX_NAME_BYTES // 2 + 1)))


def test_rows_are_counted_before_any_is_parsed(read, monkeypatch):
    monkeypatch.setattr(files, "MAX_ROWS", 1000)
    monkeypatch.setattr(reading, "open_sheets", None)
    with pytest.raises(InputError, match="limit of 1,000 rows"):
        read("a,label\n" + "1,air\n" * 3000)


def test_endless_line(read):
    with pytest.raises(InputError, match="has a line of over"):
        read("1," * 1_000_000)
