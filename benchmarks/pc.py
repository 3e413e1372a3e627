"""python -m benchmarks.pc: the time and memory of whole commands on this PC, start-up included."""

import os
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

import numpy as np
import typer

from benchmarks.accuracy import SIX_CHANNELS
from benchmarks.datasets import DEFAULT_FOLDER, DataFolder, huerta_dense
from fuzzynose.data.dataset import Dataset
from fuzzynose.model.file import Model
from fuzzynose.model.predictions import Predictions

# A child's peak memory starts at its parent's, so each command is run by a small process of its own.
_MEASURE = """import resource, subprocess, sys, time
start = time.perf_counter()
subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024)
"""


def command(title: str, *arguments: object) -> None:
    program = [sys.executable, "-m", "fuzzynose", *map(str, arguments)]
    seconds, megabytes = map(
        float, subprocess.check_output([sys.executable, "-c", _MEASURE, *program]).split()
    )
    print(f"| {title} | {seconds:.2f} s | {megabytes:,.0f} MB |", flush=True)


def write_table(dataset: Dataset, path: Path) -> None:
    with path.open("w") as file:
        print("id,class", *(column.name for column in dataset.columns), sep=",", file=file)
        for rows in np.split(np.arange(len(dataset.labels)), np.flatnonzero(dataset.starts)[1:]):
            lead = f"{dataset.recordings[rows[0]]},{dataset.classes[dataset.labels[rows[0]]]}"
            np.savetxt(file, dataset.values[rows], lead + ",%.4f" * len(dataset.columns))


def main(
    fold: Annotated[
        list[int] | None, typer.Option(min=10, help="Rows for each of Huerta's. Default: 223.")
    ] = None,
    small: Annotated[bool, typer.Option(help="Time the commands on the public data too.")] = True,
    data: DataFolder = DEFAULT_FOLDER,
) -> None:
    print(f"| On {os.cpu_count()} cores | Time | Memory |\n|---|--:|--:|")
    with TemporaryDirectory() as scratch:
        model, table = Path(scratch, "model.json"), Path(scratch, "dense.csv")
        if small:
            huerta, six = data / "huerta" / "huerta_1min.csv", ",".join(c.name for c in SIX_CHANNELS.columns)
            command("`--help`", "--help")
            command(
                "`train`, SmellNet",
                "train",
                data / "smellnet" / "offline_training",
                "--columns",
                six,
                "-o",
                model,
            )
            command(
                "`evaluate`, SmellNet's test split", "evaluate", model, data / "smellnet" / "offline_testing"
            )
            command("`train`, Huerta", "train", huerta, "-o", model)
            command("`predict`, Huerta", "predict", model, huerta)
            command("`generate`, Huerta", "generate", model, "-o", Path(scratch, "library"))
        for each in fold or [223]:
            dataset = huerta_dense(data, each)
            rows = f"{len(dataset.labels):,} rows"
            write_table(dataset, table)
            command(f"`train --model fgdt`, {rows}", "train", table, "--model", "fgdt", "-o", model)
            command(f"`predict` with that tree, {rows}", "predict", model, table)
            program = Model.load(model).program
            Predictions.of(program, dataset)  # loads the compiled loops
            start = time.perf_counter()
            sum(map(len, Predictions.of(program, dataset).csv()))
            seconds = time.perf_counter() - start
            print(
                f"| The same less start-up and reading, {len(program.signals)} signals | {seconds:.2f} s | |"
            )


if __name__ == "__main__":
    typer.run(main)
