"""Laying a floor plan over the tracks."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import PurePath
from typing import Self

import numpy as np

from socialink.errors import InputError
from socialink.schoolyard.density import Bounds
from socialink.schoolyard.tracks import Ground

PLAN_SUFFIXES = (".png", ".jpg", ".jpeg", ".svg", ".pdf")


def plan_name(attachments: Mapping[str, bytes]) -> str | None:
    """The attachment that is the floor plan: the last picture."""
    return next(
        (name for name in reversed(list(attachments)) if PurePath(name).suffix.lower() in PLAN_SUFFIXES), None
    )


@dataclass(frozen=True, eq=False)
class Placement:
    """Where a plan lies: ground metres = `matrix` @ (across, down) + `shift`.

    Points on the plan are measured from its top left corner in plan widths, whatever its resolution.
    `error` is the root mean square by which the known points miss, in metres.
    """

    matrix: np.ndarray
    shift: np.ndarray
    error: float = 0.0

    @classmethod
    def fitted(cls, on_plan: np.ndarray, on_ground: np.ndarray) -> "Placement":
        """The turn, scale and shift that bring two or more plan points closest to their ground points."""
        plan, ground = (points @ [1, 1j] for points in (on_plan, on_ground))
        if min(np.abs(plan - plan[0]).max(), np.abs(ground - ground[0]).max()) < 1e-6:
            raise InputError("The floor plan's known points must be at different spots.")

        def fit(down: int) -> "Placement":
            source = plan.real + 1j * down * plan.imag
            centred = source - source.mean()
            turn = np.vdot(centred, ground) / np.vdot(centred, centred)
            shift = ground.mean() - turn * source.mean()
            error = np.sqrt(np.mean(np.abs(turn * source + shift - ground) ** 2))
            matrix = np.array([[turn.real, -down * turn.imag], [turn.imag, down * turn.real]])
            return cls(matrix, np.array([shift.real, shift.imag]), float(error))

        # Some trackers count y downwards. Only a third point can show that, by fitting far better.
        upright, mirrored = fit(-1), fit(1)
        chosen = mirrored if upright.error > 3 * mirrored.error + 0.05 * ground.std() else upright
        if chosen.width < 1e-6:
            raise InputError("The floor plan's known points contradict each other. Place them again.")
        return chosen

    @classmethod
    def from_points(cls, points: Sequence[Sequence[float]], ground: Ground) -> "Placement":
        """From rows of (across, down, x or longitude, y or latitude)."""
        rows = np.array(points, float)
        return cls.fitted(rows[:, :2], ground.to_metres(rows[:, 2:]))

    @classmethod
    def covering(cls, bounds: Bounds, aspect: float) -> Self:
        """A first guess: upright, and just covering `bounds`. `aspect` is height over width."""
        left, bottom, right, top = bounds
        width = max(right - left, (top - bottom) / aspect)
        return cls(
            np.diag([width, -width]), np.array([left + right - width, bottom + top + width * aspect]) / 2
        )

    @property
    def width(self) -> float:
        return float(np.hypot(*self.matrix[:, 0]))

    def to_ground(self, on_plan: np.ndarray) -> np.ndarray:
        return on_plan @ self.matrix.T + self.shift
