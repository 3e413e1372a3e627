"""What the `nose` fixture gives a hardware-in-the-loop test."""

import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

from fuzzynose.errors import DeviceError
from fuzzynose.files import AnyPath
from fuzzynose.link.board import Board, connect
from fuzzynose.link.verify import Verification, verify
from fuzzynose.model.file import Model, as_model
from fuzzynose.sim.ports import simulated_target


class Harness:
    """A model is a Model or its file. A simulated board is built from it; a real one must hold it."""

    def __init__(self, port: str, board: str | None, scratch: Path) -> None:
        self.port, self._board, self._scratch = port, board, scratch
        self._open = ExitStack()

    def close(self) -> None:
        self._open.close()

    def flash(self, model: Model | AnyPath) -> None:
        """Replace a real board's firmware, as `fuzzynose flash` does."""
        self.close()
        if simulated_target(self.port):
            return
        as_model(model).save(path := self._scratch / "model.json")
        command = [sys.executable, "-m", "fuzzynose", "flash", str(path), "--port", self.port]
        command += ["-o", str(self._scratch / "project"), *(["--board", self._board] if self._board else [])]
        if subprocess.run(command, check=False).returncode:
            raise DeviceError(f"{self.port}: flashing failed. The captured output says why.")

    def connect(self, model: Model | AnyPath) -> Board:
        """The board, until the next call or the end of the test."""
        self.close()
        program = as_model(model).program
        board = self._open.enter_context(connect(self.port, program))
        board.require_model(program)
        return board

    def verify(self, model: Model | AnyPath, *data: AnyPath) -> Verification:
        """Fails the test unless the board agrees with Python on the edge cases and on any files."""
        __tracebackhide__ = True
        loaded = as_model(model)
        dataset = loaded.read(data) if data else None
        result = verify(self.connect(loaded), loaded, dataset)
        if result.mismatches:
            raise AssertionError(result.describe(self.port, dataset))
        return result
