"""From a Dataset to the best model that fits, with figures that hold on recordings it never saw."""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np
from joblib import cpu_count

from fuzzynose.codegen.c.library import estimate
from fuzzynose.data.dataset import Dataset, Recipe
from fuzzynose.errors import InputError
from fuzzynose.limits import MAX_NAME_BYTES
from fuzzynose.model.evaluation import Evaluation, TradeOff
from fuzzynose.model.file import Model
from fuzzynose.model.seen import Seen
from fuzzynose.text import counted
from fuzzynose.training.budget import budgets_for
from fuzzynose.training.candidates import list_candidates
from fuzzynose.training.choices import WITH_CLIMATE
from fuzzynose.training.confounds import find_confounds
from fuzzynose.training.folds import MAX_FOLDS, Folds, make_folds
from fuzzynose.training.given import training_data
from fuzzynose.training.search import Results, Search
from fuzzynose.training.settings import Settings
from fuzzynose.training.validation import Validation
from fuzzynose.training.workers import Progress, Workers

_MOST_THREADS = 8
_CELLS_AT_ONCE = 16_000_000  # each thread copies a fold's rows, so large data gets fewer threads
_TRADE_OFFS = 6


def train(
    data: Any,
    y: Any = None,
    settings: Settings | None = None,
    *,
    groups: Any = None,
    period_s: float | None = None,
    is_series: bool | None = None,
    progress: Progress | None = None,
) -> Model:
    """Fit the best model that the settings allow, and score it on recordings that it has not seen.

    `data` is a Dataset, one path or many, a data frame, or an array of rows x inputs. `y` gives each row's
    class and `groups` its recording, each as values or as a column's name; what is left out is worked out as
    `fuzzynose train` does. With no `y`, the settings may come second.
    """
    if isinstance(y, Settings | dict):
        y, settings = None, y
    settings = Settings() if settings is None else settings
    if not isinstance(settings, Settings):
        raise InputError(f"settings: is a {type(settings).__name__}. Give a Settings, and groups by keyword.")
    if period_s is not None and not 0 < period_s < math.inf:
        raise InputError(f"period_s: is {period_s}. Give the seconds between rows, such as 0.25.")
    recipe = Recipe(period_s=period_s, is_series=is_series, with_climate=settings.features in WITH_CLIMATE)
    dataset = training_data(data, y, groups, recipe)
    _require_trainable(dataset)
    folds = make_folds(dataset)
    candidates = list_candidates(dataset, settings)
    tasks = (len({candidate.features for candidate in candidates}) + 2) * (folds.count + 1)
    threads = min(cpu_count(), _MOST_THREADS, max(_CELLS_AT_ONCE // dataset.values.size, 2))
    workers = Workers(progress, tasks, threads)
    search = Search(dataset, folds, settings, workers)
    for budget in budgets_for(settings):
        if (results := search.run(candidates, budget)).entries:
            break
    else:
        raise budget.refusal()

    validation = Validation(search, results, settings.false_rejection)
    candidate = results.entries[results.best()].candidate
    final = budget.shrink(search.trainer(None, candidate.features), candidate, candidate.smoothing)
    if final is None:
        raise budget.refusal()
    program = validation.calibrate(final.program)
    if evaluation := validation.evaluation():
        findings = {
            "trade_offs": _trade_offs(results, estimate(program, "size").flash_bytes),
            "other_days": validation.on_other_days(),
            "cautions": tuple(find_confounds(dataset, folds)),
            "remarks": tuple(_remarks(dataset, folds, evaluation)),
        }
        evaluation = evaluation.model_copy(update=findings)

    unread = {column.name for column in dataset.columns} - {channel.name for channel in program.inputs}
    recipe = dataset.without(unread).recipe
    return Model(
        board=budget.board,
        recipe=recipe,
        evaluation=evaluation,
        seen=Seen.of(program, dataset),
        program=program,
    )


def _require_trainable(dataset: Dataset) -> None:
    if dataset.question:
        raise InputError(dataset.question)
    found = [dataset.classes[label] for label in np.unique(dataset.labels[dataset.is_usable])]
    if len(found) < 2:
        what = f'only one class, "{found[0]}"' if found else "no labelled readings"
        raise InputError(
            f"The data has {what}, and training needs two classes or more. Add recordings of another smell "
            "or of clean air, or say where the classes are with --label-column or --label-from."
        )
    for name in (*dataset.classes, *(column.name for column in dataset.columns)):
        if len(name.encode()) > MAX_NAME_BYTES or "\0" in name:
            raise InputError(
                f'"{name[:40]}...": a name takes up to {MAX_NAME_BYTES} bytes of text. Rename it.'
            )


def _remarks(dataset: Dataset, folds: Folds, evaluation: Evaluation) -> Iterator[str]:
    if unscored := int(dataset.is_usable.sum()) - evaluation.rows:
        yield (
            f"Not scored, since an input is missing or out of range: {counted(unscored, 'row')}. "
            "On a board each is a fault."
        )
    if dataset.is_series and folds.count < MAX_FOLDS:
        yield (
            f"With at most {counted(folds.count, 'recording')} a class, the confidence and the share called "
            "unknown are rough. More recordings, on other days, will settle them."
        )


def _trade_offs(results: Results, chosen_bytes: int) -> tuple[TradeOff, ...]:
    """The chosen entry, and those that no smaller one matches."""
    by_size = sorted(
        range(len(results.entries)), key=lambda i: (results.entries[i].flash_bytes, -results.accuracy(i))
    )
    front: list[int] = []
    for index in by_size:
        if not front or results.accuracy(index) > results.accuracy(front[-1]):
            front.append(index)
    best = results.best()
    shown = {best, *front[1 - _TRADE_OFFS :]}
    return tuple(
        TradeOff(
            description=results.entries[index].candidate.description,
            accuracy=results.accuracy(index),
            flash_bytes=chosen_bytes if index == best else results.entries[index].flash_bytes,
            chosen=index == best,
        )
        for index in by_size
        if index in shown
    )
