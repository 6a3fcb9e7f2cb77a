from collections.abc import Sequence
from os import PathLike
from pathlib import Path
from typing import TypeAlias, final

import numpy as np
from numpy.typing import NDArray

__all__ = [
    "VERSION",
    "Comparison",
    "Puzzles",
    "Run",
    "Scores",
    "board",
    "count",
    "explain",
    "generate",
    "load",
    "main",
    "minlex",
    "parse",
    "rate",
    "scramble",
    "solve",
    "verify",
]

_Grids: TypeAlias = NDArray[np.uint8]
_Path: TypeAlias = str | PathLike[str]
_Input: TypeAlias = Puzzles | bytes | _Path

VERSION: str

def main(interpreter: str, arguments: Sequence[str]) -> int: ...
def solve(puzzles: _Grids, boxes: str | None, threads: int | None) -> _Grids: ...
def count(puzzles: _Grids, limit: int, boxes: str | None, threads: int | None) -> NDArray[np.uint64]: ...
def verify(puzzles: _Grids, answers: _Grids, boxes: str | None, threads: int | None) -> NDArray[np.bool_]: ...
def scramble(grids: _Grids, copies: int, seed: int, boxes: str | None, threads: int | None) -> _Grids: ...
def minlex(grids: _Grids, boxes: str | None, threads: int | None) -> _Grids: ...
def rate(puzzles: _Grids, threads: int | None) -> list[tuple[str, float]]: ...
def explain(puzzle: _Grids) -> tuple[list[str], str, str]: ...
def board(grid: _Grids, puzzle: _Grids, boxes: str | None) -> str: ...
def generate(options: str, threads: int | None) -> _Grids: ...
def parse(texts: Sequence[str]) -> list[bytes]: ...
def load(
    input: _Path, reading: str
) -> tuple[str, tuple[int, int], _Grids, _Grids | None, list[str | None], list[float]]: ...

@final
class Puzzles:
    def __new__(
        cls,
        name: str,
        puzzles: _Grids,
        solutions: _Grids | None,
        labels: Sequence[str | None],
        ratings: Sequence[float],
        boxes: str | None,
    ) -> Puzzles: ...

@final
class Run:
    @staticmethod
    def start(experiment: str, datasets: Sequence[Puzzles]) -> Run: ...
    @staticmethod
    def open(path: _Path) -> Run: ...
    def path(self) -> Path: ...
    def tables(self) -> tuple[str, str, str]: ...
    def plot(
        self,
        chart: str,
        out: _Path,
        shown: tuple[Sequence[str], dict[str, str]],
        look: tuple[float, float, bool, bool],
        force: bool,
    ) -> str: ...

@final
class Comparison:
    def __new__(cls, old: _Path, new: _Path | None, baseline: str) -> Comparison: ...
    def tables(self) -> tuple[str, str, list[str]]: ...
    def regressions(self, fail_above: float, nodes_only: bool) -> list[str]: ...

@final
class Scores:
    def __new__(
        cls,
        models: Sequence[tuple[str, _Input]],
        inputs: tuple[_Input | None, _Input | None],
        texts: Sequence[str | None],
        baselines: Sequence[str],
        threads: int | None,
    ) -> Scores: ...
    def tables(self) -> tuple[str, str]: ...
    def write(self, out: _Path, force: bool) -> None: ...
