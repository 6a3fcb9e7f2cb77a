import pathlib
import subprocess
import sys
import threading

import nbclient
import nbformat
import pandas
import pytest

import dokubench

ROOT = pathlib.Path(__file__).parents[2]
COMMAND = pathlib.Path(sys.executable).with_name("dokubench")


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_a_run_leaves_the_commands_folder():
    settings = {"solvers": ["dlx", "mrv"], "limit": 20, "timeout": "none"}
    run = dokubench.run("easy", "hard", out="mine", **settings)
    flags = ["--solvers", "dlx,mrv", "--limit", "20", "--timeout", "none", "--out", "theirs"]
    subprocess.run([COMMAND, "run", "easy", "hard", *flags], check=True)
    theirs = dokubench.open_run("theirs")
    assert sorted(path.name for path in run.path.iterdir()) == sorted(path.name for path in theirs.path.iterdir())
    assert run.results.drop(columns="time_ns").equals(theirs.results.drop(columns="time_ns"))
    assert run.summary.mean_ns.equals(pandas.read_csv("mine/summary.csv").mean_ns)
    assert len(run.results.merge(pandas.read_csv("mine/puzzles.csv"), on=["dataset", "puzzle"])) == 80

    assert set(dokubench.compare(run, theirs).table.nodes_ratio) == {1}
    assert dokubench.compare(run, baseline="dlx").table.shape[0] == 2
    run.plot("grades", rename={"dlx": "Links"}).save("grades.pdf")
    assert pathlib.Path("grades.pdf").read_bytes().startswith(b"%PDF")
    assert "dlx" in run._repr_html_() and run.plot("time")._repr_svg_().count("<svg") == 1
    with pytest.raises(FileExistsError):
        dokubench.run("easy", out="mine", **settings)


def test_limits_hold_for_closures_and_other_children_are_left_alone():
    def make(blanks):
        def solve(board):
            while sum(row.count(0) for row in board) == blanks:
                pass
            return dokubench.solve(board)

        return solve

    puzzles = [dokubench.generate(1, clues=clues, seed=1)[0] for clues in (30, 40)]
    with subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE) as child:
        run = dokubench.run({"two": puzzles}, solvers={"loops": make(51), "fails": lambda board: 1 / 0}, timeout=2)
        assert child.poll() is None
        child.communicate(b"\n")
    statuses = run.results.sort_values("puzzle").groupby("solver").status.agg(list).to_dict()
    assert statuses == {"loops": ["timeout", "solved"], "fails": ["crashed"] * 2}


def test_classes_and_caches_of_a_script_reach_the_host():
    script = """
import dataclasses, enum, functools
import dokubench

class Kind(enum.Enum):
    QUICK = 1

@functools.cache
def solved(text):
    return dokubench.solve(text)

class Base:
    def solve(self, text):
        return solved(text)

@dataclasses.dataclass
class Solver(Base):
    kind: Kind

    def __call__(self, text: str):
        return super().solve(text) if self.kind is Kind.QUICK else None

assert set(dokubench.run("easy", solvers=Solver(Kind.QUICK), limit=3, timeout="10s").results.status) == {"solved"}
"""
    subprocess.run([sys.executable, "-c", script], check=True)


def test_mistakes_name_their_cause():
    lock = threading.Lock()
    for settings, error, cause in [
        ({"solvers": "dxl"}, ValueError, "did you mean"),
        ({"timeuot": "1s"}, ValueError, "timeuot"),
        ({"solvers": [7]}, TypeError, "function"),
        ({"solvers": lambda board: lock}, TypeError, "another process"),
    ]:
        with pytest.raises(error, match=cause):
            dokubench.run("easy", **settings)


def test_the_example_races_under_the_packages_command():
    flags = ["--limit", "5", "--timeout", "60s", "--solvers", "backtrack", "--out", "out"]
    subprocess.run([COMMAND, "run", "easy", "--python", f"mine={ROOT}/examples/tutorial.py:solve", *flags], check=True)
    nodes = dokubench.open_run("out").results.pivot(index="puzzle", columns="solver", values="nodes")
    assert nodes.mine.equals(nodes.backtrack)


def test_the_notebook_ends_in_the_chart():
    notebook = nbformat.read(ROOT / "examples/first_solver.ipynb", as_version=4)
    nbclient.NotebookClient(notebook, timeout=600).execute()
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    chart = [output.data["image/svg+xml"] for output in outputs if "image/svg+xml" in output.get("data", {})][-1]
    assert all(word in chart for word in ["mine", "dlx", "easy", "medium", "hard"])
