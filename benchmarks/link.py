"""How busy `verify` keeps a 115,200-baud line: python -m benchmarks.link

A simulated Uno runs a millisecond at a time, so the figures do not depend on this machine's load. Each of its
bytes reaches the host 4 ms late, and the host's own processor time passes on the board's clock too.
"""

import os
import time
from collections import deque

import typer

from benchmarks.datasets import DEFAULT_FOLDER, DataFolder
from fuzzynose.data.dataset import Dataset
from fuzzynose.data.reading import read_dataset
from fuzzynose.link.board import Board
from fuzzynose.link.connection import Connection
from fuzzynose.link.ports import open_serial
from fuzzynose.link.protocol import BAUD
from fuzzynose.link.verify import verify
from fuzzynose.model.file import Model
from fuzzynose.sim.board import SimulatedBoard
from fuzzynose.sim.ports import simulate
from fuzzynose.training.settings import Settings
from fuzzynose.training.train import train

LATENCY_S, TICK_S = 0.004, 0.001
SETTINGS = {
    "tree": Settings(model="fgdt", features="raw", max_leaves=128, board="uno"),
    "LAMDA": Settings(model="lamda", features="raw", board="uno"),
    "default": Settings(board="uno"),
}


class UsbLine:
    in_waiting = 0

    def __init__(self, board: SimulatedBoard) -> None:
        self._board, self._port = board, open_serial(board.port)
        self._coming: deque[tuple[float, bytes]] = deque()
        self._owed_s, self._left = 0.0, time.thread_time()
        self.seconds, self.sent, self.received = board.seconds, 0, 0

    def read(self, size: int) -> bytes:
        self._catch_up(TICK_S)
        data = b""
        while self._coming and self._coming[0][0] <= self.seconds + TICK_S / 100:
            data += self._coming.popleft()[1]
        self.received += len(data)
        return data

    def write(self, data: bytes) -> None:
        self._catch_up(0)
        self.sent += self._port.write(data) or 0
        self._left = time.thread_time()

    def close(self) -> None:
        self._port.close()

    def _catch_up(self, least_s: float) -> None:
        self._owed_s = max(least_s, self._owed_s + time.thread_time() - self._left)
        while self._owed_s >= TICK_S:
            self._owed_s -= TICK_S
            self._board.advance(TICK_S)
            self.seconds = self._board.seconds
            self._coming.append((self.seconds + LATENCY_S, os.read(self._port.fileno(), 4096)))
        self._left = time.thread_time()


def measure(model: Model, dataset: Dataset) -> str:
    program = model.program
    readings = program.encode(dataset.values)
    model.predict(dataset)  # compiles the interpreter, which is no part of the measure
    with simulate("uno", program, speed=0) as simulated:
        simulated.pace(0, hurry=False)
        line = UsbLine(simulated)
        board = Board(Connection("sim:uno", lambda: line, lambda: line.seconds))
        began = line.seconds
        result = verify(board, program, readings, dataset.starts)
        seconds = line.seconds - began
    if result.mismatches:
        raise SystemExit(result.describe("sim:uno"))
    busy = (f"{10 * count / BAUD / seconds:.0%}" for count in (line.sent, line.received))
    cells = (
        f"{result.rows:,}",
        f"{result.edge_cases:,}",
        f"{result.micros_per_row:,.0f}",
        f"{seconds:.1f}",
        *busy,
    )
    return " | ".join(cells)


def main(data: DataFolder = DEFAULT_FOLDER) -> None:
    huerta = data / "huerta" / "huerta_1min.csv"
    print(
        "| Model | Rows | Edge cases | Step, µs | Seconds | Busy to the board | Busy from it |\n"
        + "|---" * 7
        + "|"
    )
    for name, settings in SETTINGS.items():
        model = train(read_dataset([huerta]), settings)
        print(
            f"| {name}: {model.program.classifier.summary} | {measure(model, model.read([huerta]))} |",
            flush=True,
        )


if __name__ == "__main__":
    typer.run(main)
