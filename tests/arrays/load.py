"""Holds what numpy and pyarrow read of dokubench's files to `truth.csv`, which has three copies of each puzzle."""

import csv
import json
from pathlib import Path

import numpy as np
import pyarrow.parquet as pq

rows = list(csv.DictReader(Path("truth.csv").read_text().splitlines()))
x, y = (np.array([[int(c) for c in row[key].replace(".", "0")] for row in rows]) for key in ["puzzle", "solution"])

archive = np.load("ours.npz")
for array, truth in [(np.load("ours.npy"), x), (archive["puzzles"], x), (archive["solutions"], y)]:
    assert array.dtype == np.uint8 and np.array_equal(array, truth.reshape(-1, 9, 9))

count = len(rows)
for name, truth in [("inputs", x + 1), ("labels", y + 1)]:
    assert np.array_equal(np.load(f"hrm/all__{name}.npy", mmap_mode="r"), truth)
for name, truth in [("puzzle_indices", range(count + 1)), ("group_indices", range(0, count + 1, 3)), ("puzzle_identifiers", [0] * count)]:
    array = np.load(f"hrm/all__{name}.npy")
    assert array.dtype == np.int32 and array.tolist() == list(truth)
about = json.loads(Path("hrm/dataset.json").read_text())
assert (about["vocab_size"], about["seq_len"], about["total_groups"], about["sets"]) == (11, 81, count // 3, ["all"])

expected = [{**row, "rating": float(row["rating"])} for row in rows]
assert pq.read_table("ours.parquet").to_pylist() == expected
assert [json.loads(line) for line in Path("ours.jsonl").read_text().splitlines()] == expected
