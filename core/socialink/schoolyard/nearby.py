"""Contacts worked out from positions."""

import numpy as np
import pandas as pd

from socialink.arrays import run_starts
from socialink.data.combine import concatenate
from socialink.data.tables import Contacts, Positions
from socialink.progress import SILENT, Progress
from socialink.schoolyard.contacts import check_contact_count
from socialink.schoolyard.tracks import Ground, Tracks

_POINTS_AT_A_TIME = 10_000
_ADVICE = "Choose a smaller contact distance or fewer days."


def _on_one_beat(tracks: Tracks) -> tuple[float, np.ndarray, np.ndarray, np.ndarray]:
    """Loggers do not tick together. Return a common step, and the tick, child and point of every sample."""
    paces = tracks.paces()
    origin = tracks.time.min()
    step = 1.0 if np.isnan(paces).all() else float(np.nanmedian(paces).round(3)) or 0.001
    # Loggers that already share their moments are compared at exactly those moments.
    moments = np.unique(tracks.time)
    shared = len(moments) < 2 or np.diff(moments).min() > 0.45 * step
    samples = []
    for child, pace in enumerate(np.fmax(paces, step)):
        time = tracks.time[tracks.rows(child)]
        if shared:
            nearby = np.searchsorted(moments, time)[:, None] + np.arange(int(min(3 * pace / step, 60)))
            ticks = moments[np.unique(nearby.clip(max=len(moments) - 1))]
        else:
            nearby = np.floor((time - origin) / step)[:, None] + np.arange(int(min(2 * pace / step, 60)) + 1)
            ticks = origin + step * np.unique(nearby)
        points = tracks.interpolated_at(child, ticks, 1.5 * pace)
        known = ~np.isnan(points[:, 0])
        samples.append((ticks[known], np.full(known.sum(), child), points[known]))
    time, owner, points = map(np.concatenate, zip(*samples, strict=True))
    order = np.argsort(time, kind="stable")
    return step, time[order], owner[order], points[order]


def _close_pairs(time: np.ndarray, points: np.ndarray, distance: float, progress: Progress) -> np.ndarray:
    from scipy.spatial import KDTree

    # As a third coordinate, the tick's number keeps different moments out of each other's reach.
    tick = np.cumsum(run_starts(time))
    cuts = np.unique(np.append(np.searchsorted(tick, tick[::_POINTS_AT_A_TIME]), len(tick)))
    counts = []

    def search(block: int) -> np.ndarray:
        rows = slice(cuts[block], cuts[block + 1])
        tree = KDTree(np.column_stack([points[rows], tick[rows] * 4 * distance]), balanced_tree=False)
        pairs = tree.query_pairs(distance + 1e-9, output_type="ndarray")
        counts.append(len(pairs))
        check_contact_count(sum(counts), _ADVICE)
        return pairs + cuts[block]

    found = progress.map("Finding who stood close", search, range(len(cuts) - 1))
    return np.concatenate([np.empty((0, 2), int), *found])


def _contacts_in(positions: Positions, ground: Ground, distance: float, progress: Progress) -> pd.DataFrame:
    tracks = Tracks.of(positions, ground)
    if not len(tracks):
        return pd.DataFrame(columns=["student_a", "student_b", "time", "local", "duration"])
    step, time, owner, points = _on_one_beat(tracks)
    first, second = _close_pairs(time, points, distance, progress).T
    order = np.lexsort((owner[second], owner[first], time[first]))
    first, second = first[order], second[order]
    offsets = (positions.frame["local"] - positions.frame["time"]).groupby(positions.frame["time"]).min()
    latest = (offsets.index.searchsorted(time[first], "right") - 1).clip(0)
    return pd.DataFrame(
        {
            "student_a": pd.Categorical.from_codes(owner[first], tracks.children),
            "student_b": pd.Categorical.from_codes(owner[second], tracks.children),
            "time": time[first],
            "local": time[first] + offsets.to_numpy()[latest],
            "duration": step,
        }
    )


def contacts_from_positions(
    positions: Positions, distance: float = 1.5, progress: Progress = SILENT
) -> Contacts:
    """One contact for each pair of children within `distance` metres at each tick of the loggers.

    Tracks are sampled on one common beat, the loggers' usual interval, which is also each contact's duration
    in seconds. Nothing is guessed across a gap in a track. A larger distance gives more contacts. Standing
    close is weaker evidence than a face-to-face sensor, and GPS is often wrong by more than 1.5 m.
    """
    ground = Ground.of(positions)
    if "recording" not in positions:
        return Contacts(_contacts_in(positions, ground, distance, progress))
    codes, names = positions.codes("recording"), positions.names("recording")
    tables = []
    for code in np.unique(codes):
        frame = _contacts_in(positions.where(codes == code), ground, distance, progress)
        tables.append(Contacts(frame.assign(recording=names[code]) if code >= 0 else frame))
        check_contact_count(sum(map(len, tables)), _ADVICE)
    return concatenate(tables)
