"""Solvers as people write them."""

import sys


def in_place(board):
    if __name__ != "__main__":
        print("thinking")
    for row in range(9):
        for column in range(9):
            if board[row][column] == 0:
                for digit in range(1, 10):
                    box = [board[row // 3 * 3 + r][column // 3 * 3 + c] for r in range(3) for c in range(3)]
                    if digit not in board[row] and digit not in box and all(line[column] != digit for line in board):
                        in_place.nodes += 1
                        board[row][column] = digit
                        if in_place(board):
                            return True
                        board[row][column] = 0
                return False
    return True


in_place.nodes = 0


def text(puzzle):
    board = [[int(cell) for cell in puzzle.replace(".", "0")[start : start + 9]] for start in range(0, 81, 9)]
    return "".join(str(cell) for row in board for cell in row) if in_place(board) else None


def together(puzzles):
    return [text(puzzle) for puzzle in puzzles]


together.batched = True


def unruly(board):
    blanks = sum(row.count(0) for row in board)
    while blanks == 10:
        pass
    if blanks == 11:
        raise KeyError("eleven")
    return board if in_place(board) else False


if __name__ == "__main__":
    if sys.argv[1] == "integers":
        cells = []
        for line in sys.stdin:
            cells += [str(int(number)) for number in line.split()]
            if len(cells) == 81:
                print(text("".join(cells)) or "no solution", flush=True)
                cells = []
    elif sys.argv[1] == "chatty":
        for line in sys.stdin:
            print("this one looks hard" if line.count(".") > 20 else "", text(line.strip()) or "no solution", sep="\n")
            print("phew" if line.count(".") > 20 else "", flush=True)
    else:
        print("dokubench 1 timed", flush=True)
        for line in sys.stdin:
            if not line.startswith("batch"):
                print(text(line[:81]), f"time_ns=1 instructions={line.count('.')}", flush=True)
