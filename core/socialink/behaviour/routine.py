"""Orderliness: how well a student's past half-hours foretell the next ones."""

import numba
import numpy as np

SYMBOLS = 48
# Bounding how far back and how long a match may be keeps the work in step with the number of records.
WINDOW = 256
LONGEST = 16
FEWEST = 20


@numba.njit(nogil=True, cache=True)
def entropy_rates(symbols: np.ndarray, bounds: np.ndarray) -> np.ndarray:
    """The Lempel–Ziv estimate, in bits a symbol, for each run `symbols[bounds[i]:bounds[i + 1]]`.

    It is Σ log₂(symbols looked back on + 1) ÷ Σ (length of the shortest piece not seen among them), over
    all positions. A run of fewer than `FEWEST` symbols gets NaN.
    """
    rates = np.full(len(bounds) - 1, np.nan)
    logs = np.log2(np.arange(1.0, WINDOW + 2))
    for run in range(len(rates)):
        sequence = symbols[bounds[run] : bounds[run + 1]]
        if len(sequence) < FEWEST:
            continue
        latest = np.full(SYMBOLS, -1)
        previous = np.empty(len(sequence), np.int64)
        bits, lengths = 0.0, 0
        for at in range(len(sequence)):
            earlier = previous[at] = latest[sequence[at]]
            latest[sequence[at]] = at
            longest, most = 0, min(LONGEST, len(sequence) - at)
            while earlier >= max(0, at - WINDOW) and longest < most:
                length = 1
                while (
                    length < min(most, at - earlier) and sequence[earlier + length] == sequence[at + length]
                ):
                    length += 1
                longest = max(longest, length)
                earlier = previous[earlier]
            bits += logs[min(at, WINDOW)]
            lengths += longest + 1
        rates[run] = bits / lengths
    return rates
