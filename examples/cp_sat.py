"""Sudoku as a model for OR-tools' CP-SAT, which `pip install ortools` provides.

dokubench run --limit 100 --timeout 1s --python cp-sat=examples/cp_sat.py:solve --solvers dlx,sat
"""

from ortools.sat.python import cp_model


def solve(board: list[list[int]]) -> list[list[int]] | None:
    model = cp_model.CpModel()
    cells = [[model.new_int_var(given or 1, given or 9, "") for given in row] for row in board]
    for unit in range(9):
        model.add_all_different(cells[unit])
        model.add_all_different(row[unit] for row in cells)
        model.add_all_different(cells[unit // 3 * 3 + at // 3][unit % 3 * 3 + at % 3] for at in range(9))
    solver = cp_model.CpSolver()
    solver.parameters.num_workers = 1
    if solver.solve(model) not in (cp_model.OPTIMAL, cp_model.FEASIBLE):
        return None
    return [[solver.value(cell) for cell in row] for row in cells]
