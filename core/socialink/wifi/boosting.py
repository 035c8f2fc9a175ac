"""AdaBoost over logistic units."""

from dataclasses import dataclass

import numpy as np

ROUNDS = 20
# Each unit adds this share of its log-odds, so that no single one decides.
_RATE = 0.3
_RIDGE = 1.0


@dataclass(frozen=True, eq=False)
class Boosted:
    """Log-odds of being close. Row t of `stages` has a weight for each feature and a bias, after t rounds."""

    stages: np.ndarray

    @property
    def weights(self) -> np.ndarray:
        return self.stages[-1, :-1]

    def log_odds(self, features: np.ndarray) -> np.ndarray:
        return features @ self.weights + self.stages[-1, -1]

    def losses(self, features: np.ndarray, close: np.ndarray) -> np.ndarray:
        """Each pair's cross-entropy after each round, by pair and round."""
        log_odds = features @ self.stages[:, :-1].T + self.stages[:, -1]
        return np.logaddexp(0, np.where(close[:, None], -log_odds, log_odds))


def _logistic_unit(inputs: np.ndarray, close: np.ndarray, emphasis: np.ndarray) -> np.ndarray:
    """Weighted logistic regression by Newton's method. `inputs` has a row for each feature."""
    unit, ridge = np.zeros(len(inputs)), _RIDGE * np.eye(len(inputs))
    for _ in range(25):
        chance = 0.5 + 0.5 * np.tanh(0.5 * (unit @ inputs))
        slope = inputs @ (emphasis * (chance - close)) + _RIDGE * unit
        step = np.linalg.solve((inputs * (emphasis * chance * (1 - chance))) @ inputs.T + ridge, slope)
        unit -= step
        if np.abs(step).max() < 1e-3:
            break
    return unit


def _rounds(inputs: np.ndarray, close: np.ndarray) -> np.ndarray:
    sign = np.where(close, 1.0, -1.0)
    stages = np.zeros((ROUNDS + 1, len(inputs)))
    for done in range(ROUNDS):
        # 2 / (1 + exp(margin)) in place of exp(−margin): bounded, so one wrong label cannot take over.
        emphasis = 1 - np.tanh(0.5 * sign * (stages[done] @ inputs))
        stages[done + 1] = stages[done] + _RATE * _logistic_unit(inputs, close, emphasis)
    return stages


def boost(features: np.ndarray, close: np.ndarray) -> Boosted:
    """Fit real AdaBoost: each round adds a logistic unit, fitted with more weight on the doubtful pairs.

    The units' log-odds add up, so the model is one weight for each feature. More time together must never
    make a pair less close: a feature whose weight comes out negative is dropped, and the rest fitted again.
    """
    centre, scale = features.mean(axis=0), features.std(axis=0)
    used = np.flatnonzero(scale > 1e-12)
    while True:
        inputs = np.vstack([((features[:, used] - centre[used]) / scale[used]).T, np.ones(len(features))])
        fitted = _rounds(inputs, close)
        if (fitted[-1, :-1] >= 0).all():
            break
        used = np.delete(used, fitted[-1, :-1].argmin())
    stages = np.zeros((ROUNDS + 1, features.shape[1] + 1))
    stages[:, used] = fitted[:, :-1] / scale[used]
    stages[:, -1] = fitted[:, -1] - stages[:, :-1] @ centre
    return Boosted(stages)
