"""Teaching a board in place, and reading back what it has been taught."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from fuzzynose.codegen.classifiers import BY_PROTOCOL_CODE
from fuzzynose.codegen.integers import Int16Array
from fuzzynose.codegen.judgement import STEPS_PER_SPREAD
from fuzzynose.codegen.lessons import Lessons
from fuzzynose.errors import DeviceError, InputError
from fuzzynose.limits import LABEL_BYTES, MAX_CLASSES
from fuzzynose.link.board import Board
from fuzzynose.link.protocol import Area, Kind
from fuzzynose.link.samples import Sample
from fuzzynose.link.session import Session, in_session
from fuzzynose.model.file import Model
from fuzzynose.text import counted

_OVERLAP_SHARE = 0.8  # a lesson is refused if this share of its samples is taken for one other class
_TOO_CLOSE = (3 * STEPS_PER_SPREAD // 2) ** 2  # the distance of one and a half spreads


def read_lessons(board: Board) -> Lessons | None:
    """What is in the board's store; None if it has no room for lessons."""
    if not board.identity.lesson_slots:
        return None
    lessons = in_session(board, lambda session: _lessons_in(session, board))
    board.set_mode(board.mode)
    return lessons


def require_teachable(board: Board) -> Lessons:
    """The board's lessons so far."""
    held = BY_PROTOCOL_CODE.get(board.identity.model_kind)
    if not (held and held.is_teachable):
        holds = f"{held.title}, which cannot be taught" if held else "no model"
        raise DeviceError(
            f"{board.name}: holds {holds}. Run `fuzzynose train --model lamda`, and flash that model."
        )
    lessons = read_lessons(board)
    if lessons is None:
        raise DeviceError(
            f"{board.name}: has no room for lessons. Train with `--model lamda` for this board, "
            "with fewer sensors if need be, and flash that model."
        )
    return lessons


def pupil_for(board: Board, name: str) -> int:
    """The index that the class has or will have. Refuses if the board cannot learn it."""
    lessons = require_teachable(board)
    is_new = name not in board.classes
    pupil = len(board.classes) if is_new else board.classes.index(name)
    if is_new and not (0 < len(name.encode()) < LABEL_BYTES and name.isprintable()):
        raise InputError(
            f"{name!r}: a taught class's name takes 1 to {LABEL_BYTES - 1} bytes of text. Shorten it."
        )
    if pupil == MAX_CLASSES:
        raise DeviceError(
            f"{board.name}: knows {MAX_CLASSES} classes, which is the most. Train a model with fewer."
        )
    if pupil not in lessons.centres and len(lessons.slots) == lessons.slot_count:
        raise DeviceError(
            f"{board.name}: is full, with {counted(lessons.slot_count, 'lesson')}. Save what it knows with "
            "`fuzzynose teach --model MODEL -o TAUGHT`, then run `fuzzynose flash TAUGHT`; "
            "or clear them with `fuzzynose teach --forget`."
        )
    return pupil


def require_distinct(name: str, lesson: Sequence[Sample]) -> None:
    """Refuse clean air, or a smell so close to another class that the board would then confuse the two."""
    rivals = Counter(
        each.smell
        for each in lesson
        if each.smell and each.smell != name and (0 < each.distance <= _TOO_CLOSE or each.is_nearest_clean)
    )
    for rival, count in rivals.most_common(1):
        if count >= _OVERLAP_SHARE * len(lesson):
            raise InputError(
                f'"{name}" smells like "{rival}" in {count} of {counted(len(lesson), "sample")}, and '
                "teaching it would spoil that class. Bring the smell closer, or insist with --force."
            )


def teach(board: Board, name: str, features: Int16Array) -> Lessons:
    """Have the board learn these rows, and store the outcome if it is Python's to the last bit."""
    pupil, before = pupil_for(board, name), require_teachable(board)
    after = before.taught(pupil, features, board.identity.class_count)
    label = name.encode() + b"\0" if name not in board.classes else b""

    def give_lesson(session: Session) -> None:
        for place, byte in enumerate(label):
            board.connection.ask(Kind.LABEL, pupil - board.identity.class_count, place, byte)
        session.feed(Kind.TEACH, features)

    return _store(board, after, give_lesson, pupil)


def forget(board: Board) -> None:
    """Clear every lesson."""
    blank = np.zeros((board.identity.state_bytes + 1) // 2, np.uint16)
    _store(board, replace(require_teachable(board), slots=()), lambda session: session.restore(blank))


def taught_model(board: Board, model: Model) -> Model:
    """`model`, which the board holds, with the board's lessons made part of it."""
    board.require_model(model.program)
    program = model.program.taught(require_teachable(board), board.classes[board.identity.class_count :])
    return model.model_copy(update={"program": program, "evaluation": None})


def _lessons_in(session: Session, board: Board) -> Lessons:
    return Lessons.from_bytes(session.read(Area.LESSONS).tobytes(), board.identity.feature_count)


def _store(board: Board, wanted: Lessons, change: Callable[[Session], None], pupil: int = 0) -> Lessons:
    """Each attempt starts from what is stored, so a reset neither loses a lesson nor counts it twice."""

    def attempt(session: Session) -> bool:
        if _lessons_in(session, board) == wanted:
            return True
        change(session)
        if _lessons_in(session, board) != wanted:
            raise DeviceError(
                f"{board.name}: learned differently from Python, so nothing was saved. Run `fuzzynose flash`."
            )
        board.connection.ask(Kind.SAVE)
        return False

    if not any(in_session(board, attempt, pupil) for _ in range(8)):
        raise DeviceError(
            f"{board.name}: does not keep what it saves. Check its power; its EEPROM may be worn out."
        )
    board.forget_names()
    board.set_mode(board.mode)
    return wanted
