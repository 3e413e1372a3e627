"""The room that a model may take, and shrinking a candidate until it fits."""

import math
from dataclasses import dataclass, replace
from functools import partial

from fuzzynose.codegen.c.library import estimate
from fuzzynose.codegen.c.step import StepPlan
from fuzzynose.codegen.classifier import Classifier
from fuzzynose.codegen.costs import Footprint
from fuzzynose.codegen.program import Program
from fuzzynose.errors import InputError
from fuzzynose.project.footprint import room_for_model
from fuzzynose.rig.boards import board_named
from fuzzynose.training.candidates import kinds_for
from fuzzynose.training.fitting import Trainer
from fuzzynose.training.kinds.candidate import Candidate, NothingToLearn
from fuzzynose.training.settings import Settings

_BOARDS_BY_SIZE = ("uno", "mega", "esp32")  # tried in turn when the user names none
_CALIBRATION_BYTES = 240  # of flash that a limit and a confidence table add later


@dataclass(frozen=True)
class Sized:
    """A candidate that fits, with its program on all the rows searched."""

    candidate: Candidate
    program: Program
    flash_bytes: int

    def with_smoothing(self, shift: int) -> "Sized":
        program = self.program.model_copy(update={"smoothing": shift})
        after, before = (Footprint.of(StepPlan(each).usage).flash_bytes for each in (program, self.program))
        return Sized(replace(self.candidate, smoothing=shift), program, self.flash_bytes + after - before)


class Budget:
    def __init__(self, board: str | None, settings: Settings) -> None:
        """With no board, only the user's own figures bind."""
        self.board, self._settings = board, settings
        self._misses: list[tuple[float, str]] = []

    def shrink(self, trainer: Trainer, candidate: Candidate | None, smoothing: int) -> Sized | None:
        """Room is kept for `smoothing`."""
        while candidate:
            try:
                fitted = trainer.fit(replace(candidate, smoothing=smoothing))
                trainer.require_every_class(fitted)
            except NothingToLearn:
                tolerant = [kind for kind in kinds_for(self._settings) if kind.classifier.takes_missing]
                if not tolerant or candidate.classifier.takes_missing:
                    raise
                return None
            program = trainer.finish(fitted)
            if self._excess(program) <= 1:
                return Sized(candidate, program, estimate(program, "size").flash_bytes + _CALIBRATION_BYTES)
            candidate = candidate.shrunk(
                fitted.classifier, partial(self._excess_of, trainer, fitted), self._settings
            )
        return None

    def refusal(self) -> InputError:
        return InputError(
            f"No model fits: the smallest needs {min(self._misses)[1]}. "
            "Raise the budget, choose a larger --board, or use fewer --columns or classes."
        )

    def _excess_of(self, trainer: Trainer, fitted: Program, classifier: Classifier) -> float:
        return self._excess(trainer.finish(fitted.model_copy(update={"classifier": classifier})))

    def _excess(self, program: Program) -> float:
        """The ratio of the memory needed to that available, for flash or RAM, whichever is higher."""
        settings, size = self._settings, estimate(program, "size")
        needs = (size.flash_bytes + _CALIBRATION_BYTES, size.ram_bytes + size.stack_bytes)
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
