import multiprocessing
import os
import signal
import subprocess
import sys
import threading
import time

import numpy as np
import pytest

import dokubench

PUZZLE = "53..7....6..195....98....6.8...6...34..8.3..17...2...6.6....28....419..5....8..79"
SOLUTION = "534678912672195348198342567859761423426853791713924856961537284287419635345286179"
GRID, SOLVED = (np.array([int(c) for c in text.replace(".", "0")]).reshape(9, 9) for text in (PUZZLE, SOLUTION))
ROWS = [PUZZLE[start : start + 9] for start in range(0, 81, 9)]


def solves(puzzles, answers):
    boxes = answers.reshape(-1, 3, 3, 3, 3).swapaxes(2, 3).reshape(-1, 9, 9)
    units = np.concatenate([answers, answers.swapaxes(1, 2), boxes], axis=1)
    return (np.sort(units) == np.arange(1, 10)).all() and ((puzzles == 0) | (puzzles == answers)).all()


@pytest.fixture(scope="module")
def hard():
    return dokubench.load("hard")


def test_a_dataset_is_solved_counted_and_graded(hard):
    assert hard.puzzles.dtype == np.uint8 and hard.puzzles.shape == (len(hard), 9, 9)
    answers = dokubench.solve(hard.puzzles)
    assert solves(hard.puzzles, answers) and dokubench.verify(hard.puzzles, answers).all()
    assert not dokubench.verify(hard.puzzles, np.roll(answers, 1, axis=0)).any()
    assert set(dokubench.count(hard.puzzles)) == {1}
    assert set(dokubench.grade(hard.puzzles[:50])) == set(hard.labels) == {"hard"}


@pytest.mark.parametrize(
    "puzzle",
    [PUZZLE, GRID, GRID.ravel(), GRID.tolist(), np.asfortranarray(GRID, np.uint8), ROWS, "\n".join(ROWS)]
    + [[list(row) for row in ROWS]],
)
def test_every_form_of_one_grid_and_of_several(puzzle):
    assert np.array_equal(dokubench.solve(puzzle), SOLVED)
    assert np.array_equal(dokubench.solve([puzzle] * 3), [SOLVED] * 3)


def test_known_answers():
    assert dokubench.count("." * 16, limit=1000) == 288
    assert not dokubench.solve("11" + "." * 79).any()
    assert (dokubench.rate(PUZZLE), dokubench.grade("." * 81)) == (1.2, "multiple solutions")
    assert len(dokubench.explain(PUZZLE).steps) == PUZZLE.count(".")
    assert "".join(map(str, dokubench.minlex("43" + "." * 14).flat)) == "0" * 14 + "12"
    assert dokubench.verify(PUZZLE, SOLVED + 256) is False
    assert dokubench.solve([]).shape == (0, 9, 9)
    assert dokubench.Board(SOLUTION, PUZZLE)._repr_svg_().count("#0B62A0") == PUZZLE.count(".")


def test_tall_boxes_and_stored_solutions_survive_loading(tmp_path):
    puzzle = dokubench.generate(1, size=6, seed=1)[0]
    texts = ("".join(map(str, grid.T.flat)) for grid in (puzzle, dokubench.solve(puzzle)))
    (tmp_path / "tall.csv").write_text("puzzle,solution\n" + ",".join(texts) + "\n")
    tall = dokubench.load(tmp_path / "tall.csv", boxes="3x2")
    assert np.array_equal(dokubench.solve(tall.puzzles, boxes=tall.boxes), tall.solutions)


def test_seeds_repeat_and_match_the_command(hard):
    made = dokubench.generate(5, grade="hard", seed=3)
    command = [sys.executable, "-m", "dokubench", "generate", "--grade", "hard", "--count", "5", "--seed", "3"]
    assert np.array_equal(dokubench.solve(subprocess.check_output(command, text=True).split()), dokubench.solve(made))
    assert {np.count_nonzero(puzzle) for puzzle in dokubench.generate(9, clues=(30, 31))} <= {30, 31}

    puzzles, answers = dokubench.scramble(hard.puzzles, dokubench.solve(hard.puzzles), seed=1, copies=30)
    assert solves(puzzles, answers) and len(np.unique(puzzles[:300], axis=0)) == 300
    assert np.array_equal(puzzles, dokubench.scramble(hard.puzzles, seed=1, copies=30, threads=1))
    assert np.array_equal(dokubench.minlex(puzzles[:60:30]), dokubench.minlex(hard.puzzles[:2]))


@pytest.mark.parametrize(
    ("call", "error", "cause"),
    [
        (lambda: dokubench.solve(np.zeros((3, 80), int)), ValueError, "shape"),
        (lambda: dokubench.solve(GRID + 256), ValueError, "261 is no digit"),
        (lambda: dokubench.solve(GRID + 1), ValueError, "is 10"),
        (lambda: dokubench.solve(GRID / 2), TypeError, "float"),
        (lambda: dokubench.solve(None), TypeError, "NoneType"),
        (lambda: dokubench.solve([[1, 2], [3]]), ValueError, "length"),
        (lambda: dokubench.solve(PUZZLE[1:]), ValueError, "80"),
        (lambda: dokubench.solve(PUZZLE, threads=0), ValueError, "threads"),
        (lambda: dokubench.count(PUZZLE, limit=-1), ValueError, "limit"),
        (lambda: dokubench.verify([PUZZLE] * 2, SOLUTION), ValueError, "shape"),
        (lambda: dokubench.scramble(PUZZLE, copies=2**60), ValueError, "memory"),
        (lambda: dokubench.generate(1, grade="hardest"), ValueError, "hardest"),
        (lambda: dokubench.load("no such file.txt"), ValueError, "no such file"),
    ],
)
def test_bad_input_names_its_cause(call, error, cause):
    with pytest.raises(error, match=cause):
        call()


def solved_in_worker(puzzles):
    return dokubench.verify(puzzles, dokubench.solve(puzzles)).all()


def test_forked_workers_solve_after_the_parent_has(hard):
    puzzles = dokubench.scramble(hard.puzzles, copies=5)
    assert solved_in_worker(puzzles)
    with multiprocessing.get_context("fork").Pool(2) as pool:
        assert pool.map_async(solved_in_worker, [puzzles] * 2).get(120) == [True, True]


def test_ctrl_c_ends_an_endless_count_while_other_threads_run():
    threading.Thread(target=lambda: (time.sleep(0.3), os.kill(os.getpid(), signal.SIGINT))).start()
    with pytest.raises(KeyboardInterrupt):
        dokubench.count("." * 81, limit=2**62)


def test_scores_of_arrays_logits_and_text(hard, tmp_path):
    puzzles = hard.puzzles[:20]
    answers = dokubench.solve(puzzles)
    answers[:5] = puzzles[:5]
    texts = [f"I get {''.join(map(str, answer.flat))}." for answer in answers]
    scores = dokubench.score(puzzles, {"digits": answers, "logits": np.eye(11)[answers + 1] * 3, "text": texts})
    assert (scores.exact_accuracy, scores["incomplete"]) == (0.75, 5)
    assert scores.blank_accuracy == pytest.approx((puzzles[5:] == 0).sum() / (puzzles == 0).sum())
    assert list(scores.table.query("group == 'all'").solved) == [15] * 3
    scores.write(tmp_path)
    assert (tmp_path / "report.html").exists()
    with pytest.raises(ValueError, match="19 predictions"):
        dokubench.score(puzzles, answers[1:])
