"""From a Dataset to the best model that fits, with figures that hold on recordings it never saw."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np
from joblib import cpu_count

from fuzzynose.codegen.judgement import FAR
from fuzzynose.codegen.program import Program
from fuzzynose.codegen.verdict import Status
from fuzzynose.data.dataset import UNLABELLED, Dataset
from fuzzynose.errors import InputError
from fuzzynose.limits import MAX_NAME_BYTES
from fuzzynose.model.evaluation import Evaluation, TradeOff
from fuzzynose.model.file import Model
from fuzzynose.training.budget import budgets_for
from fuzzynose.training.calibration import fit_confidence, rejection_limit
from fuzzynose.training.candidates import Candidate, list_candidates
from fuzzynose.training.confounds import find_confounds
from fuzzynose.training.fitting import NothingToLearn
from fuzzynose.training.folds import Folds, make_folds
from fuzzynose.training.scoring import Outcomes, run, summarise
from fuzzynose.training.search import Results, Search
from fuzzynose.training.settings import Settings
from fuzzynose.training.stream import Stream
from fuzzynose.training.workers import Progress, Workers

_MOST_THREADS = 8
_TRADE_OFFS = 6


def train(dataset: Dataset, settings: Settings | None = None, progress: Progress | None = None) -> Model:
    """Each fold is scored with the candidate and the calibration that the other folds chose."""
    settings = settings or Settings()
    _require_trainable(dataset)
    folds = make_folds(dataset)
    candidates = list_candidates(dataset, settings)
    tasks = (len({candidate.features for candidate in candidates}) + 2) * (folds.count + 1)
    workers = Workers(progress, tasks, min(cpu_count(), _MOST_THREADS))
    search = Search(dataset, folds, settings, workers)
    for budget in budgets_for(settings):
        if (results := search.run(candidates, budget)).entries:
            break
    else:
        raise budget.refusal()

    def hold_out(task: tuple[Candidate, int]) -> tuple[Outcomes, Outcomes] | None:
        """The fold's outcomes with each recording started afresh, and with all played back to back."""
        candidate, fold = task
        stream = Stream.of(dataset, folds.held_out(fold))
        try:
            trainer = search.trainer(folds.training(fold), candidate.features)
            program = trainer.finish(trainer.fit(candidate))
        except NothingToLearn:
            return None
        afresh = run(program, stream, dataset.classes)
        return afresh, run(program, stream.back_to_back(fold), dataset.classes) if program.warm_up else afresh

    best = results.best()
    choices = {fold: results.best(blind_to=fold) for fold in range(folds.count) if folds.held_out(fold).any()}
    pairs = [(choice, fold) for choice in sorted({best, *choices.values()}) for fold in choices]
    scored = workers.map(hold_out, [(results.entries[choice].candidate, fold) for choice, fold in pairs])
    held_out = {pair: outcomes for pair, outcomes in zip(pairs, scored, strict=True) if outcomes}

    def evidence(choice: int, blind_to: int = -1) -> list[Outcomes]:
        return [each[0] for (entry, fold), each in held_out.items() if entry == choice and fold != blind_to]

    candidate = results.entries[best].candidate
    trainer = search.trainer(None, candidate.features)
    final = budget.shrink(trainer, candidate, candidate.smoothing)
    if final is None:
        raise budget.refusal()
    program = _calibrated(final.program, evidence(best), settings.false_rejection)

    afresh, carried = [], []
    for fold, choice in choices.items():
        if (choice, fold) in held_out:
            judge = _calibrated(
                results.entries[choice].program, evidence(choice, fold), settings.false_rejection
            )
            afresh.append(_with_rejections(held_out[choice, fold][0], judge))
            carried.append(held_out[choice, fold][1])
    evaluation = _evaluation(afresh, carried if program.warm_up else [], dataset, folds)
    if evaluation:
        cautions = tuple(find_confounds(dataset, folds))
        evaluation = evaluation.model_copy(
            update={"trade_offs": _trade_offs(results, best), "cautions": cautions}
        )

    unread = {column.name for column in dataset.columns} - {channel.name for channel in program.inputs}
    recipe = dataset.without(unread).recipe
    if not program.warm_up:  # nothing in the model depends on time
        recipe = recipe.model_copy(update={"period_s": None})
    return Model(board=budget.board, recipe=recipe, evaluation=evaluation, program=program)


def _require_trainable(dataset: Dataset) -> None:
    usable = (dataset.labels != UNLABELLED) & np.isfinite(dataset.values).any(axis=1)
    found = [dataset.classes[label] for label in np.unique(dataset.labels[usable])]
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


def _calibrated(program: Program, evidence: Iterable[Outcomes], false_rejection: float) -> Program:
    if not (evidence := list(evidence)):
        return program
    outcomes = Outcomes.joined(evidence)
    outcomes = outcomes[outcomes.status <= Status.UNKNOWN]
    envelope = program.envelope
    if envelope:  # rows that are unknown for another reason use up some of the allowance
        is_ok = outcomes.status == Status.OK
        allowance = max(false_rejection * len(is_ok) - (~is_ok).sum(), false_rejection * is_ok.sum() / 10)
        limit = rejection_limit(envelope, outcomes.distance[is_ok], allowance / max(is_ok.sum(), 1))
        envelope = envelope.model_copy(update={"limit": limit})
    confidence = fit_confidence(outcomes.margin, outcomes.correct)
    return program.model_copy(update={"envelope": envelope, "confidence": confidence})


def _with_rejections(outcomes: Outcomes, program: Program) -> Outcomes:
    limit = program.envelope.limit if program.envelope else FAR
    rejected = (outcomes.status == Status.OK) & (outcomes.distance > limit)
    return replace(outcomes, status=np.where(rejected, np.uint8(Status.UNKNOWN), outcomes.status))


def _evaluation(
    afresh: list[Outcomes], carried: list[Outcomes], dataset: Dataset, folds: Folds
) -> Evaluation | None:
    """None where there are too few rows to hold any out."""
    if not any(len(each.rows) for each in afresh):
        return None
    back_to_back = Outcomes.joined(carried) if carried else None
    return summarise(Outcomes.joined(afresh), back_to_back, dataset, dataset.classes, folds.method)


def _trade_offs(results: Results, best: int) -> tuple[TradeOff, ...]:
    """The chosen entry, and those that no smaller one matches."""
    by_size = sorted(
        range(len(results.entries)), key=lambda i: (results.entries[i].flash_bytes, -results.accuracy(i))
    )
    front: list[int] = []
    for index in by_size:
        if not front or results.accuracy(index) > results.accuracy(front[-1]):
            front.append(index)
    shown = {best, *front[1 - _TRADE_OFFS :]}
    return tuple(
        TradeOff(
            description=results.entries[index].candidate.description,
            accuracy=results.accuracy(index),
            flash_bytes=results.entries[index].flash_bytes,
            chosen=index == best,
        )
        for index in by_size
        if index in shown
    )
