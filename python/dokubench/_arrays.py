"""The functions on arrays of grids.

Each releases the interpreter's lock, uses all cores unless ``threads`` says otherwise, and stops on Ctrl-C.
``boxes`` is the rows by columns of a box, such as ``"3x2"``, where 6x6 or 12x12 grids have tall ones.
"""

from typing import Any, overload

import numpy as np
from numpy.typing import ArrayLike

from . import _native
from ._convert import Grids, as_grids, as_json, natural, seed_or_random, thread_count
from ._display import Explanation


def solve(puzzles: ArrayLike, *, boxes: str | None = None, threads: int | None = None) -> Grids:
    """A checked solution of each puzzle, or a grid of zeros where there is none."""
    grids, is_one = as_grids(puzzles)
    return _native.solve(grids, boxes, thread_count(threads)).reshape(grids.shape[1:] if is_one else grids.shape)


def count(puzzles: ArrayLike, limit: int = 2, *, boxes: str | None = None, threads: int | None = None) -> Any:
    """An array of each puzzle's number of solutions, stopping at ``limit``. For one grid, an int."""
    grids, is_one = as_grids(puzzles)
    counts = _native.count(grids, natural("limit", limit), boxes, thread_count(threads))
    return int(counts[0]) if is_one else counts.view(np.int64)


def verify(puzzles: ArrayLike, answers: ArrayLike, *, boxes: str | None = None, threads: int | None = None) -> Any:
    """An array of whether each answer is full, and keeps the givens and the rules. For one grid, a bool."""
    (grids, is_one), (given, _) = as_grids(puzzles), as_grids(answers, clip=True)
    if grids.shape != given.shape:
        raise ValueError(f"the puzzles have shape {grids.shape}, but the answers {given.shape}")
    verdicts = _native.verify(grids, given, boxes, thread_count(threads))
    return bool(verdicts[0]) if is_one else verdicts


def grade(puzzles: ArrayLike, *, threads: int | None = None) -> Any:
    """An array of each puzzle's grade, from ``"easy"`` to ``"diabolical"``, or why it has none. For one grid, a str."""
    grids, is_one = as_grids(puzzles)
    grades = [name for name, _ in _native.rate(grids, thread_count(threads))]
    return grades[0] if is_one else np.array(grades, dtype=str)


def rate(puzzles: ArrayLike, *, threads: int | None = None) -> Any:
    """An array of each puzzle's rating on the Sudoku Explainer scale, up to 9, or NaN. For one grid, a float."""
    grids, is_one = as_grids(puzzles)
    ratings = [round(rating, 1) for _, rating in _native.rate(grids, thread_count(threads))]
    return ratings[0] if is_one else np.array(ratings)


def explain(puzzle: ArrayLike) -> Explanation:
    """How a person would solve one 9x9 puzzle, step by step."""
    return Explanation(*_native.explain(as_grids(puzzle)[0]))


def generate(
    count: int = 1,
    *,
    grade: str | None = None,
    seed: int | None = None,
    size: int = 9,
    threads: int | None = None,
    **options: Any,
) -> Grids:
    """New puzzles with one solution each. The same seed gives the same puzzles; with none they are random.

    ``options`` are the flags of ``dokubench generate``, such as ``clues=(24, 28)`` or ``minimal=True``.
    """
    settings = {"count": natural("count", count), "grade": grade, "seed": seed_or_random(seed), "size": size}
    return _native.generate(as_json(settings | options), thread_count(threads)).reshape(-1, size, size)


@overload
def scramble(
    puzzles: ArrayLike,
    solutions: None = None,
    *,
    seed: int | None = None,
    copies: int = 1,
    boxes: str | None = None,
    threads: int | None = None,
) -> Grids: ...
@overload
def scramble(
    puzzles: ArrayLike,
    solutions: ArrayLike,
    *,
    seed: int | None = None,
    copies: int = 1,
    boxes: str | None = None,
    threads: int | None = None,
) -> tuple[Grids, Grids]: ...
def scramble(
    puzzles: ArrayLike,
    solutions: ArrayLike | None = None,
    *,
    seed: int | None = None,
    copies: int = 1,
    boxes: str | None = None,
    threads: int | None = None,
) -> Grids | tuple[Grids, Grids]:
    """So many random symmetric copies of each puzzle. With solutions, a pair: they are scrambled alike."""
    (grids, is_one), seed = as_grids(puzzles), seed_or_random(seed)

    def scrambled(these: Grids) -> Grids:
        if these.shape != grids.shape:
            raise ValueError(f"the puzzles have shape {grids.shape}, but the solutions {these.shape}")
        cells = _native.scramble(these, natural("copies", copies), seed, boxes, thread_count(threads))
        return cells.reshape(grids.shape[1:] if is_one and copies == 1 else (-1, *grids.shape[1:]))

    return scrambled(grids) if solutions is None else (scrambled(grids), scrambled(as_grids(solutions)[0]))


def minlex(puzzles: ArrayLike, *, boxes: str | None = None, threads: int | None = None) -> Grids:
    """Each grid's minimal form, which all its scrambles share."""
    grids, is_one = as_grids(puzzles)
    return _native.minlex(grids, boxes, thread_count(threads)).reshape(grids.shape[1:] if is_one else grids.shape)
