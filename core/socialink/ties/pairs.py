"""Scored pairs as flat arrays: selecting, finding and ranking them."""

from itertools import pairwise, starmap

import numpy as np
import pandas as pd

from socialink.arrays import sorted_rows
from socialink.progress import SILENT, Progress
from socialink.ties.result import Ties

# Arrays of equal length with one entry per pair; `a` and `b` (int32) are always there.
Pairs = dict[str, np.ndarray]

_BAND = 200_000


def take(pairs: Pairs, rows: np.ndarray) -> Pairs:
    return {name: values[rows] for name, values in pairs.items()}


def join(batches: list[Pairs]) -> Pairs:
    """The batches end to end. They are emptied column by column, to spare memory."""
    return {name: np.concatenate([batch.pop(name) for batch in batches]) for name in list(batches[0])}


def keys_of(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    """One number per pair, whichever student comes first."""
    return np.minimum(a, b).astype(np.int64) << 32 | np.maximum(a, b)


def ends_of(keys: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    return (keys >> 32).astype(np.int32), (keys & 0xFFFFFFFF).astype(np.int32)


def look_up(known: np.ndarray, values: np.ndarray, keys: np.ndarray) -> np.ndarray:
    """The value of each key among the sorted `known` keys, or 0."""
    at = np.searchsorted(known, keys)
    return np.append(values, 0)[np.where(np.append(known, -1)[at] == keys, at, -1)]


def ranking(pairs: Pairs, *scores: str) -> np.ndarray:
    """Rows from the highest first score down. Equals go by the later scores, then by the students' ids."""
    order = np.argsort(-pairs[scores[0]])
    # The places in `order` that may be wrong, and a number for the run of equals that each is in.
    unsettled, run = np.arange(len(order)), np.zeros(len(order), np.int64)
    for score, decider in pairwise([*scores, ""]):
        values = pairs[score][order[unsettled]]
        opens = np.ones(len(values) + 1, bool)
        opens[1:-1] = (values[1:] != values[:-1]) | (run[1:] != run[:-1])
        tied = np.flatnonzero(~(opens[:-1] & opens[1:]))
        unsettled, run = unsettled[tied], opens[tied].cumsum()
        rows = order[unsettled]
        key = -pairs[decider][rows] if decider else keys_of(pairs["a"][rows], pairs["b"][rows])
        by_key = np.argsort(key)
        order[unsettled] = rows[by_key[sorted_rows(run[by_key], np.arange(len(rows)))[1]]]
    return order


def ranked(pairs: Pairs, *scores: str, progress: Progress = SILENT) -> Pairs:
    """All of `pairs` in the order of `ranking`. Bands of the first score are sorted on all cores."""
    score = pairs[scores[0]]
    sample = np.sort(score[:: _BAND // 100])
    cuts = np.unique(sample[100 :: max(100, len(sample) // 200 + 1)])

    def band_of(first: int) -> np.ndarray:
        return (len(cuts) - np.searchsorted(cuts, score[first : first + _BAND])).astype(np.uint8)

    band = np.concatenate(progress.map("Ranking pairs", band_of, range(0, len(score) + 1, _BAND)))
    by_band = np.argsort(band, kind="stable")
    result = {name: np.empty_like(values) for name, values in pairs.items()}

    def fill(rows: slice) -> None:
        part = take(pairs, by_band[rows])
        for name, values in take(part, ranking(part, *scores)).items():
            result[name][rows] = values

    edges = np.searchsorted(band[by_band], np.arange(len(cuts) + 2, dtype=np.uint8))
    progress.map("Ranking pairs", fill, starmap(slice, pairwise(edges)))
    return result


def as_ties(method: str, students: pd.Index, pairs: Pairs, *columns: str) -> Ties:
    """Ranked pairs as a result with `strength`, `meetings` and the method's own `columns`."""
    ends = {f"student_{end}": pd.Categorical.from_codes(pairs[end], students, validate=False) for end in "ab"}
    values = {name: pairs[name] for name in ("strength", "meetings", *columns)}
    return Ties(method, students, pd.DataFrame(ends | values, copy=False))
