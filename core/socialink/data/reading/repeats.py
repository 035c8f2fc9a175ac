"""Finding rows that were exported more than once."""

import numpy as np
import pandas as pd

from socialink.data.reading.scan import MIX, cache_sized
from socialink.data.tables import PERSON_COLUMNS


def _bits(column: pd.Series) -> np.ndarray:
    if isinstance(column.dtype, pd.CategoricalDtype):
        return column.cat.codes.to_numpy()
    values = column.to_numpy()
    return (
        np.where(np.isnan(values), np.nan, values + 0.0).view(np.int64)
        if values.dtype.kind == "f"
        else values
    )


def _keys(frame: pd.DataFrame) -> np.ndarray:
    """A hash of who, when and where."""
    columns = [_bits(frame[name]) for name in ("time", *PERSON_COLUMNS, "device", "place") if name in frame]
    keys = np.zeros(len(frame), np.uint64)
    for rows in cache_sized(len(frame)):
        key = keys[rows]
        for column in columns:
            key += column[rows].astype(np.uint64)
            key *= MIX
            key ^= key >> np.uint64(32)
    return keys


def repeated_rows(
    frame: pd.DataFrame, file: np.ndarray, others: np.ndarray | None = None, among: np.ndarray | None = None
) -> np.ndarray:
    """Which rows to leave out so that none counts twice, of all rows or of those flagged in `among`.

    Within a file, a row repeats another if `others`, a fingerprint of the cells that have no role, is equal
    too: two purchases in one minute differ in their serial numbers. Between files, serial numbers mean
    nothing, so a row is kept as often as the file that has it most often.
    """
    repeated = np.zeros(len(frame), bool)
    key = _keys(frame)
    ordered = np.sort(key)
    twice = ordered[1:][ordered[1:] == ordered[:-1]]
    del ordered
    if not len(twice):
        return repeated
    # A table of flags on the keys' low bits finds the few candidates without a search.
    flags = np.zeros(1 << min(len(twice).bit_length() + 8, 26), bool)
    flags[twice.view(np.int64) & (len(flags) - 1)] = True
    key &= np.uint64(len(flags) - 1)
    rows = np.flatnonzero(flags.take(key.view(np.int64)))
    rows = rows if among is None else rows[among[rows]]
    candidates = pd.DataFrame({name: _bits(frame[name].take(rows)) for name in frame})
    same = candidates.groupby(list(candidates), sort=False).ngroup().to_numpy()
    copies = pd.DataFrame({"row": same, "file": file[rows]}, index=rows)
    if others is not None:
        within = copies.assign(others=others[rows]).duplicated().to_numpy()
        repeated[rows[within]] = True
        copies = copies[~within]
    nth = copies.groupby(["row", "file"], sort=False).cumcount()
    repeated[copies.index[copies[["row"]].assign(nth=nth).duplicated()]] = True
    return repeated
