"""Solve, grade, generate and score Sudoku in arrays, and race your own solvers.

Grids are ``uint8`` arrays of shape (N, side, side), with 0 for a blank. Functions also take one grid,
flat rows, other integer types, nested lists and strings.
"""

from ._arrays import count, explain, generate, grade, minlex, rate, scramble, solve, verify
from ._dataset import Dataset, load
from ._display import Board, Chart, Explanation
from ._native import VERSION
from ._runs import Comparison, Run, compare, open_run, run
from ._scores import Scores, score

__version__ = VERSION

__all__ = [
    "Board",
    "Chart",
    "Comparison",
    "Dataset",
    "Explanation",
    "Run",
    "Scores",
    "compare",
    "count",
    "explain",
    "generate",
    "grade",
    "load",
    "minlex",
    "open_run",
    "rate",
    "run",
    "score",
    "scramble",
    "solve",
    "verify",
]
