"""Saves the puzzles of `truth.csv` as numpy, pyarrow and zipfile write them, under `read/` and `refuse/`.

A name under `read/` says whether it holds solutions. One under `refuse/` has the words of its error.
"""

import csv
import gzip
import io
import itertools
import zipfile
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

rows = list(csv.DictReader(Path("truth.csv").read_text().splitlines()))
texts = {key: [row[key] for row in rows] for key in ["puzzle", "solution"]}
x, y = (np.array([[int(c) for c in t.replace(".", "0")] for t in column]) for column in texts.values())
for folder in ["read", "refuse", "read/solved-hrm"]:
    Path(folder).mkdir()


def one_hot(grids, classes):
    return np.eye(classes, dtype="f4")[grids]


def npy(array):
    out = io.BytesIO()
    np.save(out, array)
    return out.getvalue()


cube = one_hot(x, 10)[..., 1:].reshape(-1, 9, 9, 9)
layouts = {"flat": x, "square": x.reshape(-1, 9, 9), "cube": cube}
for (name, array), dtype, order in itertools.product(layouts.items(), ["u1", ">i2", "<i8", "<f2", ">f8"], "CF"):
    np.save(f"read/{name}-{dtype[-2:]}-{order}.npy", np.asarray(array.astype(dtype), order=order))
for name, array in {
    "channel": x.reshape(-1, 1, 9, 9),
    "bool": cube.astype(bool),
    "classes-first": cube.transpose(0, 3, 1, 2).copy(),
    "flat-cube": cube.reshape(-1, 729),
    "blank-class": one_hot(x, 10),
    "token-classes": one_hot(x + 1, 11),
    "tokens": x + 1,
    "minus-one": np.where(x == 0, -1, x),
    "from-zero": x - 1,
    "nan": np.where(x == 0, np.nan, x),
    "strings": np.array(texts["puzzle"]),
    "bytes": np.array(texts["puzzle"], dtype="S"),
}.items():
    np.save(f"read/{name}.npy", array)
Path("read/packed.npy.gz").write_bytes(gzip.compress(npy(x)))
np.savez("read/solved-unnamed.npz", x, y)
np.savez("read/solved-answers-first.npz", answers=y - 1, quizzes=x, ids=np.arange(len(x)))
np.savez_compressed("read/solved-halves.npz", x_1=x[:20], y_1=y[:20], x_2=x[20:], y_2=y[20:])
np.savez("read/solved-logits.npz", logits=np.random.default_rng(1).normal(size=(len(x), 81, 11)), inputs=x + 1, labels=y + 1)
for name, array in {"inputs": x + 1, "labels": y + 1, "puzzle_indices": np.arange(len(x) + 1), "puzzle_identifiers": 0 * x[:, 0]}.items():
    np.save(f"read/solved-hrm/all__{name}.npy", array)
Path("read/solved-hrm/dataset.json").write_text('{"pad_id": 0, "vocab_size": 11, "sets": ["all"]}')

tables = {
    "strings": pa.table({"id": range(len(x)), "answer": texts["solution"], "question": texts["puzzle"]}),
    "lists": pa.table({"puzzle": x.tolist(), "solution": y.reshape(-1, 9, 9).astype(float).tolist()}),
    "tokens": pa.table({"inputs": (x + 1).tolist(), "labels": (y + 1).tolist()}),
    "chat": pa.table({"prompt": [[{"role": "user", "content": f"Solve this Sudoku: {t}"}] for t in texts["puzzle"]], "ground_truth": texts["solution"]}),
}
for (name, table), codec, version in itertools.product(tables.items(), ["none", "snappy", "gzip", "zstd"], ["1.0", "2.0"]):
    options = {"compression": codec, "data_page_version": version, "use_dictionary": version == "1.0"}
    pq.write_table(table, f"read/solved-{name}-{codec}-{version}.parquet", row_group_size=17, **options)

with zipfile.ZipFile("read/solved-kaggle.zip", "w", zipfile.ZIP_DEFLATED) as archive:
    archive.write("truth.csv", "sudoku.csv")
    archive.writestr("__MACOSX/._sudoku.csv", b"\0\5")
with zipfile.ZipFile("read/tdoku.zip", "w") as archive:
    archive.writestr("data/", "")
    archive.writestr("data/puzzles10", "# A comment\n" + "\n".join(texts["puzzle"][20:]))
    archive.writestr("data/puzzles9", "\n".join(texts["puzzle"][:20]))
with zipfile.ZipFile("read/solved-nested.zip", "w", zipfile.ZIP_DEFLATED) as archive:
    archive.write("read/solved-unnamed.npz", "inner.npz")

whole = Path("read/solved-kaggle.zip").read_bytes()
Path("refuse/truncated or damaged").write_bytes(whole[:-30])
Path("refuse/header promises").write_bytes(npy(x)[:-1])
Path("refuse/promises more").write_bytes(gzip.compress(npy(x)[:-1]))
Path("refuse/more data follows").write_bytes(npy(x) * 2)
Path("refuse/pickled").write_bytes(npy(np.array(texts["puzzle"], dtype=object)))
Path("refuse/no digit of a 9x9").write_bytes(npy(x / 9 - 0.5))
Path("refuse/holds no grids").write_bytes(npy(x[:, :80]))
Path("refuse/for several digits").write_bytes(npy(np.maximum(cube, cube[..., ::-1])))
Path("refuse/Parquet file cannot be read").write_bytes(Path("read/solved-lists-zstd-1.0.parquet").read_bytes()[:-9])
pq.write_table(tables["strings"], "refuse/snappy, gzip or zstd", compression="brotli")
with open("refuse/has 40 grids, but", "wb") as out:
    np.savez(out, puzzles=x, solutions=y[1:])
with zipfile.ZipFile("refuse/spreadsheet", "w") as archive:
    archive.writestr("[Content_Types].xml", "")
with zipfile.ZipFile("refuse/unpack it first", "w", zipfile.ZIP_BZIP2) as archive:
    archive.write("truth.csv")
