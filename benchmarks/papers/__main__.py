"""python -m benchmarks.papers: writes the tables and the plot of docs/papers.md."""

import re
from pathlib import Path
from typing import Annotated

import numpy as np
import typer
from matplotlib.figure import Figure

from benchmarks.datasets import DEFAULT_FOLDER
from benchmarks.page import markdown_table, svg_of
from benchmarks.papers import fgdt, lamda
from benchmarks.papers.lamda import ADEQUACIES, Noise
from fuzzynose.data.dataset import Recipe
from fuzzynose.data.reading import read_dataset
from fuzzynose.estimators.lamda.classifier import LAMDAClassifier
from fuzzynose.files import write_atomic

PAGE = Path(__file__).parents[2] / "docs" / "papers.md"
PLOT = "images/noise.svg"
_UNIFORM = [Noise("uniform", level) for level in (0.25, 0.5, 1, 1.5, 2)]
_GAUSSIAN = [Noise("Gaussian", level) for level in (0.1, 0.2, 0.3, 0.5, 0.7, 1, 1.5)]

Curves = dict[
    tuple[Noise, bool], list[float]
]  # by noise and whether training has it: each adequacy's accuracy


def main(
    data: Annotated[
        Path, typer.Option(envvar="FUZZYNOSE_DATA", help="The public data sets.")
    ] = DEFAULT_FOLDER,
    huerta: Annotated[
        Path | None, typer.Option(exists=True, help="HT_Sensor_dataset.dat, for the full-size experiment.")
    ] = None,
    runs: Annotated[int, typer.Option(min=1, help="Draws of noise for each figure.")] = 500,
    output: Annotated[Path, typer.Option(help="The page to write; its plot goes beside it.")] = PAGE,
) -> None:
    """Rerun the experiments of both papers."""
    recordings = huerta or data / "huerta" / "huerta_1min.csv"
    if not recordings.exists():
        raise typer.BadParameter(f"{recordings} is missing; give --data or --huerta")
    tables = {"fgdt": _fgdt_table(recordings), "iris": _iris_table()}
    curves = {
        (noise, noisy_training): [
            lamda.noise_accuracy(noise, each, noisy_training, runs) for each in ADEQUACIES
        ]
        for noise in _UNIFORM + _GAUSSIAN
        for noisy_training in (False, True)
    }
    tables |= {"noise": _noise_table(curves, runs), "membas": _membas_table(runs)}
    print(*tables.values(), sep="\n\n")
    page = re.sub(
        r"(<!-- (\w+) table -->\n).*?(<!-- end -->)",
        lambda found: f"{found[1]}{tables[found[2]]}\n{found[3]}",
        PAGE.read_text("utf-8"),
        flags=re.DOTALL,
    )
    write_atomic(output, page)
    write_atomic(output.parent / PLOT, svg_of(_plot(curves)))


def _percents(*values: float) -> list[str]:
    return [f"{value:.1f}" for value in values]


def _fgdt_table(path: Path) -> str:
    dataset = read_dataset([path], Recipe(with_climate=True))
    shuffled, unseen = fgdt.shuffled_rows(dataset), fgdt.unseen_recordings(dataset)
    rows = []
    for each in fgdt.FEATURE_SETS:
        on_rows, on_recordings = (fgdt.accuracies(dataset, each.name, folds) for folds in (shuffled, unseen))
        rows.append([each.title, *_percents(each.published, *on_rows, *on_recordings, each.huerta_svm)])
    header = ["Features", "Paper's FGDT", "FGDT, shuffled rows", "Plain tree, shuffled rows"]
    header += ["FGDT, unseen recordings", "Plain tree, unseen recordings", "Huerta's SVM"]
    size = f"{fgdt.usable_rows(dataset).sum():,} rows in {len(dataset.recording_names)} recordings"
    return f"{markdown_table(header, rows)}\n\nPer cent right, on `{path.name}`: {size}."


def _iris_table() -> str:
    rows = [
        ["Binomial", "81.3", *_percents(lamda.iris_accuracy(LAMDAClassifier("binomial")))],
        ["Crisp intervals", "", *_percents(lamda.iris_accuracy(LAMDAClassifier("crisp")))],
        ["Triangular intervals", "94.0", *_percents(lamda.iris_accuracy(LAMDAClassifier()))],
        ["Triangular, widened prototypes", "", *_percents(lamda.iris_accuracy(LAMDAClassifier(widen=True)))],
        ["The most that any rule on sepals can score", "", *_percents(lamda.iris_ceiling())],
    ]
    return markdown_table(["Adequacy", "Paper", "Ours"], rows)


def _noise_name(noise: Noise) -> str:
    return f"uniform, ±{noise.level:g}" if noise.law == "uniform" else f"Gaussian, sigma {noise.level:g}"


def _noise_table(curves: Curves, runs: int) -> str:
    header = ["Noise", *(f"{training}: {each}" for training in ("Clean", "Noisy") for each in ADEQUACIES)]
    rows = [
        [_noise_name(noise), *_percents(*curves[noise, False], *curves[noise, True])]
        for noise in _UNIFORM + _GAUSSIAN
    ]
    quiet = lamda.noise_accuracy(Noise("Gaussian", 0), "binomial", False, 1)
    return (
        f"{markdown_table(header, rows)}\n\nPer cent right, over {runs:,} draws of noise. "
        f"With no noise the binomial scores {quiet:.1f}; the paper has 91."
    )


def _membas_table(runs: int) -> str:
    rows = []
    for noise in Noise("uniform", 0.5), Noise("Gaussian", 0.3), Noise("Gaussian", 0.7):
        for adequacy in ADEQUACIES:
            weights = lamda.membas_on_noise(noise, adequacy, runs)
            last = np.mean(weights[:, -1] < weights[:, :-1].min(axis=1))
            means = (f"{weight:.2f}" for weight in weights.mean(axis=0))
            rows.append([f"{_noise_name(noise)}: {adequacy}", *means, f"{last:.0%}"])
    return markdown_table(["Noise and adequacy", "x", "y", "z", "Decoy", "Decoy ranked last"], rows)


def _plot(curves: Curves) -> Figure:
    figure = Figure(figsize=(8, 5.5), layout="constrained")
    panels = figure.subplots(2, 2, sharex="col", sharey=True)
    for row, noisy_training in zip(panels, (False, True), strict=True):
        for axes, noises in zip(row, (_UNIFORM, _GAUSSIAN), strict=True):
            lines = np.transpose([curves[noise, noisy_training] for noise in noises])
            for adequacy, marker, line in zip(ADEQUACIES, "os^", lines, strict=True):
                axes.plot(
                    [noise.level for noise in noises], line, marker=marker, markersize=4, label=adequacy
                )
            axes.set_title(
                f"{noises[0].law} noise, {'noisy' if noisy_training else 'clean'} training", fontsize=10
            )
            axes.grid(alpha=0.2)
        row[0].set_ylabel("per cent right")
    panels[1, 0].set_xlabel("amplitude")
    panels[1, 1].set_xlabel("sigma")
    panels[0, 0].legend(frameon=False)
    return figure


if __name__ == "__main__":
    app = typer.Typer(add_completion=False, pretty_exceptions_enable=False)
    app.command()(main)
    app()
