"""Frequent sets: the sets of columns that many rows share."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numba import njit
from numba.extending import intrinsic
from scipy.sparse import csr_array

from socialink.errors import InputError
from socialink.progress import SILENT, Progress

MAX_SETS = 2_000_000
_CELLS_PER_CHUNK, _MOST_CHUNKS = 40_000, 64

# The columns of a tree of sets. A set is its parent plus one item; row 0 is the empty set.
PARENT, ITEM, COUNT, SIZE, FIRST_CHILD, LAST_CHILD = range(6)


class TooMany(InputError):
    """The thresholds give more sets or rules than the limit."""


def least_count(share: float, total: int) -> int:
    """The smallest count, of at least 1, that is `share` of `total` or more.

    The product can land just above a whole number (0.07 × 100 does), so the quotient decides.
    """
    count = max(1, math.floor(share * total))
    return count if count / max(total, 1) >= share else count + 1


def both_ways(matrix: csr_array) -> tuple[np.ndarray, ...]:
    """The starts and indices of a sparse matrix by row, then by column, for kernels.

    They are unsigned, so that a kernel need not test for negative indices.
    """
    by_column = matrix.tocsc()
    by_row = by_column.tocsr()
    return tuple(
        part.astype(np.uint32) for each in (by_row, by_column) for part in (each.indptr, each.indices)
    )


@dataclass(frozen=True, eq=False)
class FrequentSets:
    """A prefix tree of sets. Items are numbered from the rarest; `columns` maps them back to the matrix."""

    nodes: np.ndarray
    columns: np.ndarray

    def __len__(self) -> int:
        return len(self.nodes) - 1

    @property
    def rows(self) -> int:
        return int(self.nodes[0, COUNT])

    @cached_property
    def tree(self) -> np.ndarray:
        """`nodes` with the span of each set's children, which lie together in order of item."""
        tree = np.zeros((len(self.nodes), 6), np.int32)
        tree[:, :FIRST_CHILD] = self.nodes
        parents = self.nodes[:, PARENT]
        firsts = np.flatnonzero(np.diff(parents)) + 1
        tree[parents[firsts], FIRST_CHILD] = firsts
        tree[parents[firsts], LAST_CHILD] = np.append(firsts[1:], len(parents)) - 1
        return tree

    def members(self, sets: np.ndarray, names: Sequence[Any] | np.ndarray) -> np.ndarray:
        """For each of `sets` (rows of `nodes`), a tuple of its columns' `names`, in column order."""
        distinct, positions = np.unique(sets, return_inverse=True)
        labels, sizes = np.asarray(names, object), self.nodes[distinct, SIZE]
        tuples = np.empty(len(distinct), object)
        for size in np.unique(sizes):
            chosen = distinct[sizes == size]
            columns = np.empty((len(chosen), size), np.int64)
            for position in range(size):
                columns[:, position] = self.columns[self.nodes[chosen, ITEM]]
                chosen = self.nodes[chosen, PARENT]
            columns.sort(axis=1)
            tuples[sizes == size] = np.fromiter(zip(*labels[columns.T], strict=True), object, len(columns))
        return tuples[positions]

    def counts(self, names: Sequence[Any] | np.ndarray) -> dict[tuple, int]:
        """Every set, as a tuple of `names`, with the number of rows that hold it."""
        sets = self.members(np.arange(1, len(self.nodes)), names)
        return dict(zip(sets, self.nodes[1:, COUNT].tolist(), strict=True))


@intrinsic
def _set_bits(_context: Any, word: Any) -> Any:
    return word(word), lambda _, builder, __, arguments: builder.ctpop(arguments[0])


@njit(nogil=True, cache=True)
def _grow(
    firsts: np.ndarray,
    cells: tuple[np.ndarray, ...],
    least: int,
    max_size: int,
    too_long: int,
    out: np.ndarray,
) -> int:
    """Fill `out` with the sets of two or more whose rarest item is in `firsts`; -1 if they do not fit.

    A parent is a row of `out`, or -1 - item for a single item.
    """
    row_starts, row_items, item_starts, item_rows = cells
    item_count = len(item_starts) - 1
    tally = np.zeros(item_count, np.uint32)
    slot = np.zeros(item_count, np.uint32)
    start, width, cursor = np.zeros(64, np.int64), np.zeros(64, np.int64), np.zeros(64, np.int64)
    one = np.uint64(1)
    found = 0
    for first in firsts:
        # Only the rows that hold the first item matter, which keeps the bit sets short on sparse data.
        rows = item_rows[item_starts[first] : item_starts[first + 1]]
        for row in rows:
            at = row_starts[row + one] - one
            while row_items[at] != first:
                tally[row_items[at]] += 1
                at -= one
        depth, start[0], cursor[0] = 0, found, 0
        for item in range(first + 1, item_count):
            slot[item] = 0
            if tally[item] >= least:
                if found == len(out):
                    return -1
                out[found, PARENT], out[found, ITEM] = -1 - np.int64(first), item
                out[found, COUNT], out[found, SIZE] = tally[item], 2
                found += 1
                slot[item] = found - start[0]
            tally[item] = 0
        width[0] = found - start[0]
        if width[0] < 2 or max_size == 2:
            continue

        # Slot 0 takes the bits of rare items, to spare a branch.
        words = (len(rows) + 63) // 64
        bits = np.empty((min(max_size, too_long, width[0] + 1) - 1, width[0] + 1, words), np.uint64)
        word = np.zeros(width[0] + 1, np.uint64)
        for position in range(len(rows)):
            bit = one << np.uint64(position & 63)
            at = row_starts[rows[position] + one] - one
            while row_items[at] != first:
                word[slot[row_items[at]]] |= bit
                at -= one
            if position & 63 == 63 or position == len(rows) - 1:
                for sibling in range(width[0]):
                    bits[0, sibling, position >> 6] = word[sibling + 1]
                    word[sibling + 1] = 0

        while depth >= 0:
            chosen = cursor[depth]
            if chosen >= width[depth] - 1 or depth + 2 == max_size:
                depth -= 1
                continue
            cursor[depth] += 1
            start[depth + 1] = found
            left = bits[depth, chosen]
            for sibling in range(chosen + 1, width[depth]):
                right, both = bits[depth, sibling], bits[depth + 1, found - start[depth + 1]]
                count = np.uint64(0)
                for index in range(words):
                    shared = left[index] & right[index]
                    both[index] = shared
                    count += _set_bits(shared)  # type: ignore[call-arg]
                if count >= least:
                    if found == len(out) or depth + 3 == too_long:
                        return -1
                    out[found, PARENT] = start[depth] + chosen
                    out[found, ITEM] = out[start[depth] + sibling, ITEM]
                    out[found, COUNT], out[found, SIZE] = count, depth + 3
                    found += 1
            depth += 1
            width[depth], cursor[depth] = found - start[depth], 0
    return found


def frequent_sets(
    matrix: csr_array | np.ndarray,
    min_support: float,
    max_size: int | None = None,
    limit: int = MAX_SETS,
    progress: Progress = SILENT,
) -> FrequentSets:
    """Find every set of columns that are all non-zero in at least `min_support` (0 to 1) of the rows.

    The answer is Apriori's (Agrawal and Srikant 1994). The search is Eclat's (Zaki 2000): depth first,
    intersecting bit sets of rows. Raises `TooMany` as soon as there are more than `limit` sets,
    which is `MAX_SETS` at most.
    """
    if not 0 <= min_support <= 1:
        raise InputError(f"The minimum support must be from 0 to 1, not {min_support}.")
    if max_size is not None and max_size < 1:
        raise InputError(f"The largest set must have at least 1 item, not {max_size}.")
    limit = min(limit, MAX_SETS)
    by_item = csr_array(matrix, dtype=bool).tocsc()
    by_item.sum_duplicates()
    by_item.eliminate_zeros()
    least = least_count(min_support, by_item.shape[0])
    totals = np.diff(by_item.indptr)
    columns = np.flatnonzero(totals >= least)
    columns = columns[np.argsort(totals[columns], kind="stable")]
    by_item = by_item[:, columns]
    cells = both_ways(by_item)
    top = np.zeros((len(columns) + 1, 4), np.int32)
    top[0] = -1, -1, by_item.shape[0], 0
    top[1:, ITEM], top[1:, COUNT], top[1:, SIZE] = np.arange(len(columns)), totals[columns], 1

    too_many = TooMany(f"There are more than {limit:,} frequent sets. Raise the minimum support.")
    # A set this long has more subsets than the limit, and all of them are frequent.
    too_long = max(3, (limit + 1).bit_length())
    found = [len(columns)]
    chunks = 0 if max_size == 1 else min(by_item.nnz // _CELLS_PER_CHUNK + 1, _MOST_CHUNKS)

    def grow(chunk: int) -> np.ndarray:
        out = np.empty((max(limit - sum(found), 0), 4), np.int32)
        firsts = np.arange(chunk, len(columns), chunks, dtype=np.uint32)
        count = _grow(firsts, cells, least, max_size or too_long, too_long, out)
        if count < 0:
            raise too_many
        found.append(count)
        return out[:count].copy()

    parts, offset = progress.map("Finding frequent sets", grow, range(chunks)), len(top)
    if sum(found) > limit:
        raise too_many
    for part in parts:
        part[:, PARENT] = np.where(part[:, PARENT] < 0, -part[:, PARENT], part[:, PARENT] + offset)
        offset += len(part)
    return FrequentSets(np.concatenate([top, *parts]), columns)
