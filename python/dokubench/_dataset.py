"""Puzzles with what their file says of them."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._convert import Grids, Path, as_grids, as_json


@dataclass(frozen=True, eq=False)
class Dataset:
    """Puzzles, with their solutions, labels and ratings where those are known."""

    name: str
    puzzles: Grids = field(repr=False)
    solutions: Grids | None = field(default=None, repr=False)
    """As the file gives them, unchecked: zeros where it gives none, and ``None`` if it has none at all."""
    labels: NDArray[np.object_] | None = field(default=None, repr=False)
    """A string or ``None`` for each puzzle."""
    ratings: NDArray[np.float32] | None = field(default=None, repr=False)
    """A number or NaN for each puzzle."""
    boxes: str | None = None
    """Such as ``"3x2"``, where boxes are taller than wide."""

    def __len__(self) -> int:
        return len(self.puzzles)


def load(source: Path, **reading: Any) -> Dataset:
    """Reads a file or folder in any format, or ``"easy"``, ``"medium"``, ``"hard"`` or ``"diabolical"``.

    ``reading`` takes the reading flags of the command, such as ``column="quizzes"`` or ``skip_bad=True``.
    """
    name, (height, width), cells, solutions, labels, ratings = _native.load(source, as_json(reading))
    shape = (-1, height * width, height * width)
    return Dataset(
        name,
        cells.reshape(shape),
        None if solutions is None else solutions.reshape(shape),
        np.array(labels, dtype=object),
        np.array(ratings, dtype=np.float32),
        f"{height}x{width}" if height > width else None,
    )


def in_memory(puzzles: Dataset | ArrayLike, name: str | None = None) -> _native.Puzzles:
    """What a run or the scorer takes."""
    dataset = puzzles if isinstance(puzzles, Dataset) else Dataset("puzzles", as_grids(puzzles)[0])
    grids = as_grids(dataset.puzzles)[0]
    solutions = None if dataset.solutions is None else as_grids(dataset.solutions)[0]
    labels = [None] * len(grids) if dataset.labels is None else list(dataset.labels)
    ratings = [float("nan")] * len(grids) if dataset.ratings is None else list(map(float, dataset.ratings))
    # A grid of zeros stands for a solution that is not known, which is no wrong one.
    solutions = solutions if solutions is not None and solutions.any(axis=(1, 2)).all() else None
    return _native.Puzzles(name or dataset.name, grids, solutions, labels, ratings, dataset.boxes)
