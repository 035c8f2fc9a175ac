"""Finding and ranking pairs in flat arrays."""

import numpy as np


def keys_of(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    """One number per pair, whichever student comes first."""
    return np.minimum(a, b).astype(np.int64) << 32 | np.maximum(a, b)


def ends_of(keys: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    return (keys >> 32).astype(np.int32), (keys & 0xFFFFFFFF).astype(np.int32)


def look_up(known: np.ndarray, values: np.ndarray, keys: np.ndarray) -> np.ndarray:
    """The value of each key among the sorted `known` keys, or 0."""
    at = np.searchsorted(known, keys)
    return np.append(values, 0)[np.where(np.append(known, -1)[at] == keys, at, -1)]


def ranks_within(owner: np.ndarray, score: np.ndarray) -> np.ndarray:
    """Each row's rank, from 0 for the highest score, among the rows of its owner."""
    order = np.argsort(-score, kind="stable")
    order = order[np.argsort(owner[order], kind="stable")]
    sizes = np.bincount(owner)
    rank = np.empty(len(order), np.int64)
    rank[order] = np.arange(len(order)) - np.repeat(sizes.cumsum() - sizes, sizes)
    return rank
