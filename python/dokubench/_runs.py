"""Racing solvers, and reading and comparing runs."""

import os
import pathlib
import sys
import tempfile
from collections.abc import Callable, Iterable, Mapping
from functools import cached_property
from typing import Any, TypeAlias

from . import _native, _pickling
from ._convert import Path, as_json
from ._dataset import Dataset, in_memory
from ._display import Chart, Printed, data_frame

Solver: TypeAlias = str | Callable[..., object]

NAMES = ("dataset", "grade", "solver", "rival")
POINTS_PER_CM = 72 / 2.54


class Run(Printed):
    """A run and its folder. Its tables need pandas."""

    def __init__(self, native: _native.Run) -> None:
        self._native = native
        self._text, self._summary, self._pairs = native.tables()
        self.path: pathlib.Path = pathlib.Path(native.path())

    def __fspath__(self) -> str:
        return str(self.path)

    @cached_property
    def summary(self) -> Any:
        """``summary.csv``: a row for each group and solver."""
        return data_frame(self._summary, NAMES)

    @cached_property
    def pairs(self) -> Any:
        """``pairs.csv``: each two solvers, compared."""
        return data_frame(self._pairs, NAMES)

    @cached_property
    def results(self) -> Any:
        """``results.csv``: a row for each attempt."""
        plain = self.path / "results.csv"
        return data_frame(plain if plain.exists() else self.path / "results.csv.gz", NAMES)

    def plot(
        self,
        chart: str = "grades",
        *,
        solvers: Iterable[str] = (),
        rename: Mapping[str, str] | None = None,
        width_cm: float = 20,
        font_size: float = 8,
        title: bool = True,
        greyscale: bool = False,
    ) -> Chart:
        """One of the report's charts, such as ``"grades"``, ``"time"`` or ``"memory"``."""
        shown, look = (list(solvers), dict(rename or {})), (width_cm * POINTS_PER_CM, font_size, title, greyscale)

        def write(path: Path, force: bool) -> str:
            return self._native.plot(chart, path, shown, look, force)

        with tempfile.TemporaryDirectory() as folder:
            path = pathlib.Path(folder, "chart.svg")
            caption = write(path, False)
            return Chart(path.read_text(encoding="utf-8"), caption, write)


def run(
    *inputs: Any,
    solvers: Mapping[str, Solver] | Iterable[Solver] | Solver = (),
    out: Path | None = None,
    **settings: Any,
) -> Run:
    """Races solvers, and leaves the same folder as ``dokubench run``.

    An input is a built-in dataset, a path, a ``Dataset``, an array of puzzles, or a dict of those by name. The
    default is easy, medium and hard. A solver is a built-in one's name or a function, which runs in a process of
    its own under the limits. ``settings`` are the command's flags, such as ``limit=100`` or ``timeout="1s"``.
    """
    paths, datasets = sorted_inputs(inputs)
    if isinstance(solvers, str) or callable(solvers):
        solvers = [solvers]
    named = solvers.items() if isinstance(solvers, Mapping) else [(name_of(solver), solver) for solver in solvers]
    with tempfile.TemporaryDirectory() as folder:
        labels, programs = [], []
        for index, (name, solver) in enumerate(named):
            if callable(solver):
                path = os.path.join(folder, f"{index}.pickle")
                with open(path, "wb") as file:
                    _pickling.dump(solver, file)
                programs.append({"name": name, "python": f"{path}:{name}", "interpreter": sys.executable})
            elif not isinstance(solver, str):
                raise TypeError(f"a solver is a function or the name of a built-in one, not {solver!r}")
            elif solver != name:
                raise ValueError(f"a built-in solver keeps its name: use {solver!r} for {name!r}, and rename in plot")
            labels.append(name)
        experiment = settings | {"inputs": paths, "solvers": labels, "external": programs, "out": out}
        return Run(_native.Run.start(as_json(experiment), datasets))


def name_of(solver: Solver) -> str:
    return solver if isinstance(solver, str) else getattr(solver, "__name__", type(solver).__name__).strip("<>_")


def sorted_inputs(inputs: Iterable[Any]) -> tuple[list[str], list[_native.Puzzles]]:
    """The inputs that have a name, and those that are in memory."""
    paths, datasets = [], []
    for source in inputs:
        if isinstance(source, (str, os.PathLike)):
            paths.append(os.fspath(source))
        elif isinstance(source, Mapping):
            datasets += [in_memory(puzzles, name) for name, puzzles in source.items()]
        elif isinstance(source, (list, tuple)) and all(map(is_input, source)):
            more = sorted_inputs(source)
            paths, datasets = paths + more[0], datasets + more[1]
        else:
            datasets.append(in_memory(source))
    return paths, datasets


def is_input(item: object) -> bool:
    """False for a puzzle, or a row of one."""
    if isinstance(item, str):
        return item.isalpha() or os.path.exists(item) or not set(item) <= set(".0123456789ABCDEFGHIJKLMNOP")
    return isinstance(item, (Dataset, os.PathLike))


def open_run(path: Path) -> Run:
    """Reads the folder of any run, and changes nothing there."""
    return Run(_native.Run.open(path))


class Comparison(Printed):
    """What ``dokubench compare`` finds."""

    def __init__(self, native: _native.Comparison) -> None:
        self._native = native
        self._text, self._csv, self.warnings = native.tables()

    @cached_property
    def table(self) -> Any:
        """The rows of ``--csv``, in pandas."""
        return data_frame(self._csv, NAMES)

    def regressions(self, fail_above: float = 0.0, *, nodes_only: bool = False) -> list[str]:
        """Each solver that fails more, or is surely slower by more than this share, in words."""
        return self._native.regressions(fail_above, nodes_only)


def compare(old: Path, new: Path | None = None, *, baseline: str | None = None) -> Comparison:
    """Compares two runs, or the other solvers of one run with ``baseline``."""
    if (new is None) == (baseline is None):
        raise ValueError("give either two runs, or one run and a baseline")
    return Comparison(_native.Comparison(old, new, baseline or ""))
