"""Sorting, grouping and numbering flat arrays, for every analysis."""

import numpy as np


def sorted_rows(*columns: np.ndarray) -> list[np.ndarray]:
    """The columns, with their rows sorted by the first column, then the second, and so on.

    Rows that fit in 63 bits are packed into one number each, which sorts about 20 times as fast.
    """
    if not len(columns[0]):
        return list(columns)
    lows = [int(column.min()) for column in columns]
    widths = [(int(column.max()) - low).bit_length() for column, low in zip(columns, lows, strict=True)]
    if sum(widths) > 63:
        order = np.lexsort(columns[::-1])
        return [column[order] for column in columns]
    packed = np.zeros(len(columns[0]), np.int64)
    for column, low, width in zip(columns, lows, widths, strict=True):
        packed <<= width
        packed += column
        packed -= low
    packed.sort()
    unpacked = []
    for column, low, width in zip(columns[::-1], lows[::-1], widths[::-1], strict=True):
        values = np.empty_like(column)
        np.bitwise_and(packed, (1 << width) - 1, out=values, casting="unsafe")
        values += low
        packed >>= width
        unpacked.append(values)
    return unpacked[::-1]


def run_starts(*keys: np.ndarray) -> np.ndarray:
    """Marks the first row of each run of equal keys."""
    starts = np.zeros(len(keys[0]), bool)
    starts[:1] = True
    for key in keys:
        starts[1:] |= key[1:] != key[:-1]
    return starts


def distinct(keys: np.ndarray) -> np.ndarray:
    """`np.unique` of whole numbers. Sorting is several times as fast as its hashing."""
    keys = np.sort(keys)
    return keys[run_starts(keys)]


def steps_within(sizes: np.ndarray) -> np.ndarray:
    """0, 1, 2, ... through each of a series of runs of these sizes."""
    return np.arange(sizes.sum()) - np.repeat(sizes.cumsum() - sizes, sizes)


def ranks_within(owner: np.ndarray, score: np.ndarray) -> np.ndarray:
    """Each row's rank, from 0 for the highest score, among the rows of its owner."""
    order = np.argsort(-score, kind="stable")
    order = order[np.argsort(owner[order], kind="stable")]
    rank = np.empty(len(order), np.int64)
    rank[order] = steps_within(np.bincount(owner))
    return rank


def batch_cuts(work_so_far: np.ndarray, size: int) -> np.ndarray:
    """Where to split rows into batches of about `size`, given a running total of their work."""
    return np.flatnonzero(np.diff(work_so_far // size)) + 1


def numbered_by_size(group: np.ndarray) -> np.ndarray:
    """Each row's group, renumbered from 1 for the largest; 0 for a row that is alone in its group."""
    sizes = np.bincount(group)
    numbers = np.empty(len(sizes), np.int32)
    numbers[np.argsort(-sizes, kind="stable")] = np.arange(1, len(sizes) + 1)
    return np.where(sizes > 1, numbers, 0)[group]


def linked_sets(first: np.ndarray, second: np.ndarray, count: int) -> np.ndarray:
    """For each of `count` items, the lowest item that a chain of links joins it to."""
    # SciPy has this, but loading it would add a tenth to the command's time.
    lowest = np.arange(count)
    while (lowest[first] != lowest[second]).any():
        a, b = lowest[first], lowest[second]
        np.minimum.at(lowest, np.maximum(a, b), np.minimum(a, b))
        while (lowest[lowest] != lowest).any():
            lowest = lowest[lowest]
    return lowest
