"""Teaching a board in place."""

import numpy as np
import pytest

from fuzzynose.codegen.interpreter import Interpreter
from fuzzynose.errors import DeviceError, InputError
from fuzzynose.link import lessons
from fuzzynose.link.samples import samples
from fuzzynose.link.verify import verify
from fuzzynose.link.waiting import gather_lesson
from fuzzynose.model.file import Model
from tests.support import noses
from tests.support.noses import CHEESE, SMELLS, around, take

PROGRAM = noses.program("lamda")
TEA = (600, 900, 150)


@pytest.fixture
def nose(bench):
    return bench(PROGRAM, noses.rig())


def sniff(line, centre):
    line.sense(around(centre))
    return gather_lesson(line.board(), 20, 10, lambda message: None, lambda done, total: None)


def features_of(line, centre):
    return np.array([each.features for each in sniff(line, centre)], np.int16)


def teach(line, name, centre):
    features = features_of(line, centre)
    return lessons.teach(line.board(), name, features), features


def named(line, centre):
    line.sense(around(centre))
    return take(samples(line.board()), 12)[-1].smell


def test_a_new_smell_is_named_after_a_reset_and_the_old_ones_stay_right(nose):
    assert named(nose, CHEESE) is None
    taught, features = teach(nose, 'é, "bleu"', CHEESE)
    assert taught == PROGRAM.classifier.no_lessons.taught(3, features, len(PROGRAM.classes))
    nose.reset()
    assert [named(nose, centre) for centre in (*SMELLS.values(), CHEESE)] == [*SMELLS, 'é, "bleu"']
    assert nose.smell == 3
    nose.reset()
    assert nose.listen(6).decode().endswith('-> é, "bleu" 90%\r\n')


def test_a_known_smell_is_adjusted(nose):
    weaker = (400, 480, 350)
    assert named(nose, weaker) is None
    teach(nose, "coffee", weaker)
    assert named(nose, weaker) == "coffee" and nose.board().classes == tuple(SMELLS)


def test_a_smell_that_would_take_over_another_class_is_refused(nose):
    with pytest.raises(InputError, match=r'smells like "clean air".*--force'):
        lessons.require_distinct("tea", sniff(nose, SMELLS["clean air"]))
    with pytest.raises(InputError, match='smells like "wine"'):
        lessons.require_distinct("tea", sniff(nose, SMELLS["wine"]))
    lessons.require_distinct("rum", sniff(nose, (830, 400, 450)))  # which the board takes for wine, just
    lessons.require_distinct("wine", sniff(nose, SMELLS["wine"]))


def test_verify_knows_the_lessons_and_leaves_them(nose):
    taught, _ = teach(nose, "cheese", CHEESE)
    store = nose.store()
    assert verify(nose.board(), PROGRAM, around(CHEESE)).mismatches == []
    assert (nose.store(), lessons.read_lessons(nose.board()), named(nose, CHEESE)) == (
        store,
        taught,
        "cheese",
    )


def test_the_taught_model_scores_as_the_board_does(nose):
    teach(nose, "cheese", CHEESE)
    program = lessons.taught_model(nose.board(), Model(program=PROGRAM)).program
    nose.sense(np.concatenate([around(centre, 10) for centre in (CHEESE, *SMELLS.values())]))
    board = nose.board()
    lessons.read_lessons(board)
    taken = take(samples(board), 60)
    trace = Interpreter(program).run(np.array([each.reading for each in taken]))
    assert program.classes == ("cheese", *SMELLS)
    for sample, status, scores in list(zip(taken, trace.status, trace.scores, strict=True))[25:]:
        assert (sample.status, sample.scores) == (
            status,
            dict(zip(program.classes, scores / 32767, strict=True)),
        )


def test_a_full_board_refuses_until_it_forgets(nose):
    teach(nose, "cheese", CHEESE)
    teach(nose, "tea", TEA)
    for name in ("mint", "wine"):
        with pytest.raises(DeviceError, match=r"is full.*-o TAUGHT.*--forget"):
            lessons.pupil_for(nose.board(), name)
    assert teach(nose, "tea", TEA)[0].slots[1].rows == 40
    lessons.forget(nose.board())
    nose.reset()
    assert named(nose, CHEESE) is None
    teach(nose, "mint", TEA)
    assert named(nose, TEA) == "mint"


@pytest.mark.parametrize(
    ("program", "message"),
    [(None, "no model"), (noses.program(), "tree or forest"), (noses.program("lamda", slots=0), "no room")],
)
def test_a_board_that_cannot_learn_says_what_to_do(bench, program, message):
    with pytest.raises(DeviceError, match=f"{message}.*--model lamda"):
        lessons.pupil_for(bench(program, noses.rig()).board(), "tea")


@pytest.mark.parametrize("name", ["", "x" * 32, "a\nb"])
def test_a_name_that_cannot_be_stored_is_refused(nose, name):
    with pytest.raises(InputError, match="1 to 31 bytes"):
        lessons.pupil_for(nose.board(), name)


def test_a_power_cut_at_any_byte_neither_loses_a_lesson_nor_counts_it_twice(nose):
    before, _ = teach(nose, "cheese", CHEESE)
    sound, features, writes = nose.store(), features_of(nose, TEA), nose.writes
    wanted = before.taught(4, features, len(PROGRAM.classes))
    lessons.teach(nose.board(), "tea", features)
    for cut in [*range(1, 40), *range(nose.writes - writes - 5, nose.writes - writes + 1)]:
        nose.store(sound)
        nose.reset()
        nose.cut_power_after(cut)
        lessons.teach(nose.board(), "tea", features)
        nose.reset()
        board = nose.board()
        assert (lessons.read_lessons(board), board.classes[3:]) == (wanted, ("cheese", "tea"))


def test_a_lossy_line_teaches_the_same(nose):
    features = features_of(nose, CHEESE)
    nose.loss, nose.resets = 0.01, 0.001
    nose.events.append((nose.seconds + 0.5, nose.reset))
    lessons.teach(nose.board(), "cheese", features)
    assert lessons.read_lessons(nose.board()).slots[0].rows == 20 and nose.reset_count


def test_a_board_that_learns_wrongly_saves_nothing_and_fails_verify(bench):
    def edit(files):
        files["nose_replay.c"] = files["nose_replay.c"].replace(
            "model_teach(", "nose_state.features[0] ^= 4, model_teach("
        )

    line = bench(PROGRAM, noses.rig(), edit=edit)
    with pytest.raises(DeviceError, match="nothing was saved"):
        teach(line, "cheese", CHEESE)
    assert lessons.read_lessons(line.board()).slots == ()
    assert {each.function for each in verify(line.board(), PROGRAM, around(TEA)).mismatches} == {"NAME_teach"}


def test_another_model_ignores_the_lessons(nose, bench):
    teach(nose, "cheese", CHEESE)
    other = bench(noses.program("lamda", classes=("a", "b", "c")), noses.rig())
    other.store(nose.store())
    other.reset()
    assert other.board().classes == ("a", "b", "c")


def test_lessons_outlast_a_build_with_other_room_for_them(nose, bench):
    teach(nose, "cheese", CHEESE)
    other = bench(noses.program("lamda", slots=1), noses.rig())
    other.store(nose.store())
    other.reset()
    assert named(other, CHEESE) == "cheese"
