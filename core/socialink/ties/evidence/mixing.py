"""Learning, place by place, how much each explanation of a visit counts."""

import numpy as np

# A place with fewer sampled visits than this takes the whole campus's shares.
_OWN_SHARES_FROM = 200
_PULL_TO_CAMPUS = 30
_SETTLED = 1e-3


def best_shares(likelihoods: np.ndarray, pull: np.ndarray) -> np.ndarray:
    """The shares w, summing to 1, that maximise Σ ln(w · likelihoods) + Σ pull · ln w.

    Newton's method, because EM crawls when two explanations are nearly alike.
    """
    shares = np.full(len(pull), 1 / len(pull))
    for _ in range(12):
        ratio = likelihoods / (shares @ likelihoods + 1e-30)
        slope = ratio.sum(axis=1) + pull / shares - likelihoods.shape[1] - pull.sum()
        bend = ratio @ ratio.T + np.diag((pull + np.maximum(-slope, 0) * shares) / shares**2)
        step = np.maximum(np.linalg.solve(bend, slope), -0.75 * shares)
        shares = (shares + step) / (shares + step).sum()
        if np.abs(step).max() < _SETTLED:
            break
    return shares


def shares_by_place(likelihoods: np.ndarray, place: np.ndarray, places: int) -> np.ndarray:
    """Explanations × places, from the `likelihoods` (explanations × visits) of visits to `place`."""
    order = np.argsort(place, kind="stable")
    likelihoods = likelihoods[:, order].astype(np.float64)
    campus = best_shares(likelihoods, np.full(len(likelihoods), 0.1))
    shares = np.tile(campus[:, None], places).astype(np.float32)
    start = np.append(0, np.bincount(place).cumsum())
    for busy in np.flatnonzero(np.diff(start) >= _OWN_SHARES_FROM):
        own = likelihoods[:, start[busy] : start[busy + 1]]
        shares[:, busy] = best_shares(own, _PULL_TO_CAMPUS * campus + 0.01)
    return shares
