"""A backtracker as tutorials write it.

dokubench run easy medium --limit 100 --python mine=examples/tutorial.py:solve --solvers backtrack,dlx
"""


def allowed(board: list[list[int]], row: int, column: int, digit: int) -> bool:
    top, left = row - row % 3, column - column % 3
    in_box = any(digit in line[left : left + 3] for line in board[top : top + 3])
    return not in_box and digit not in board[row] and all(line[column] != digit for line in board)


def solve(board: list[list[int]]) -> bool:
    """Fills the board in place, and says whether that worked."""
    for row in range(9):
        for column in range(9):
            if board[row][column] == 0:
                for digit in range(1, 10):
                    if allowed(board, row, column, digit):
                        solve.nodes += 1  # type: ignore[attr-defined]
                        board[row][column] = digit
                        if solve(board):
                            return True
                        board[row][column] = 0
                return False
    return True


# dokubench clears this before each call, and reads it after.
solve.nodes = 0  # type: ignore[attr-defined]
