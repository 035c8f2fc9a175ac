"""From raw Wi-Fi records to stays, counting what each rule removes."""

import numpy as np
import pandas as pd
from numba import njit

from socialink.data.dataset import EPOCH
from socialink.data.tables import DAY, CheckIns, Places, WifiLog, labels
from socialink.errors import InputError
from socialink.progress import SILENT, Progress
from socialink.wifi.parameters import CleaningParameters
from socialink.wifi.stays import Stays

# Longer sessions come from a placeholder for "not ended yet", such as the year 9999.
LONGEST_SESSION = 366 * DAY
_NO_STUDENT = "Devices with no student"
_UNLISTED = "Access points not in the table"
_OUTAGE = "Outage days"
_BACKWARDS = "Records that end before they start"
_FIXED = "Devices that never move"
_REMEDIES = {
    _NO_STUDENT: "Import a table that gives each device's student.",
    _UNLISTED: "Check the table of places, or keep unlisted access points (--keep-unlisted).",
    _OUTAGE: "Mark fewer days as outages.",
    _BACKWARDS: "Check which column is the start and which the end.",
    _FIXED: "Set 'Fixed device after' to 0 (--fixed-days 0) to keep them.",
}


def _folded(names: pd.Series | pd.Index) -> pd.Index:
    return pd.Index(names.astype("str")).str.strip().str.casefold()


def locate(log: WifiLog, places: Places | None) -> pd.DataFrame:
    """For each of the log's access points: its `place` (building), `type`, and whether it is `listed`.

    A log may name the table's buildings in place of its access points.
    """
    points = log.names("place")
    if places is None:
        return pd.DataFrame(
            {"place": points, "type": pd.Series(index=range(len(points)), dtype="str")}
        ).assign(listed=True)
    table = places.frame.reindex(columns=["place", "building", "type"]).astype("str")
    table["building"] = table["building"].fillna(table["place"])
    table = table.sort_values(["building", "type"])
    known = pd.concat([table.set_axis(_folded(table[name])) for name in ("place", "building")])
    found = known["building"][~known.index.duplicated()].reindex(_folded(points)).reset_index(drop=True)
    # A building whose access points differ in type takes the commonest.
    counts = table.groupby(["building", "type"]).size().sort_values(ascending=False, kind="stable")
    types = counts.index.to_frame(index=False).drop_duplicates("building").set_index("building")["type"]
    return pd.DataFrame(
        {
            "place": found.fillna(pd.Series(points)),
            "type": types.reindex(found).array,
            "listed": found.notna(),
        }
    )


def _codes(log: WifiLog, column: str) -> np.ndarray:
    return log.codes(column).astype(np.int32) if column in log else np.full(len(log), -1, np.int32)


def device_codes(log: WifiLog) -> np.ndarray:
    """A number for each row's device. A student's rows that name no device count as one device."""
    if "device" not in log:
        return _codes(log, "student") + 1
    # Labels such as "phone" tell apart only one student's devices.
    key = _codes(log, "student").astype(np.int64) * (len(log.names("device")) + 1) + _codes(log, "device")
    return pd.factorize(key)[0].astype(np.int32)


def _never_move(log: WifiLog, device: np.ndarray, seconds: np.ndarray, days: int) -> np.ndarray:
    """Which rows come from a device that was connected on `days` days or more, at one access point."""
    if not days or len(log.names("place")) < 2:
        return np.zeros(len(log), bool)
    point = log.codes("place")
    some_point = np.zeros(device.max() + 1, point.dtype)
    some_point[device] = point
    moves = np.zeros(len(some_point), bool)
    moves[device[point != some_point[device]]] = True
    rows = np.flatnonzero(~moves[device])
    local = log.frame["local"].to_numpy()[rows]
    last = (local + np.maximum(seconds[rows] - 1, 0)) // DAY
    seen = pd.DataFrame({"device": device[rows], "first": local // DAY, "last": last}).sort_values("first")
    covered = seen.groupby("device")["last"].cummax().groupby(seen["device"]).shift()
    new_days = (seen["last"] - np.fmax(seen["first"] - 1, covered)).clip(lower=0)
    return np.bincount(seen["device"], new_days, len(moves))[device] >= days


def _outages(local: np.ndarray, parameters: CleaningParameters) -> np.ndarray:
    """Seconds from each moment to the next outage; 0 during one."""
    wait = np.full(len(local), LONGEST_SESSION)
    for span in parameters.outage_spans():
        first, last = (day - EPOCH.toordinal() for day in span)
        np.minimum(wait, np.maximum(first * DAY - local, 0), out=wait, where=local < (last + 1) * DAY)
    return wait


@njit(nogil=True, cache=True)
def _merge(
    rows: np.ndarray, student: np.ndarray, place: np.ndarray, start: np.ndarray, end: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Each stay's first record and end, given `rows` in order of student and start."""
    firsts, ends = np.empty_like(rows), np.empty_like(rows)
    count = position = 0
    while position < len(rows):
        row = rows[position]
        position += 1
        # Of records that start together, the longest is believed.
        while position < len(rows):
            rival = rows[position]
            if student[rival] != student[row] or start[rival] != start[row]:
                break
            if end[rival] > end[row] or (end[rival] == end[row] and place[rival] < place[row]):
                row = rival
            position += 1
        if count and student[firsts[count - 1]] == student[row] and start[row] <= ends[count - 1]:
            if place[firsts[count - 1]] == place[row]:
                ends[count - 1] = max(ends[count - 1], end[row])
                continue
            ends[count - 1] = start[row]
        firsts[count], ends[count] = row, end[row]
        count += 1
    return firsts[:count], ends[:count]


def clean_stays(
    log: WifiLog,
    places: Places | None = None,
    parameters: CleaningParameters | None = None,
    progress: Progress = SILENT,
) -> Stays:
    """Turn Wi-Fi records into stays: (student, place, start, end).

    Access points become their buildings in `places`. Records are removed if their device has no student
    or never moves, their access point is not in `places`, they start on an outage day, or they end before
    they start; each is counted under the first rule that applies. A student's touching or overlapping
    records at one place then merge, across devices, and a record elsewhere ends the stay before it.
    """
    progress.report("Cleaning the Wi-Fi log")
    parameters = parameters or CleaningParameters()
    if not len(log):
        raise InputError("The Wi-Fi log has no records in this period.")
    points = locate(log, places)
    point, student, device = log.codes("place"), _codes(log, "student"), device_codes(log)
    start, local = log.frame["time"].to_numpy(), log.frame["local"].to_numpy()
    duration = log.frame["duration"].to_numpy() if "duration" in log else np.full(len(log), np.nan)
    seconds = np.where(duration <= LONGEST_SESSION, np.maximum(duration, -1), parameters.linger * 60)
    seconds = np.rint(seconds).astype(np.int64)
    to_outage = _outages(local, parameters)

    rules = [
        (_NO_STUDENT, student < 0, device, "devices"),
        (_FIXED, _never_move(log, device, seconds, parameters.fixed_days), device, "devices"),
        (_UNLISTED, ~(points["listed"].to_numpy() | parameters.keep_unlisted)[point], point, "access points"),
        (_OUTAGE, to_outage == 0, local // DAY, "days"),
        (_BACKWARDS, seconds < 0, device, "devices"),
    ]
    keep, counts = np.ones(len(log), bool), []
    for rule, applies, source, unit in rules:
        applies &= keep
        keep &= ~applies
        counts.append((rule, int(applies.sum()), len(pd.unique(source[applies])), unit))
    removed = pd.DataFrame(counts, columns=["rule", "records", "count", "unit"])
    if not keep.any():
        rule = removed["rule"][removed["records"].idxmax()]
        raise InputError(f"Cleaning left no Wi-Fi records (most removed: {rule.lower()}). {_REMEDIES[rule]}")

    progress.report("Joining records into stays")
    buildings = labels(points["place"]).array
    place = buildings.codes.astype(np.int32)[point]
    rows = np.flatnonzero(keep)
    since_first = start[rows] - start.min()
    rows = rows[np.argsort(student[rows] * (since_first.max() + 1) + since_first)]
    progress.check()
    rows, end = _merge(rows, student, place, start, start + np.minimum(seconds, to_outage))
    frame = pd.DataFrame(
        {
            "student": labels(pd.Series(log.frame["student"].array.take(rows))),
            "place": labels(pd.Series(buildings.take(point[rows]))),
            "start": start[rows],
            "end": end,
            "local": local[rows],
        },
        copy=False,
    )
    types = points.drop_duplicates("place").set_index("place")["type"].reindex(frame["place"].cat.categories)
    return Stays(frame, labels(types), removed, len(log))


def stays_as_checkins(stays: Stays, progress: Progress = SILENT) -> CheckIns:
    """The start of each stay as a check-in. Its activity is the type of place, where types are known."""
    frame = stays.frame[["student", "place", "start", "local"]].rename(columns={"start": "time"})
    if stays.place_types.notna().any():
        frame["activity"] = stays.place_types.array.take(stays.column("place"))
    return CheckIns(frame)


def checkins_as_log(checkins: CheckIns, progress: Progress = SILENT) -> WifiLog:
    """Check-ins as a log with no end times, for MA-STS. Rows with only a date are left out."""
    timed = checkins.where(checkins.timed())
    if len(checkins) and not len(timed):
        raise InputError("The dates have no time of day, so everyone would seem to meet at midnight.")
    return WifiLog(timed.frame)
