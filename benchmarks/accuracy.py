"""python -m benchmarks.accuracy: what default training reaches on public data, for docs/accuracy.md.

Each figure is of a model from `train --board uno`, whose fit and search never saw the rows scored.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated

import numpy as np
import typer
from numpy.typing import NDArray

from benchmarks.datasets import DEFAULT_FOLDER, DataFolder
from fuzzynose.codegen.verdict import Status
from fuzzynose.data.dataset import Column, Dataset, Recipe
from fuzzynose.data.reading import read_dataset
from fuzzynose.training.folds import make_folds
from fuzzynose.training.scoring import Outcomes, run
from fuzzynose.training.settings import Settings
from fuzzynose.training.stream import Stream
from fuzzynose.training.train import train

DEFAULT = Settings(board="uno")
PAPERS_TREE = Settings(model="fgdt", features="raw", max_leaves=100_000, false_rejection=0)
SIX_CHANNELS = Recipe(
    columns=tuple(Column(name=name) for name in ("NO2", "C2H5OH", "VOC", "CO", "Alcohol", "LPG"))
)
Figure = tuple[str, float]


def part_of(dataset: Dataset, chosen: NDArray[np.bool_]) -> Dataset:
    """These whole recordings, as if they alone had been read."""
    kept, recordings = np.unique(dataset.recordings[chosen], return_inverse=True)
    present, labels = np.unique(dataset.labels[chosen], return_inverse=True)
    return Dataset(
        columns=dataset.columns,
        values=dataset.values[chosen],
        classes=tuple(dataset.classes[label] for label in present),
        labels=labels.astype(np.int16),
        recordings=recordings.astype(np.int32),
        recording_names=[dataset.recording_names[index] for index in kept],
        groups=dataset.groups[kept],
        period_s=dataset.period_s,
    )


def from_row(outcomes: Outcomes, dataset: Dataset, nth: int) -> Outcomes:
    """The outcomes from each recording's nth row on."""
    return outcomes[Stream.of(dataset).ages[outcomes.rows] >= nth - 1]


@dataclass(frozen=True)
class Study:
    data: Path
    settings: Settings

    def left_out(self, dataset: Dataset, fold_of_row: NDArray[np.int8]) -> tuple[Outcomes, Outcomes]:
        """Afresh, and back to back."""
        afresh, carried = [], []
        for fold in np.unique(fold_of_row):
            program = train(part_of(dataset, fold_of_row != fold), self.settings).program
            stream = Stream.of(dataset, fold_of_row == fold)
            afresh.append(run(program, stream, dataset.classes))
            carried.append(run(program, stream.back_to_back(0), dataset.classes))
        return Outcomes.joined(afresh), Outcomes.joined(carried)

    def huerta(self) -> Iterator[Figure]:
        dataset = read_dataset([self.data / "huerta" / "huerta_1min.csv"])
        afresh, carried = self.left_out(dataset, make_folds(dataset).of_row)
        yield "Huerta, 5 folds by id, rows from the tenth on", from_row(afresh, dataset, 10).correct.mean()
        yield "The same, played back to back", from_row(carried, dataset, 10).correct.mean()

    def smellnet(self) -> Iterator[Figure]:
        model = train(
            read_dataset([self.data / "smellnet" / "offline_training"], SIX_CHANNELS), self.settings
        )
        test, nuts = (
            model.read([self.data / "smellnet" / part], labelled=True)
            for part in ("offline_testing", "online_nuts")
        )
        outcomes = run(model.program, Stream.of(test), model.program.classes)
        yield (
            "SmellNet's test split, rows from the hundredth on",
            from_row(outcomes, test, 100).correct.mean(),
        )
        yield "SmellNet's test split, all rows: status ok", (outcomes.status == Status.OK).mean()
        outcomes = run(model.program, Stream.of(nuts), model.program.classes)
        yield "SmellNet's online_nuts: nearest class right", outcomes.correct.mean()
        yield (
            "SmellNet's online_nuts: ok and wrong",
            ((outcomes.status == Status.OK) & ~outcomes.correct).mean(),
        )

    def coffee(self) -> Iterator[Figure]:
        dataset = read_dataset([self.data / "coffee"])
        afresh, _ = self.left_out(dataset, make_folds(dataset).of_row)
        yield "coffee, one recording of each class left out in turn", afresh.correct.mean()

    def places(self) -> Iterator[Figure]:
        dataset = read_dataset([self.data / "three-places"], Recipe(label_from="file"))
        places = np.unique([Path(name).parent.name for name in dataset.recording_names], return_inverse=True)[
            1
        ]
        afresh, _ = self.left_out(dataset, places.astype(np.int8)[dataset.recordings])
        yield "three-places, one place left out in turn", afresh.correct.mean()

    def unknown(self) -> Iterator[Figure]:
        training, test = (
            read_dataset([self.data / "smellnet" / part], SIX_CHANNELS)
            for part in ("offline_training", "offline_testing")
        )
        rng, rates = np.random.default_rng(0), []
        for _ in range(10):
            known = rng.choice(len(training.classes), 5, replace=False)
            program = train(part_of(training, np.isin(training.labels, known)), self.settings).program
            outcomes = from_row(run(program, Stream.of(test), test.classes), test, 100)
            is_known, rejected = np.isin(outcomes.truth, known), outcomes.status != Status.OK
            rates.append((rejected[~is_known].mean(), rejected[is_known].mean()))
        unseen, known_too = np.mean(rates, axis=0)
        yield "SmellNet, 5 known classes: rows of the other 45 rejected, mean of 10 draws", unseen
        yield "The same: rows of the known classes rejected", known_too


STUDIES: Sequence[Callable[[Study], Iterator[Figure]]] = (
    Study.huerta,
    Study.smellnet,
    Study.coffee,
    Study.places,
    Study.unknown,
)


def main(
    only: Annotated[
        list[str] | None, typer.Option(help="huerta, smellnet, coffee, places or unknown.")
    ] = None,
    seed: int = 0,
    data: DataFolder = DEFAULT_FOLDER,
) -> None:
    print("| Per cent | The paper's tree | Default model |\n|---|--:|--:|")
    for study in STUDIES:
        if not only or study.__name__ in only:
            both = (study(Study(data, replace(settings, seed=seed))) for settings in (PAPERS_TREE, DEFAULT))
            for (title, paper), (_, ours) in zip(*both, strict=True):
                print(f"| {title} | {100 * paper:.1f} | {100 * ours:.1f} |", flush=True)


if __name__ == "__main__":
    typer.run(main)
