"""The room that a model may take, and shrinking a candidate until it fits."""

import math
from bisect import bisect_left
from dataclasses import dataclass, replace

from fuzzynose.codegen.c.library import estimate
from fuzzynose.codegen.c.step import StepPlan
from fuzzynose.codegen.program import Program
from fuzzynose.codegen.trees.model import Trees
from fuzzynose.errors import InputError
from fuzzynose.project.footprint import room_for_model
from fuzzynose.rig.boards import board_named
from fuzzynose.training.candidates import Candidate
from fuzzynose.training.fitting import NothingToLearn, Trainer
from fuzzynose.training.settings import Settings

_BOARDS_BY_SIZE = ("uno", "mega", "esp32")
_FEWEST_TREES = 8  # under this, smaller trees serve better than fewer
_CALIBRATION_BYTES = 240  # of flash that a limit and a confidence table add later


@dataclass(frozen=True)
class Sized:
    """A candidate that fits, with its program on all the rows searched."""

    candidate: Candidate
    program: Program
    flash_bytes: int

    def with_smoothing(self, shift: int) -> "Sized":
        program = self.program.model_copy(update={"smoothing": shift})
        added = StepPlan(program).flash_bytes - StepPlan(self.program).flash_bytes
        return Sized(replace(self.candidate, smoothing=shift), program, self.flash_bytes + added)


class Budget:
    def __init__(self, board: str | None, settings: Settings) -> None:
        """With no board, only the user's own figures bind."""
        self.board, self._settings = board, settings
        self._misses: list[tuple[float, str]] = []

    def shrink(self, trainer: Trainer, candidate: Candidate, smoothing: int) -> Sized | None:
        """Fewer trees, unless the user set their number; then fewer leaves. Room is kept for `smoothing`."""
        settings = self._settings
        while True:
            try:
                fitted = trainer.fit(replace(candidate, smoothing=smoothing))
                trainer.require_every_class(fitted)
            except NothingToLearn:
                if "lamda" not in settings.kinds or candidate.kind == "lamda":
                    raise
                return None
            program = trainer.finish(fitted)
            excess = self._excess(program)
            if excess <= 1:
                return Sized(candidate, program, estimate(program, "size").flash_bytes + _CALIBRATION_BYTES)
            if not isinstance(fitted.classifier, Trees) or candidate.leaves == 2:
                return None
            count = candidate.trees
            if settings.trees is None and count > _FEWEST_TREES:
                count = self._trees_that_fit(trainer, fitted, fitted.classifier)
            if count < candidate.trees:
                candidate = replace(candidate, trees=count)
            else:
                grown = min(fitted.classifier.split_count // count + 1, candidate.leaves)
                candidate = replace(candidate, leaves=max(int(grown / max(excess, 1.15)), 2))

    def refusal(self) -> InputError:
        return InputError(
            f"No model fits: the smallest needs {min(self._misses)[1]}. "
            "Raise the budget, choose a larger --board, or use fewer --columns or classes."
        )

    def _trees_that_fit(self, trainer: Trainer, fitted: Program, forest: Trees) -> int:
        """But no fewer than _FEWEST_TREES."""

        def is_too_big(count: int) -> bool:
            return (
                self._excess(trainer.finish(fitted.model_copy(update={"classifier": forest.first(count)})))
                > 1
            )

        return _FEWEST_TREES + bisect_left(range(_FEWEST_TREES + 1, len(forest.trees)), True, key=is_too_big)

    def _excess(self, program: Program) -> float:
        """What it needs over what it has, of whichever memory is tighter."""
        settings, size = self._settings, estimate(program, "size")
        needs = (size.flash_bytes + _CALIBRATION_BYTES, size.state_bytes + size.stack_bytes)
        room = [settings.flash_bytes or math.inf, settings.ram_bytes or math.inf]
        if self.board:
            flash, ram = room_for_model(board_named(self.board), settings.rig, program)
            room = [min(room[0], flash), min(room[1], ram)]
        tighter = max(
            (need / max(have, 1), f"{need:,} bytes of {memory}, and has {max(have, 0):,}")
            for memory, need, have in zip(("flash", "RAM"), needs, room, strict=True)
        )
        if tighter[0] > 1:
            self._misses.append(tighter)
        return tighter[0]


def budgets_for(settings: Settings) -> list[Budget]:
    """To try in turn. A size that the user set is not cut down for a board that they did not name."""
    board = settings.board or (settings.rig.board if settings.rig else None)
    if board or any((settings.flash_bytes, settings.ram_bytes, settings.max_leaves, settings.trees)):
        return [Budget(board, settings)]
    return [Budget(name, settings) for name in _BOARDS_BY_SIZE]
