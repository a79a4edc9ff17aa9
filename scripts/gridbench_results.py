"""Loads a table of a gridbench results file as a pandas DataFrame.

    from gridbench_results import load
    runs = load("rooms.h5")
    runs[runs.algorithm == "astar"].expanded.mean()

h5py alone gives indices for problems and algorithms, numbers for statuses, bytes for text and -1
for a missing count. This file stands alone: copy it beside your notebook.
"""

import os
import warnings
from typing import Union

import h5py
import numpy
import pandas

FORMAT_VERSION = 1

# A file of the first release lacks these, and so has none of their rows.
LATER_TABLES = {
    "counters": "name summary fold better",
    "functions": "problem variant query map family algorithm repetition function name instructions",
    "solutions": "problem variant query map family algorithm repetition "
    "solution check cost optimal_cost bound expanded time_ns",
}

Path = Union[str, "os.PathLike[str]"]


def load(path: Path, table: str = "runs") -> pandas.DataFrame:
    """The columns are those of `gridbench export --table TABLE`."""
    with h5py.File(path, "r") as file:
        _check(file, path)
        if table == "provenance":
            return pandas.DataFrame([_provenance(file)])
        tables = [name for name in file if name != "experiment"]
        if table in LATER_TABLES and table not in tables:
            return pandas.DataFrame(columns=LATER_TABLES[table].split())
        if table not in tables:
            raise ValueError(f"no table '{table}'; use one of: {', '.join(tables)}, provenance")
        frame = _decode(file[table])
        if "problem" in frame:
            problems = _decode(file["problems"]).iloc[frame["problem"]]
            frame["problem"] = problems["name"].to_numpy()
            for name in ["family", "map", "variant"]:
                frame.insert(frame.columns.get_loc("problem") + 1, name, problems[name].to_numpy())
        if "algorithm" in frame:
            labels = _decode(file["algorithms"])["label"].to_numpy()
            frame["algorithm"] = labels[frame["algorithm"]]
    return frame.drop(columns="published_decimals", errors="ignore")


def _check(file: h5py.File, path: Path) -> None:
    version = file.attrs.get("format_version")
    if version is None:
        raise ValueError(f"{path} is not a gridbench results file")
    if version > FORMAT_VERSION:
        raise ValueError(f"{path} has format version {version}; get a newer loader")
    shards = file["shards"][:]
    if file.attrs["partial"] or (len(shards) == 1 and shards[0]["count"] > 1):
        warnings.warn(f"{path} is partial: it has only some of its experiment's rows", stacklevel=3)


def _provenance(file: h5py.File) -> dict[str, object]:
    values = {
        name: value.decode(errors="replace") if isinstance(value, bytes) else value
        for name, value in file.attrs.items()
    }
    return values | {"fingerprint": f"{values['fingerprint']:016x}"}


def _decode(dataset: h5py.Dataset) -> pandas.DataFrame:
    rows = dataset[:]
    columns = {}
    for name in dataset.dtype.names:
        values = rows[name]
        members = h5py.check_enum_dtype(dataset.dtype[name])
        if members:
            names = {number: member for member, number in members.items()}
            columns[name] = pandas.Series(values).map(names).to_numpy(dtype=object)
        elif values.dtype.kind == "S":
            texts = [text.decode(errors="replace") for text in values]
            columns[name] = numpy.array(texts, dtype=object)
        elif name.endswith("hash"):
            columns[name] = numpy.array([f"{value:016x}" for value in values], dtype=object)
        elif values.dtype.kind == "i" and (values == -1).any():
            columns[name] = numpy.where(values == -1, numpy.nan, values)
        else:
            columns[name] = values
    return pandas.DataFrame(columns)
