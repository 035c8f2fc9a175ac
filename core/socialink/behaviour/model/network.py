"""A neural network with one hidden layer, a direct path around it, and a penalty that drops idle inputs.

The direct path makes it at least a linear model, which is most of what a few hundred students can support.
"""

import numpy as np
from scipy.optimize import minimize
from scipy.special import softmax

from socialink.progress import Progress

HIDDEN = 16
# Each is divided by √rows, the scale of a chance correlation.
PENALTIES = (0.01, 0.04, 0.12, 0.3, 0.7, 1.5)
_STEPS = 30
_SMOOTHING = 1e-4


def _layers(weights: np.ndarray, columns: int, outputs: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Views of the flat weights: input to hidden and output, the biases of both, and hidden to output."""
    units = HIDDEN + outputs
    first, second = columns * units, (columns + 1) * units
    return (
        weights[:first].reshape(columns, units),
        weights[first:second],
        weights[second:].reshape(HIDDEN, -1),
    )


def _forward(weights: np.ndarray, inputs: np.ndarray, outputs: int) -> tuple[np.ndarray, np.ndarray]:
    """Hidden activations and output scores, unit × row."""
    incoming, biases, outgoing = _layers(weights.astype(inputs.dtype), inputs.shape[1], outputs)
    units = incoming.T @ inputs.T
    units += biases[:, None]
    hidden = np.tanh(units[:HIDDEN], out=units[:HIDDEN])
    return hidden, units[HIDDEN:] + outgoing.T @ hidden


def loss_and_gradient(
    weights: np.ndarray, inputs: np.ndarray, target: np.ndarray, penalty: float
) -> tuple[float, np.ndarray]:
    """Half the mean squared error, or the cross-entropy, with the penalty. `target` is output × row."""
    outputs, rows = target.shape
    incoming, _, outgoing = _layers(weights, inputs.shape[1], outputs)
    hidden, scores = _forward(weights, inputs, outputs)
    if outputs == 1:
        errors = scores - target
        loss = np.square(errors).sum(dtype=float) / 2
    else:
        scores -= scores.max(axis=0)
        odds = np.exp(np.maximum(scores, -30))
        totals = odds.sum(axis=0)
        errors = odds / totals - target
        loss = np.log(totals).sum(dtype=float) - (scores * target).sum(dtype=float)
    back = np.concatenate([np.dot(outgoing.astype(inputs.dtype), errors) * (1 - hidden * hidden), errors])
    # The length of all the weights that leave an input: penalising it switches whole inputs off.
    lengths = np.sqrt(np.square(incoming).sum(axis=1, keepdims=True) + _SMOOTHING)
    gradient = [
        ((back @ inputs).T / rows + penalty * incoming / lengths).ravel(),
        back.sum(axis=1) / rows,
        (hidden @ errors.T / rows + penalty * outgoing).ravel(),
    ]
    return loss / rows + penalty * (lengths.sum() + np.square(outgoing).sum() / 2), np.concatenate(gradient)


class Network:
    """Stages raise the penalty, each going on from the weights of the one before."""

    stages = range(len(PENALTIES))

    def __init__(self, inputs: np.ndarray, target: np.ndarray, seed: int, progress: Progress) -> None:
        rows, columns = inputs.shape
        self._outputs = outputs = target.shape[1]
        random = np.random.default_rng(seed)
        weights = np.zeros((columns + 1) * (HIDDEN + outputs) + HIDDEN * outputs)
        incoming, biases, outgoing = _layers(weights, columns, outputs)
        incoming[:, :HIDDEN] = random.normal(0, 0.7 / np.sqrt(columns), (columns, HIDDEN))
        biases[:HIDDEN] = random.normal(0, 0.7, HIDDEN)
        outgoing[:] = random.normal(0, 0.2, outgoing.shape)
        by_output = np.ascontiguousarray(target.T, inputs.dtype)
        self._weights: list[np.ndarray] = []
        for penalty in PENALTIES:
            weights = minimize(
                loss_and_gradient,
                weights,
                (inputs, by_output, penalty / np.sqrt(rows)),
                method="L-BFGS-B",
                jac=True,
                callback=lambda _: progress.check(),
                options={"maxiter": _STEPS if self._weights else 2 * _STEPS, "maxcor": 6},
            ).x
            self._weights.append(weights)

    def predict(self, inputs: np.ndarray, stages: range) -> np.ndarray:
        # In double precision, so that a row's answer does not depend on the rows beside it.
        inputs = inputs.astype(np.float64)
        scores = np.array([_forward(self._weights[stage], inputs, self._outputs)[1].T for stage in stages])
        return scores if self._outputs == 1 else softmax(scores, axis=2)
