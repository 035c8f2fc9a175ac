"""How many devices the network saw, before cleaning."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from socialink.arrays import distinct
from socialink.data.tables import DAY, Places, WifiLog, labels
from socialink.progress import SILENT, Progress
from socialink.wifi.cleaning import device_codes, locate

# A day is suspect with fewer than this share of the records of the same weekday in the weeks around it.
_QUIET_SHARE = 0.5
_WEEKS_COMPARED = 5


@dataclass(frozen=True, eq=False)
class Usage:
    """Both tables count `devices` and `records`: `by_day` for each `day`, `by_building` for each `building`.

    A record counts on the day it starts. A `quiet` day has far fewer records than usual for its weekday:
    an outage, or a holiday. In a log that names no devices, each student is one.
    """

    by_day: pd.DataFrame
    by_building: pd.DataFrame


def _counts(group: np.ndarray, groups: int, device: np.ndarray) -> dict[str, np.ndarray]:
    seen = distinct(device.astype(np.int64) * groups + group)
    return {
        "devices": np.bincount(seen % groups, minlength=groups),
        "records": np.bincount(group, minlength=groups),
    }


def network_usage(log: WifiLog, places: Places | None = None, progress: Progress = SILENT) -> Usage:
    """Count the distinct devices on each local day and in each building. The log must have records."""
    progress.report("Counting devices")
    device, day = device_codes(log), log.frame["local"].to_numpy() // DAY
    days = np.arange(day.min(), day.max() + 1)
    by_day = pd.DataFrame({"day": days.astype("datetime64[D]"), **_counts(day - days[0], len(days), device)})
    weekly = by_day.groupby(days % 7)["records"].rolling(_WEEKS_COMPARED, center=True, min_periods=1)
    by_day["quiet"] = by_day["records"] < _QUIET_SHARE * weekly.median().droplevel(0).sort_index()

    progress.check()
    points = locate(log, places)
    buildings = labels(points["place"]).array
    by_building = pd.DataFrame(
        {
            "building": buildings.categories,
            "type": points.groupby("place")["type"].first().reindex(buildings.categories).array,
            **_counts(buildings.codes[log.codes("place")], len(buildings.categories), device),
        }
    )
    return Usage(
        by_day, by_building.sort_values("devices", ascending=False, kind="stable", ignore_index=True)
    )
