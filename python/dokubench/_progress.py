"""Shows the notes and the progress of one call on standard error."""

import sys
import time

PATIENCE = 1.0
BAR = 30


class Watcher:
    """A bar appears after a second, and only in a terminal or a notebook."""

    def __init__(self) -> None:
        self.due = time.monotonic() + PATIENCE
        self.width = 0

    def note(self, text: str) -> None:
        self.close()
        print(text, file=sys.stderr)

    def progress(self, activity: str, share: float) -> None:
        if time.monotonic() >= self.due and ("ipykernel" in sys.modules or (sys.stderr and sys.stderr.isatty())):
            self.due = time.monotonic() + 0.2
            line = f"[{'#' * round(BAR * share):{BAR}}] {share:4.0%} {activity[:40]}".ljust(self.width)
            print("\r" + line, end="", file=sys.stderr, flush=True)
            self.width = len(line)

    def close(self) -> None:
        if self.width:
            print("\r" + " " * self.width + "\r", end="", file=sys.stderr, flush=True)
            self.width = 0
