"""From what callers pass to what the compiled module takes."""

import json
import operator
import os
import secrets
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native

Grids: TypeAlias = NDArray[np.uint8]
Path: TypeAlias = str | os.PathLike[str]

SIDES = (4, 6, 9, 12, 16, 25)
SIDE_OF = {side * side: side for side in SIDES}
UINT8 = np.dtype(np.uint8)


def as_grids(grids: ArrayLike, *, clip: bool = False) -> tuple[Grids, bool]:
    """An array of shape (N, side, side), and whether one grid was given. ``clip`` lets any number pass."""
    array = grids if type(grids) is np.ndarray and grids.dtype is UINT8 else as_bytes(grids, clip)
    shape = array.shape
    # Sixteen flat 4x4 grids have the shape of one 16x16 grid.
    if len(shape) == 2 and shape[0] == shape[1] in SIDES and (shape[0] != 16 or not 0 < array.max() <= 4):
        side, is_one = shape[0], True
    elif len(shape) == 3 and shape[1] == shape[2] in SIDES:
        side, is_one = shape[1], False
    elif len(shape) in (1, 2) and shape[-1] in SIDE_OF:
        side, is_one = SIDE_OF[shape[-1]], len(shape) == 1
    else:
        raise ValueError(f"an array of shape {shape} holds no grids: use (N, 9, 9), (N, 81), (9, 9) or (81,)")
    return np.ascontiguousarray(array).reshape(-1, side, side), is_one


def as_bytes(grids: ArrayLike, clip: bool) -> Grids:
    try:
        array = np.asarray(grids)
    except ValueError:
        raise ValueError("the rows or grids differ in length") from None
    if array.dtype == object and array.size and all(isinstance(text, str) for text in array.flat):
        array = array.astype(str)
    if array.dtype.kind in "US":
        return parsed(array.astype(str))
    if array.shape == (0,):
        return np.zeros((0, 9, 9), np.uint8)
    if array.dtype.kind not in "iu":
        found = type(grids).__name__ if array.dtype == object else array.dtype
        raise TypeError(f"grids are integers or strings, not {found}")
    if array.size and not 0 <= array.min() <= array.max() <= SIDES[-1]:
        wrong = (array < 0) | (array > SIDES[-1])
        if not clip:
            raise ValueError(f"{array[wrong][0]} is no digit: a cell is 0 for a blank, or from 1 to the side")
        array = np.where(wrong, 0, array)
    return array.astype(np.uint8)


def parsed(texts: NDArray[np.str_]) -> Grids:
    """A string may be a grid, a row or a cell."""
    longest = max(map(len, texts.flat), default=0)
    if longest <= 2 and texts.ndim > 0:
        cells = ["0" if cell in (".", "", " ", "_") else cell for cell in texts.flat]
        return as_bytes(np.array(cells).astype(int).reshape(texts.shape), clip=False)
    are_4x4 = longest == 16 and set("".join(texts.flat)) <= set(".01234")
    if texts.ndim > 0 and longest == texts.shape[-1] in SIDES and not are_4x4:
        texts = np.array(["".join(rows) for rows in texts.reshape(-1, longest)]).reshape(texts.shape[:-1])
    grids = _native.parse(texts.ravel().tolist())
    if len(set(map(len, grids))) > 1:
        raise ValueError("the grids differ in size")
    side = SIDE_OF[len(grids[0])]
    return np.frombuffer(bytearray().join(grids), np.uint8).reshape(*texts.shape, side, side)


def natural(name: str, number: int) -> int:
    """The compiled module would raise OverflowError."""
    if not 0 <= operator.index(number) < 2**64:
        raise ValueError(f"{name} cannot be {number}")
    return number


def thread_count(threads: int | None) -> int | None:
    return None if threads is None else natural("threads", threads)


def seed_or_random(seed: int | None) -> int:
    return secrets.randbits(63) if seed is None else natural("seed", seed)


def plain(value: Any) -> Any:
    """What JSON can hold of an array, a numpy number or a path."""
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if hasattr(value, "tolist"):
        return value.tolist()
    raise TypeError(f"a {type(value).__name__} cannot be used here")


def as_json(settings: dict[str, Any]) -> str:
    """Keyword arguments as the keys of an experiment file. ``None`` leaves the default."""
    return json.dumps(with_file_keys(settings), default=plain)


def with_file_keys(settings: dict[str, Any]) -> dict[str, Any]:
    def spelled(key: str, value: Any) -> Any:
        if isinstance(value, dict):
            return with_file_keys(value)
        if key in ("timeout", "budget") and isinstance(value, (int, float)):
            return f"{round(value * 1e6)}us"
        return "..".join(map(str, value)) if key in ("clues", "rating") and isinstance(value, tuple) else value

    return {key.replace("_", "-"): spelled(key, value) for key, value in settings.items() if value is not None}
