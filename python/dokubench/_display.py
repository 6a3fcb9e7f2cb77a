"""What shows itself in a notebook."""

import html
import io
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from numpy.typing import ArrayLike

from . import _native
from ._convert import Path, as_grids


def data_frame(csv: str | Path, texts: tuple[str, ...]) -> Any:
    """A pandas table of CSV text or of a file. The columns in ``texts`` hold names, such as ``NA`` or ``7``."""
    try:
        import pandas
    except ImportError:
        raise ImportError("tables need pandas: pip install pandas") from None
    source = io.StringIO(csv) if isinstance(csv, str) else csv
    return pandas.read_csv(source, dtype=dict.fromkeys(texts, str), keep_default_na=False, na_values=[""])


class Printed:
    """Shows itself as the table that the command prints."""

    _text: str

    def __repr__(self) -> str:
        return self._text

    def _repr_html_(self) -> str:
        return f"<pre>{html.escape(self._text)}</pre>"


class Board:
    """One grid as a picture. With its puzzle too, the digits that were filled in are blue."""

    def __init__(self, grid: ArrayLike, puzzle: ArrayLike | None = None, *, boxes: str | None = None) -> None:
        grids = as_grids(grid)[0]
        self.svg: str = _native.board(grids, grids if puzzle is None else as_grids(puzzle)[0], boxes)
        self.grid = grids[0]

    def __repr__(self) -> str:
        return "\n".join(" ".join(f"{cell or '.':>{len(str(len(row)))}}" for cell in row) for row in self.grid.tolist())

    def _repr_svg_(self) -> str:
        return self.svg


@dataclass(frozen=True)
class Chart:
    """One chart of a run."""

    svg: str = field(repr=False)
    caption: str
    _write: Callable[[Path, bool], object] = field(repr=False)

    def save(self, path: Path, *, force: bool = False) -> None:
        """Writes a ``.pdf``, ``.svg`` or ``.png`` file. ``force`` replaces one that dokubench did not draw."""
        self._write(path, force)

    def _repr_svg_(self) -> str:
        return self.svg


@dataclass(frozen=True)
class Explanation:
    """A solve by hand: a sentence for each step, all as text, and a page that plays it."""

    steps: list[str]
    text: str
    page: str

    def __repr__(self) -> str:
        return self.text

    def _repr_html_(self) -> str:
        style = "width: 100%; height: 760px; border: 0"
        return f'<iframe title="The solve, step by step" srcdoc="{html.escape(self.page)}" style="{style}"></iframe>'
