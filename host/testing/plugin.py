"""`pytest --port P` and the `nose` fixture. Every pytest run imports this module, so it imports little."""

from collections.abc import Iterator
from contextlib import closing
from typing import TYPE_CHECKING

import pytest

if TYPE_CHECKING:
    from fuzzynose.testing.harness import Harness


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("fuzzynose")
    group.addoption(
        "--port", help="the board for the `nose` fixture: a device, a pyserial URL, or sim:uno and the like"
    )
    group.addoption("--nose-board", help="the kind of board that `nose.flash` builds for, such as esp32")


@pytest.fixture
def nose(request: pytest.FixtureRequest, tmp_path_factory: pytest.TempPathFactory) -> Iterator["Harness"]:
    """The board that --port names, or sim:native: it has flash, verify and connect."""
    from fuzzynose.testing.harness import Harness

    option = request.config.getoption
    with closing(
        Harness(option("port") or "sim:native", option("nose_board"), tmp_path_factory.mktemp("nose"))
    ) as harness:
        yield harness
