"""Where children spend their time, as a Gaussian kernel density on a grid."""

from dataclasses import dataclass

import numpy as np

# Left, bottom, right and top, in metres.
Bounds = tuple[float, float, float, float]
_CELLS_PER_BANDWIDTH = 5
_FEWEST_CELLS, _MOST_CELLS = 200, 700


def bounds_of(points: np.ndarray, margin: float = 0.0) -> Bounds:
    """A box round the points that ignores stray fixes far from all the rest."""
    low, high = np.quantile(points, [0.01, 0.99], axis=0)
    slack = 0.5 * (high - low).max() + 10
    near = points[((points >= low - slack) & (points <= high + slack)).all(axis=1)]
    (left, bottom), (right, top) = near.min(axis=0) - margin, near.max(axis=0) + margin
    return left, bottom, right, top


@dataclass(frozen=True, eq=False)
class Density:
    """`values[row, column]` is the share of fixes per square metre at (`x[column]`, `y[row]`)."""

    x: np.ndarray
    y: np.ndarray
    values: np.ndarray
    # The smoothing that was used, in metres: more than was asked for if the grid could not show it.
    bandwidth: float

    @property
    def cell(self) -> float:
        return float(self.x[1] - self.x[0])

    def at(self, x: float, y: float) -> float:
        row, column = round((y - self.y[0]) / self.cell), round((x - self.x[0]) / self.cell)
        return (
            float(self.values[row, column]) if 0 <= row < len(self.y) and 0 <= column < len(self.x) else 0.0
        )


def _binned(places: np.ndarray, rows: int, columns: int) -> np.ndarray:
    """Share each fix among its four nearest grid points. `places` are in cells."""
    x, y = places[((places >= 0) & (places < (columns - 1, rows - 1))).all(axis=1)].T
    column, row = x.astype(np.intp), y.astype(np.intp)
    right, up, corner = x - column, y - row, row * columns + column
    cells = np.concatenate([corner, corner + 1, corner + columns, corner + columns + 1])
    shares = np.concatenate([(1 - right) * (1 - up), right * (1 - up), (1 - right) * up, right * up])
    return np.bincount(cells, shares, rows * columns).reshape(rows, columns)


def kernel_density(points: np.ndarray, bandwidth: float = 1.5, bounds: Bounds | None = None) -> Density:
    """Spread each (x, y) fix as a Gaussian whose standard deviation is `bandwidth` metres.

    A bandwidth of 0 takes Scott's rule with the points' own covariance, as SciPy's `gaussian_kde` does.
    Fixes are binned and then smoothed by Fourier transform, so the time hardly depends on their number.
    The grid covers `bounds`, and four bandwidths beyond.
    """
    covariance = np.eye(2) * bandwidth**2
    if not bandwidth:
        covariance = np.cov(points.T) * len(points) ** (-1 / 3) if len(points) > 2 else np.eye(2)
    variances, axes = np.linalg.eigh(covariance)
    spreads = np.sqrt(variances.clip(0.05**2))
    low, high = np.reshape(bounds or bounds_of(points), (2, 2))
    span = (high - low).max() + 8 * spreads[1]
    cell = np.clip(spreads[0] / _CELLS_PER_BANDWIDTH, span / _MOST_CELLS, span / _FEWEST_CELLS)
    spreads = spreads.clip(1.5 * cell)
    origin = low - 4 * spreads[1]
    columns, rows = 16 * np.ceil((high + 4 * spreads[1] - origin) / cell / 16).astype(int)
    counts = _binned((points - origin) / cell, rows, columns)
    # In cells. Binning has already spread each fix by a sixth of a square cell.
    (xx, xy), (_, yy) = (axes * (spreads / cell) ** 2) @ axes.T - np.eye(2) / 6
    across, up = np.fft.rfftfreq(columns), np.fft.fftfreq(rows)[:, None]
    kernel = np.exp(-2 * np.pi**2 * (xx * across**2 + 2 * xy * across * up + yy * up**2))
    values = np.fft.irfft2(np.fft.rfft2(counts) * kernel, counts.shape).clip(0) / (
        max(len(points), 1) * cell**2
    )
    x, y = origin[0] + cell * np.arange(columns), origin[1] + cell * np.arange(rows)
    return Density(x, y, values, float(np.sqrt(spreads.prod())))
