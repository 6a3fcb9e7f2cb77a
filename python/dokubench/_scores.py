"""Scoring a model's answers."""

import csv
import io
import json
import os
from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import Any

import numpy as np

from . import _native
from ._convert import Path, plain, thread_count
from ._dataset import in_memory
from ._display import Printed, data_frame


class Scores(Printed):
    """What ``dokubench score`` finds.

    The first model's figures over all puzzles are attributes and keys, named as the columns are:
    ``exact_accuracy``, ``blank_accuracy``, ``cell_accuracy``, ``solved`` and so on.
    """

    def __init__(self, native: _native.Scores) -> None:
        self._native = native
        self._text, self._csv = native.tables()
        self.rows: list[dict[str, Any]] = [
            {name: text if name in ("model", "group") else json.loads(text or "null") for name, text in row.items()}
            for row in csv.DictReader(io.StringIO(self._csv))
        ]
        """A dict for each model and group."""

    def __getitem__(self, column: str) -> Any:
        return self.rows[0][column]

    def __getattr__(self, column: str) -> Any:
        if column not in vars(self).get("rows", [{}])[0]:
            raise AttributeError(column)
        return self[column]

    @cached_property
    def table(self) -> Any:
        """The rows in pandas."""
        return data_frame(self._csv, ("model", "group"))

    def write(self, out: Path, *, force: bool = False) -> None:
        """Writes the tables, a row for each puzzle, the charts and the page into a folder."""
        self._native.write(out, force)


def score(
    puzzles: Any,
    predictions: Any,
    *,
    group_by: str | None = None,
    extract: str | None = None,
    baselines: Iterable[str] = (),
    train: Any = None,
    prediction_column: str | None = None,
    id_column: str | None = None,
    compute_column: str | None = None,
    threads: int | None = None,
) -> Scores:
    """Scores one model's predictions, or a dict of several models'. A wrong or unreadable answer is a result.

    ``puzzles`` and ``train`` are an array, a ``Dataset`` or a path. Predictions are in the puzzles' order: an array
    of digits, tokens or logits, a list of texts or of lists of samples, or a ``pathlib.Path``. Where that file
    holds the puzzles too, ``puzzles`` may be ``None``.
    """
    models = predictions if isinstance(predictions, Mapping) else {"model": predictions}
    files = [(name, as_file(answers)) for name, answers in models.items()]
    texts = [group_by, extract, prediction_column, id_column, compute_column]
    return Scores(_native.Scores(files, (source(puzzles), source(train)), texts, list(baselines), thread_count(threads)))


def source(puzzles: Any) -> _native.Puzzles | Path | None:
    return puzzles if puzzles is None or isinstance(puzzles, (str, os.PathLike)) else in_memory(puzzles)


def as_file(predictions: Any) -> bytes | Path:
    """The scorer reads predictions in memory as it reads a file of them."""
    if isinstance(predictions, os.PathLike) or (isinstance(predictions, str) and os.path.exists(predictions)):
        return predictions
    if hasattr(predictions, "__array__") and (array := np.asarray(predictions)).dtype.kind in "biuf":
        file = io.BytesIO()
        np.save(file, np.ascontiguousarray(array))
        return file.getvalue()
    rows = [predictions] if isinstance(predictions, str) else predictions
    return "".join(json.dumps({"prediction": row}, default=plain) + "\n" for row in rows).encode()
