"""Times the Python package beside the Rust library, and beside other packages where they are installed.

Run it in the checkout: python benches/python.py
"""

import contextlib
import subprocess
import time
from collections.abc import Callable
from typing import Any

import dokubench

ROUNDS = 7


def nanoseconds(work: Callable[[], object], puzzles: int) -> float:
    start = time.perf_counter_ns()
    work()
    return (time.perf_counter_ns() - start) / puzzles


def beside_rust() -> None:
    """The two take turns on one thread, and the quickest round of each counts."""
    easy = dokubench.load("easy").puzzles
    puzzles, solutions = dokubench.scramble(easy, dokubench.solve(easy), copies=1_000_000 // len(easy), seed=1)
    singles = list(puzzles[:50_000])

    def one_by_one() -> None:
        for puzzle in singles:
            dokubench.solve(puzzle)

    def stream() -> None:
        for start in range(0, len(puzzles), 1000):
            dokubench.scramble(puzzles[start : start + 1000], solutions[start : start + 1000], seed=start, threads=1)

    rounds = []
    command = ["cargo", "bench", "--quiet", "--bench", "batch"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as rust:
        assert rust.stdin and rust.stdout
        for _ in range(ROUNDS):
            print(file=rust.stdin, flush=True)
            times = [float(figure) for figure in rust.stdout.readline().split()]
            times.append(nanoseconds(lambda: dokubench.solve(puzzles, threads=1), len(puzzles)))
            rounds.append([*times, nanoseconds(one_by_one, len(singles)), nanoseconds(stream, len(puzzles))])
    rust_many, rust_one, many, one, scrambling = map(min, zip(*rounds, strict=True))
    print(f"a million in one call: {many:.0f} ns a puzzle, Rust {rust_many:.0f} ns, {many / rust_many:.2f} times")
    print(f"one a call: {one:.0f} ns, Rust {rust_one:.0f} ns, {one - rust_one:.0f} ns more")
    print(f"scrambles with their solutions: {1e3 / scrambling:.1f} million a second")


def packages() -> dict[str, tuple[Callable[[Any], object], Callable[[int], object]]]:
    """For each, how it solves one puzzle's rows, and how it makes one puzzle from a seed: of 30 clues, if it can."""
    found: dict[str, tuple[Callable[[Any], object], Callable[[int], object]]] = {
        "dokubench": (dokubench.solve, lambda seed: dokubench.generate(1, clues=30, seed=seed, threads=1))
    }
    with contextlib.suppress(ImportError):
        from sudoku import Sudoku

        found["py-sudoku"] = (
            lambda rows: Sudoku(3, 3, board=rows).solve(),
            lambda seed: Sudoku(3, seed=seed).difficulty(51 / 81),
        )
    with contextlib.suppress(ImportError):
        import rustoku

        found["rustoku"] = (
            lambda rows: rustoku.solve("".join(str(cell) for row in rows for cell in row)),
            lambda seed: rustoku.generate("easy"),
        )
    with contextlib.suppress(ImportError):
        import reasoning_gym

        gym = reasoning_gym.create_dataset("sudoku", size=1000, seed=1, min_empty=51, max_empty=51)
        found["reasoning-gym"] = (lambda rows: gym._solve([row[:] for row in rows]), gym.__getitem__)
    return found


def beside_others() -> None:
    boards = dokubench.load("medium").puzzles[:200].tolist()
    print("| package | solve, µs a puzzle | generate, µs a puzzle |\n|---|--:|--:|")
    for name, calls in packages().items():
        times = []
        for call, arguments in zip(calls, (boards, list(range(1, 21))), strict=True):
            start = time.perf_counter_ns()
            for argument in arguments:
                call(argument)
            times.append((time.perf_counter_ns() - start) / len(arguments) / 1e3)
        print(f"| {name} | {times[0]:,.0f} | {times[1]:,.0f} |")


if __name__ == "__main__":
    beside_rust()
    beside_others()
