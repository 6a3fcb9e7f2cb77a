"""Speaks the line protocol on behalf of a Python function. It needs only the standard library.

Its arguments are the file or module and the function, then the form of puzzle that the function takes
and whether it solved a trivial one. Without those two, it finds them by trial and prints them.
"""

from __future__ import annotations

import sys

# The user's own files must not stand in for the modules below.
sys.path[:] = [folder for folder in sys.path if folder]

import importlib
import importlib.machinery
import importlib.util
import inspect
import math
import os
import pickle
import signal
import time
import traceback
from collections.abc import Callable
from typing import Any, NoReturn, TextIO

SYMBOLS = ".123456789ABCDEFGHIJKLMNOP"
UNLIMITED = 2**63 - 1
SOLVED = "987654321654321987321987654879546213546213879213879546798465132465132798132798465"
TRIVIAL = SOLVED[:8] + "." + SOLVED[9:39] + "." + SOLVED[40:72] + "." + SOLVED[73:]
TRAITS = ("batched", "any_size", "incomplete", "stochastic")


class OutOfTime(BaseException):
    """Raised inside the function when its time is up. An `except Exception` there does not catch it."""


def digits(puzzle: str) -> list[int]:
    return [SYMBOLS.index(symbol) for symbol in puzzle]


def in_rows(cells: list[Any]) -> list[list[Any]]:
    side = math.isqrt(len(cells))
    return [cells[start : start + side] for start in range(0, len(cells), side)]


def array(cells: object) -> object:
    return importlib.import_module("numpy").array(cells)


FORMS: dict[str, Callable[[str], object]] = {
    "rows": lambda puzzle: in_rows(digits(puzzle)),
    "dots": lambda puzzle: puzzle,
    "zeros": lambda puzzle: puzzle.replace(".", "0"),
    "array": lambda puzzle: array(in_rows(digits(puzzle))),
    "characters": lambda puzzle: in_rows(list(puzzle)),
    "flat": digits,
    "flat-characters": list,
    "flat-array": lambda puzzle: array(digits(puzzle)),
}


def cells_of(value: Any) -> list[Any]:
    """The cells of a string, an array, nested lists or a dictionary of squares, in reading order."""
    if hasattr(value, "tolist"):
        value = value.tolist()
    if isinstance(value, dict):
        value = [value[square] for square in sorted(value)]
    if isinstance(value, str):
        return [SYMBOLS.find(symbol) for symbol in value.upper().replace("0", ".") if symbol in SYMBOLS]
    if isinstance(value, (list, tuple)):
        return [cell for part in value for cell in cells_of(part)]
    return [value]


def answer(result: Any, argument: object, puzzle: str) -> str:
    """The start of the reply, from what the function returned or else from what it made of its argument."""
    if isinstance(result, tuple) and len(result) == 2:
        grids = [part for part in result if len(cells_of(part)) == len(puzzle)]
        result = grids[0] if grids else result[0]
    cells = cells_of(result)
    if result is None or cells == [True]:
        cells = cells_of(argument)
        if result is None and 0 in cells:
            return "no_solution"
    elif cells in ([], [False]):
        return "no_solution"
    if len(cells) != len(puzzle):
        return f"#  It returned {' '.join(ascii(result)[:200].split())}, which is no grid.\n" + "." * len(puzzle)
    return "".join(SYMBOLS[int(cell)] if cell in range(len(SYMBOLS)) else "." for cell in cells)


def out_of_time(*_: object) -> NoReturn:
    raise OutOfTime


def set_alarm(seconds: float) -> None:
    """Spares a restart for a loop in Python. One in native code is ended by the harness."""
    if hasattr(signal, "setitimer"):
        signal.setitimer(signal.ITIMER_REAL, seconds)


def attempt(function: Any, form: str, puzzles: list[str], seconds: float = 0) -> list[str]:
    """Calls the function once, and returns a reply for each puzzle."""
    arguments: Any = [FORMS[form](puzzle) for puzzle in puzzles]
    is_batched = getattr(function, "batched", False)
    if is_batched and "array" in form:
        arguments = array(arguments)
    argument = arguments if is_batched else arguments[0]
    counted = getattr(function, "__func__", function)
    for name in ("nodes", "guesses"):
        if hasattr(counted, name):
            setattr(counted, name, 0)
    start = end = time.perf_counter_ns()
    try:
        set_alarm(seconds)
        try:
            start = time.perf_counter_ns()
            result = function(argument)
        finally:
            end = time.perf_counter_ns()
            set_alarm(0)
        results = (list(result) if result is not None else [None] * len(puzzles)) if is_batched else [result]
        if len(results) != len(puzzles):
            raise ValueError(f"{len(results)} answers were returned for {len(puzzles)} puzzles")
        replies = list(map(answer, results, arguments, puzzles))
        for name in ("nodes", "guesses"):
            if hasattr(counted, name):
                share = max(0, int(getattr(counted, name))) // len(puzzles)
                replies = [f"{reply} {name}={share}" for reply in replies]
    except OutOfTime:
        replies = ["timeout"] * len(puzzles)
    except BaseException as error:  # noqa: BLE001
        lines = traceback.format_exception(type(error), error, error.__traceback__ and error.__traceback__.tb_next)
        replies = ["".join(f"#  {line[:500]}\n" for line in "".join(lines).splitlines()[-60:]) + "crashed"]
        replies += ["crashed"] * (len(puzzles) - 1)
    return [f"{reply} time_ns={max(0, end - start) // len(puzzles)}\n" for reply in replies]


def find_form(function: Any, out: TextIO) -> None:
    """Prints the best form so far after each trial: one that solves, or else one that gives a grid."""
    try:
        annotation = str(next(iter(inspect.signature(function).parameters.values())).annotation).lower()
    except (TypeError, ValueError, StopIteration):
        annotation = ""
    wants_array = "array" in annotation or getattr(function, "batched", False)
    hinted = "array" if wants_array else "dots" if annotation in ("str", "<class 'str'>") else "rows"
    best = -1
    for form in sorted(FORMS, key=lambda form: form != hinted):
        try:
            FORMS[form](TRIVIAL)
        except ImportError:
            continue
        if best < 0:
            print(form, "untried", file=out, flush=True)
        reply = attempt(function, form, [TRIVIAL])[0]
        merit = 3 if reply.startswith(SOLVED) else 2 if reply[0].isdigit() else int("crashed" not in reply)
        if merit > best:
            best = merit
            print(form, "solves" if merit == 3 else "fails", file=out, flush=True)
        if merit == 3:
            return


def load(place: str, name: str) -> Any:
    sys.argv = [place]
    sys.path.insert(0, os.getcwd())
    if place.endswith(".pickle"):
        with open(place, "rb") as file:
            sys.path[:] = pickle.load(file)
            return pickle.load(file)
    if place.endswith(".py") or os.path.isfile(place):
        sys.path.insert(0, os.path.dirname(os.path.abspath(place)))
        stem = os.path.splitext(os.path.basename(place))[0]
        loader = importlib.machinery.SourceFileLoader(stem, place)
        found: Any = importlib.util.module_from_spec(importlib.machinery.ModuleSpec(stem, loader, origin=place))
        found.__file__ = os.path.abspath(place)
        sys.modules.setdefault(stem, found)
        exec(loader.source_to_code(loader.get_data(place), place), vars(found))  # noqa: S102
    else:
        found = importlib.import_module(place)
    for part in name.split("."):
        is_method = inspect.isclass(found) and inspect.isfunction(inspect.getattr_static(found, part, None))
        found = getattr(found() if is_method else found, part)
    if not callable(found):
        raise TypeError(f"{name} is no function")
    return found


def serve(function: Any, form: str, requests: TextIO, out: TextIO) -> None:
    for header in requests:
        _, count, _, limit, _ = header.split()
        puzzles = [requests.readline().split()[0] for _ in range(int(count))]
        size = len(puzzles) if getattr(function, "batched", False) else 1
        seconds = 0 if int(limit) == UNLIMITED else min(1e8, max(1e-6, size * int(limit) / 1e9))
        for start in range(0, len(puzzles), size):
            out.writelines(attempt(function, form, puzzles[start : start + size], seconds))
            out.flush()


def main(place: str, name: str, form: str = "", trial: str = "") -> None:
    # The function finds its input empty, and what it prints is discarded.
    requests, out = os.fdopen(os.dup(0)), os.fdopen(os.dup(1), "w", encoding="utf-8", errors="replace")
    for stream in (0, 1):
        os.dup2(os.open(os.devnull, os.O_RDWR), stream)
    sys.stdout = open(os.devnull, "w", encoding="utf-8", errors="replace")  # noqa: SIM115
    try:
        function = load(place, name)
    except BaseException as error:  # noqa: BLE001
        frames = [frame for frame in traceback.extract_tb(error.__traceback__) if frame.filename == place]
        line = f":{frames[-1].lineno}" if frames else ""
        sys.exit(f"\n{place}{line}: {type(error).__name__}: {' '.join(str(error).split())}")
    if hasattr(signal, "setitimer"):
        signal.signal(signal.SIGALRM, out_of_time)
    if trial == "solves":
        # Whatever it compiles or loads on its first call is start-up.
        attempt(function, form, [TRIVIAL])
    traits = [trait.replace("_", "-") for trait in TRAITS if getattr(function, trait, False)]
    print("dokubench 1 timed", *traits, file=out, flush=True)
    if form:
        serve(function, form, requests, out)
    else:
        find_form(function, out)
    # Threads that the function left running must not keep the process.
    os._exit(0)


if __name__ == "__main__":
    main(*sys.argv[1:])
